r"""Where a secret lies in a text, however often that text was escaped for JSON, Python or a URL.

A secret can follow `\n` or hold `\u002B`. The search runs on the text with such escapes undone,
which finds a secret at any depth without parsing, so it works on cut-off JSON too. Quotes keep
their backslashes, because their number tells how deeply a string is nested.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

JsonPath: TypeAlias = tuple[str | int, ...]


class Finding(NamedTuple):
    """A secret at `text[start:end]`, where `path` leads to that text inside a JSON value."""

    kind: str
    start: int
    end: int
    path: JsonPath = ()
    quote: str = ""
    """What a placeholder needs on each side to keep JSON valid: set for a bare number."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


_SHORT = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "/": "/"}
# A double quote or a backslash that was not in the text would move the ends of JSON's strings.
_INERT = {'"': "'", "\\": "\ufffd"}


class Escapes(NamedTuple):
    """One way of spelling characters: how to find such a spelling, and what it stands for."""

    pattern: re.Pattern[str]
    meaning: Callable[[re.Match[str]], str]

    def undo(self, text: str) -> str:
        return self.pattern.sub(self.meaning, text)


def unescape(text: str) -> str:
    """The text as its reader would see it, but for quotes and backslashes."""
    return BACKSLASHES.undo(text)


class Offsets:
    """Leads from a position in `escapes.undo(text)` back to the position in `text`."""

    def __init__(self, text: str, escapes: Escapes) -> None:
        self._positions, self._shifts = [0], [0]
        for escape in escapes.pattern.finditer(text):
            shift = self._shifts[-1] + len(escape[0]) - len(escapes.meaning(escape))
            self._positions.append(escape.end() - shift)
            self._shifts.append(shift)

    def original(self, position: int) -> int:
        return position + self._shifts[bisect_right(self._positions, position) - 1]


def end_of_string(text: str, start: int, quote: str) -> int:
    """Where the string that `quote` opened stops: at a quote no deeper, or with the text."""
    position = start
    while (mark := text.find('"', position)) >= 0:
        run = mark - position - len(text[position:mark].rstrip("\\")) + 1
        own = run & -run  # a quote is 1, 2, 4... characters long; the rest are real backslashes
        if own <= len(quote):
            return mark + 1 - own
        position = mark + 1
    return len(text)


def _meaning(escape: re.Match[str]) -> str:
    code = escape[1]
    if code in _SHORT:
        return _SHORT[code]
    if code.startswith("x"):
        return _byte(escape)
    character = chr(int(code[1:], 16))
    if character == '"':  # .NET's spelling has 1, 2, 4... backslashes for the usual 1, 3, 7...
        backslashes = len(escape[0]) - len(code)
        return "\\" * (backslashes | backslashes - 1) + character
    return "\ufffd" if character == "\\" else character  # a backslash would escape what follows


def _byte(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][-2:], 16))
    return _INERT.get(character, character)


BACKSLASHES = Escapes(
    re.compile(r"\\(?<!\\\\)\\*+([nrtbf/]|u[0-9a-fA-F]{4}|x[0-9a-f]{2})"), _meaning
)
PERCENTS = Escapes(re.compile(r"%(?:25){0,3}[0-9a-fA-F]{2}"), _byte)
