"""Reading a CSV file as people save it: any usual separator, a title above it, blank rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from bootcamp.errors import InputError

Record = TypeVar("Record")

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50


class Row(NamedTuple):
    """The line that a row starts on, and its cells as text without the space around them."""

    line: int
    cells: dict[str, str]


class Columns:
    """The columns that a caller expects, and their other names.

    Letter case, spaces, hyphens and underscores are ignored when names are compared.
    """

    def __init__(
        self,
        required: Iterable[str],
        optional: Iterable[str] = (),
        aliases: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        self.required = tuple(required)
        self.known = (*self.required, *optional)
        others = {_folded(a): name for name, spelt in (aliases or {}).items() for a in spelt}
        self._names = others | {_folded(name): name for name in self.known}

    def name_of(self, heading: str) -> str:
        """The caller's name for a heading. An unknown heading is returned as it is."""
        return self._names.get(_folded(heading), heading)

    def names_of(self, headings: Iterable[str]) -> list[str]:
        """The caller's name for each heading. Raises if two headings give one known column."""
        seen: dict[str, str] = {}
        names = []
        for heading in headings:
            names.append(name := self.name_of(heading))
            if name in self.known and name in seen:
                raise InputError(f"{seen[name]!r} and {heading!r} both give the {name}. Rename one")
            seen[name] = heading
        return names


class Header(NamedTuple):
    """Where a table starts, and how its cells are separated."""

    separator: str
    line: int
    headings: list[str]


def read_text(path: str | Path) -> str:
    """A file's text, without a byte-order mark and with plain line ends."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 (CSV UTF-8).") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_table(path: str | Path, columns: Columns) -> list[Row]:
    """The rows under the header, which is the row that holds the most of the known `columns`."""
    text = read_text(path)
    try:
        return list(_body(text, _header(text, columns), columns))
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}.") from None


def read_header(path: str | Path, columns: Columns) -> Header:
    """The header that `read_table` would use, for a caller that writes the file back."""
    return _header(read_text(path), columns)


def read_rows(
    path: str | Path, columns: Columns, record: Callable[[dict[str, str]], Record]
) -> list[Record]:
    """What `record` makes of each row. If it raises `ValueError`, the file and line are named."""
    records = []
    for line, cells in read_table(path, columns):
        try:
            records.append(record(cells))
        except ValueError as error:
            raise InputError(f"Cannot read {path}: line {line}: {error}") from None
    return records


def _header(text: str, columns: Columns) -> Header:
    def fit(header: Header) -> tuple[int, int]:
        known = {*map(columns.name_of, header.headings)} & {*columns.known}
        return len(known), len(header.headings) if known else 0

    best = max(_candidates(text), key=fit, default=Header(",", 0, []))
    names = columns.names_of(best.headings)
    missing = [name for name in columns.required if name not in names]
    if missing or not fit(best)[0]:
        has = [heading[:40] for heading in best.headings[:12]]
        raise InputError(f"it lacks the columns {missing or list(columns.known)}, and has {has}")
    return best


def _candidates(text: str) -> Iterator[Header]:
    for separator in SEPARATORS:
        with suppress(InputError):  # under the wrong separator, right quotes look broken
            for line, cells in islice(_split(text, separator), HEADER_WITHIN):
                yield Header(separator, line, cells)


def _body(text: str, header: Header, columns: Columns) -> Iterator[Row]:
    names = columns.names_of(header.headings)
    for line, cells in _split(text, header.separator):
        if line <= header.line or cells == header.headings:  # joined files repeat their header
            continue
        if len(cells) > len(names):  # an unquoted "1,200" would shift every later column
            raise InputError(
                f"line {line}: it has more values than there are columns. "
                f"Put quotes around a value that holds {header.separator!r}"
            )
        cells += [""] * (len(names) - len(cells))
        yield Row(line, {name: cell for name, cell in zip(names, cells, strict=True) if name})


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, without the blank cells at its end."""
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}. Check its quotation marks") from None


def _folded(name: str) -> str:
    return re.sub(r"[\s_\ufeff-]", "", name).casefold()
