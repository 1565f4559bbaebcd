"""Listing files, backing them up, and writing them so that a crash loses nothing."""

import itertools
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from bootcamp.errors import InputError

_SECONDS_BETWEEN_TRIES = (0.05, 0.15, 0.3)


def write_whole(path: Path, content: bytes | Iterable[bytes], mode: int = 0o666) -> None:
    """Replace a file in one step: readers see all of the old content or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(8).hex()}.partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        _move(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _move(source: Path, target: Path) -> None:
    """Move `source` over `target`, trying again for a moment if that is refused.

    Windows will not replace a file that another program has open. OneDrive and virus scanners soon
    close it. If it stays open, it can usually still be overwritten in place, so that is tried last.
    """
    for seconds in _SECONDS_BETWEEN_TRIES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    try:
        shutil.copyfile(source, target)
    except PermissionError:
        raise InputError(
            f"{target} cannot be written, and is as it was. If another program has it open, close "
            "that and try again."
        ) from None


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
