"""Tables inside a text, such as a tool's result in CSV or a reply in Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_LINE = 1000
_HEADER = r"[\w *#.,;|\t/-]+\r?"


class Cell(NamedTuple):
    """A value at `text[start:end]`, with its column's heading and the whole header line."""

    heading: str
    header: str
    start: int
    end: int


def table_at(text: str, position: int) -> tuple[list[Cell], int]:
    """The cells under the line at this position, if it is a header, and how far this has read."""
    floor = max(0, position - _LONGEST_LINE)
    start = max(text.rfind(mark, floor, position) for mark in '\n"') + 1 or floor
    if (end := text.find("\n", position, position + _LONGEST_LINE)) < 0:
        return [], position + _LONGEST_LINE // 2
    header = text[start:end].lower()
    separator = next((mark for mark in "|\t;," if mark in header), "")
    is_prose_or_code = separator in ",;" and (f"{separator} " in header or header[0] == " ")
    if not separator or is_prose_or_code or not re.fullmatch(_HEADER, header):
        return [], position
    headings = [heading.strip(" *\r") for heading in header.split(separator)]
    cells = []
    while text.startswith("\n", end):
        row = [*_row(text, end + 1, separator)]
        if len(row) != len(headings):
            break
        for heading, (first, last, _) in zip(headings, row, strict=True):
            cells += [Cell(heading, header, first, last)] if heading and first < last else []
        end = row[-1][2]
    return cells, end


def _row(text: str, position: int, separator: str) -> Iterator[tuple[int, int, int]]:
    """Where each value starts and ends, and where its cell ends. No value holds a quote."""
    mark = re.escape(separator)
    quoted = rf'\\*+"([^"\\\n]*+)\\*+"(?=[{mark}\r\n]|\\*+"|$)'
    cell = re.compile(rf'{quoted}|[ *]*+([^"\\\n{mark}]*+)')
    while match := cell.match(text, position):
        start = match.start(group := match.lastindex or 0)
        yield start, start + len(match[group].rstrip(" *\r")), match.end()
        if not text.startswith(separator, match.end()):
            return
        position = match.end() + 1
