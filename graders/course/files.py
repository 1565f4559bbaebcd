"""Writing files so that a crash, or a second thought, loses nothing."""

import itertools
import os
import uuid
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Replace a file in one step: readers see all of the old content or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def back_up(path: Path) -> Path:
    """Copy a file into the hidden `.backups` folder beside it, under the next free number."""
    names = (path.parent / ".backups" / f"{path.stem}-{n}{path.suffix}" for n in itertools.count(1))
    backup = next(name for name in names if not name.exists())
    write_whole(backup, path.read_bytes())
    return backup
