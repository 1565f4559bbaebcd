"""Reading a CSV file a row at a time, with errors that name the line."""

import csv
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from bootcamp.errors import InputError

Record = TypeVar("Record")


def read_rows(
    path: str | Path, columns: Iterable[str], record: Callable[[dict[str, str]], Record]
) -> list[Record]:
    """What `record` makes of each row. The file must have `columns`, and may have more."""
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, restval="")
            if missing := [name for name in columns if name not in (rows.fieldnames or ())]:
                raise InputError(f"it lacks the columns {missing}, and has {rows.fieldnames or []}")
            return [_converted(row, record, rows.line_num) for row in rows]
    except (OSError, ValueError, csv.Error) as error:
        raise InputError(f"Cannot read {path}: {error}") from None


def _converted(
    row: dict[str, str], record: Callable[[dict[str, str]], Record], line: int
) -> Record:
    try:
        if None in row:  # an unquoted "1,200" would shift every later column
            raise InputError("it has more values than there are columns")
        return record(row)
    except ValueError as error:
        raise InputError(f"line {line}: {error}") from None
