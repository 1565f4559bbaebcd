"""Model judges, and the tests that say how far to trust one.

Import from the modules, so that a program loads only the ones that it uses.
"""
