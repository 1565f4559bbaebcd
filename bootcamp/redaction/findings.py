r"""Where a secret lies in a text, however often that text was escaped for JSON, Python or a URL.

A secret can follow `\n` or hold `\u002B`. The search runs on the text with such escapes undone,
which finds a secret at any depth without parsing, so it works on cut-off JSON too. Quotes keep
their backslashes, because their number tells how deeply a string is nested.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

JsonPath: TypeAlias = tuple[str | int, ...]

compiled = cache(re.compile)
"""For patterns that most texts never need: compiling them all takes longer than most searches."""

_STAND_IN = re.compile(
    r"[*.…\s]*+|x{3,}|\[[A-Z_]+[0-9a-f]*\]|<[\w -]+>|\$?\{+[\w. ]+\}+|\$[A-Z_]+|REDACTED"
)
_AS_WORDS = bytes(n if chr(n).isalnum() else ord(" ") for n in range(256))
_BETWEEN_STRINGS = r"(?:[\s:,\[\]{}\d.eE+-]|true|false|null)*"
_BEFORE_A_NUMBER = re.compile(rf"""(?:(\\*")\s*[:,\]}}]|^\s*[\[{{]){_BETWEEN_STRINGS}\Z""")
_ONLY_NUMBERS = re.compile(rf"[a-z]{{0,4}}{_BETWEEN_STRINGS}")
_AFTER_A_NUMBER = re.compile(r"[\d.eE+-]*+\s*+[,\]}]")
_NAME_OF_A_FIGURE = re.compile(
    r"(?:int_?value|tokens|token_count[.\w]*|usage|cost|nano|time|(?:span|trace|parent)_?id)"
    r"""(?:\W+(?:type|value|string|stringvalue))*\\*"\s*:\s*\\*"$""",
    re.IGNORECASE,
)


class Sighting(NamedTuple):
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


class Text:
    """A text with its escapes undone, and the views of it that several searches share.

    Every view has one character for each of `plain`'s, so positions are the same in all.
    """

    def __init__(self, plain: str) -> None:
        self.plain = plain
        self.ascii = plain.encode("ascii", "replace")
        self.lowered = self.ascii.lower().decode()  # str.lower() can move positions
        self._index: tuple[str, list[str], set[str]] | None = None

    @property
    def vocabulary(self) -> set[str]:
        """The text's words: runs of ASCII letters and digits, in lower case."""
        return self._indexed()[2]

    def forget_words(self) -> None:
        """Free the list of words, which is many times as large as the text, until it is needed."""
        self._index = None

    def _indexed(self) -> tuple[str, list[str], set[str]]:
        if self._index is None:
            spaced = f" {self.ascii.lower().translate(_AS_WORDS).decode()} "
            self._index = spaced, (words := spaced.split()), set(words)
        return self._index

    def places_of(self, words: set[str]) -> Iterator[tuple[int, int]]:
        """The start and end of every use of these words, however many words there are."""
        spaced, in_order, _ = self._indexed()
        end = 0
        for word in filter(words.__contains__, in_order) if words else ():
            start = spaced.index(f" {word} ", end)
            yield start, (end := start + len(word))
            end += 1


def is_stand_in(value: str) -> bool:
    """Whether this is blank, masked, a template's slot or an earlier run's placeholder."""
    return _STAND_IN.fullmatch(value) is not None


def is_figure(text: str, found: Sighting) -> bool:
    """Whether these digits are a number in JSON, or a count, time or span's id written as text."""
    if not re.fullmatch(r"[\d.-]+", text[found.start : found.end]):
        return False
    start = max(0, found.start - 120)
    before = text[start : found.start]
    if _AFTER_A_NUMBER.match(text, found.end):
        is_in_long_list = start > 0 and _ONLY_NUMBERS.fullmatch(before)
        return bool(is_in_long_list or _BEFORE_A_NUMBER.search(before))
    return before.endswith('"') and _NAME_OF_A_FIGURE.search(before) is not None


def is_named_figure(name: str, value: str) -> bool:
    """The same for a field of a JSON value, such as OTLP's `"intValue": "1822"`."""
    return value.isdecimal() and _NAME_OF_A_FIGURE.search(f'{name}": "') is not None


def json_quote(text: str, found: Sighting) -> str:
    """The quote that a placeholder needs in place of this number, if it is all of a JSON number."""
    before = _BEFORE_A_NUMBER.search(text[max(0, found.start - 120) : found.start])
    is_whole = (
        text[found.start - 1] not in "0123456789.eE+-" and text[found.end] not in "0123456789.eE"
    )
    return before[1] or '"' if before and is_whole else ""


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
        shift = 0
        for escape in escapes.pattern.finditer(text):
            start, end = escape.span()
            shift += 1 if end - start == 2 else end - start - len(escapes.meaning(escape))
            self._positions.append(end - shift)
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
