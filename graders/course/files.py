"""Listing files, and writing them so that a crash, or a second thought, loses nothing."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path


def write_whole(path: Path, content: bytes | Iterable[bytes], mode: int = 0o666) -> None:
    """Replace a file in one step: readers see all of the old content or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(8).hex()}.partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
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


def visible_files(path: Path) -> Iterator[Path]:
    """The files at or under a path, in the same order everywhere, without hidden ones or caches."""
    if path.name.startswith(".") or path.name == "__pycache__":
        return
    if path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            yield from visible_files(child)
    elif path.is_file():
        yield path
