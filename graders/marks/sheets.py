"""A downloaded CSV file as a grid, which is written back as it came but for the cells filled."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from bootcamp.errors import InputError
from bootcamp.tables import read_header, read_text
from bootcamp.text import counted
from graders.marks.export import inert, looks_like_formula
from graders.marks.records import Mark
from graders.marks.roster import COLUMNS, RosterFile

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMBER = re.compile(
    r"(?P<whole>\d+|\d{1,3}(?:[.,\s']\d{3})+(?=[.,]))(?:(?P<point>[.,])(?P<part>\d+))?"
)


@dataclass(frozen=True, slots=True)
class Scale:
    """What a full mark is in the LMS, or 0 if the file does not say, and its decimal sign."""

    top: float = 0
    point: str = "."

    @classmethod
    def read(cls, cell: str, where: str) -> Self:
        found = _NUMBER.fullmatch(cell.strip())
        if not found or found["part"] == "000":
            raise InputError(f"{where} is out of {cell!r}. Write a number such as 10 or 1000.00.")
        top = float(f"{re.sub(r'[^0-9]', '', found['whole'])}.{found['part'] or 0}")
        return cls(top, found["point"] or ".")

    def cell(self, mark: Mark) -> str:
        score = mark.score or 0
        if self.top and mark.max_score:
            score = score / mark.max_score * self.top
        # Nudged, so that 0.625 rounds up as it would by hand.
        return f"{score + 1e-9:.2f}".replace(".", self.point)

    def summary(self, filled: int) -> str:
        return counted(filled, "mark") + (f" out of {self.top:g}" if self.top else ", not scaled,")


class Sheet:
    """A file's `header`, and its `rows` by the line that each starts on.

    A title or a blank row, which the LMS would refuse, is left out.
    """

    def __init__(self, file: RosterFile) -> None:
        self.path = file.path
        self._separator, first, headings = read_header(file.path, COLUMNS)
        self.names = COLUMNS.names_of(headings)
        self.rows = {n: row for n, row in self._split(read_text(file.path)) if n >= first}
        self.header = self.rows.pop(first)
        for row in self.rows.values():
            row += [""] * (len(self.header) - len(row))

    def column(self, name: str) -> int | None:
        return self.names.index(name) if name in self.names else None

    def disarm(self, columns: Iterable[int]) -> None:
        """Keep students' own text in these columns from running in a spreadsheet or a terminal."""
        for column in columns:
            for row in self.rows.values():
                cell = row[column]
                # A lone dash is Moodle's "never".
                if (looks_like_formula(cell) and cell.strip() != "-") or _CONTROL.search(cell):
                    row[column] = inert(cell)

    def to_bytes(self) -> bytes:
        original, output = self.path.read_bytes(), io.StringIO()
        ending = "\r\n" if original.partition(b"\n")[0].endswith(b"\r") else "\n"
        writer = csv.writer(output, delimiter=self._separator, lineterminator=ending)
        writer.writerows([self.header, *self.rows.values()])
        mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
        return mark + output.getvalue().encode()

    def _split(self, text: str) -> Iterator[tuple[int, list[str]]]:
        # Canvas indents "Points Possible", so spaces are kept unless they pad every cell.
        is_padded = f'{self._separator} "' in text
        rows = csv.reader(io.StringIO(text), delimiter=self._separator, skipinitialspace=is_padded)
        line = 1
        for row in rows:
            if any(map(str.strip, row)):
                yield line, row
            line = rows.line_num + 1
