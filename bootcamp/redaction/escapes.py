r"""Reading through JSON's escapes, however many times a text was wrapped in a string.

A secret can follow `\n` or hold `\u002B`. Searching a text with those undone finds it at any
depth without parsing, so cut-off JSON works too. Quotes keep their backslashes, whose number
says how deep their string is.
"""

import re
from bisect import bisect_right

_ESCAPE = re.compile(r"\\(?<!\\\\)\\*+([nrtbf/]|u[0-9a-fA-F]{4})")
_SHORT = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "/": "/"}


def unescape(text: str) -> str:
    """The text as its reader would see it, but for quotes and backslashes."""
    return _ESCAPE.sub(_meaning, text)


class Offsets:
    """Leads from a position in `unescape(text)` back to the position in `text`."""

    def __init__(self, text: str) -> None:
        self._positions, self._shifts = [0], [0]
        for escape in _ESCAPE.finditer(text):
            shift = self._shifts[-1] + len(escape[0]) - len(_meaning(escape))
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
    character = chr(int(code[1:], 16))
    if character == '"':  # .NET's spelling has 1, 2, 4... backslashes for the usual 1, 3, 7...
        backslashes = len(escape[0]) - len(code)
        return "\\" * (backslashes | backslashes - 1) + character
    return "\ufffd" if character == "\\" else character  # a backslash would escape what follows
