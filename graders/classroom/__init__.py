"""The folder that a class works in: writing it, and keeping it up to date."""
