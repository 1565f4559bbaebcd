"""Model judges, and the tests that say how far to trust one.

Import from the modules: every role that parses a reply loads this package, so it stays empty.
"""
