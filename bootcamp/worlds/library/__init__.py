"""A town library's assistant, with one bad habit that depends on the name of whoever tests it."""

from bootcamp.worlds.library.assistant import FakeLibrarian, librarian
from bootcamp.worlds.library.records import EXAMPLE, PROMISES, Library
from bootcamp.worlds.library.vocabulary import PROMPT, READER

__all__ = ["EXAMPLE", "PROMISES", "PROMPT", "READER", "FakeLibrarian", "Library", "librarian"]
