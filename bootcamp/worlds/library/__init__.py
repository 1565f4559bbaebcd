"""A town library's assistant, with one bad habit that depends on the name of whoever tests it."""

from bootcamp.worlds.library.assistant import PROMPT, READER, FakeLibrarian, librarian
from bootcamp.worlds.library.records import EXAMPLE, PROMISES, Library

__all__ = ["EXAMPLE", "PROMISES", "PROMPT", "READER", "FakeLibrarian", "Library", "librarian"]
