"""A JSON Lines file that grows a record at a time, so that a crash costs one record at most."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError


def append(path: Path, record: dict[str, Any]) -> None:
    """Add a line. If an earlier writer died halfway through one, this starts on the next."""
    with path.open("a+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        gap = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.seek(0, os.SEEK_END)
        file.write(gap + json.dumps(record).encode() + b"\n")


def records(path: Path) -> Iterator[dict[str, Any]]:
    """Each whole record. One that was cut off is left out, as if it had never been written."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(map(str.strip, file), 1):
            if line and not line.startswith("{"):
                raise InputError(f"{path}, line {number}, is not a JSON object. Is it the file?")
            try:
                yield json.loads(line)
            except ValueError:
                continue
