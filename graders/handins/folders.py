"""The files under a folder, in name order, without following links or waiting on pipes."""

import stat
from collections.abc import Iterator
from pathlib import Path

from graders.handins.entries import LINK, Entry, Parts, is_clutter, storable


def folder_entries(root: Path) -> Iterator[Entry]:
    waiting = _children(root, ())
    while waiting:
        path, parts = waiting.pop()
        try:
            if stat.S_ISDIR(path.lstat().st_mode):
                waiting += _children(path, parts)
            else:
                yield file_entry(path, parts)
        except OSError as error:
            yield Entry(parts, refusal=f"It cannot be read: {error.strerror}.")


def file_entry(path: Path, parts: Parts) -> Entry:
    status = path.lstat()
    if stat.S_ISLNK(status.st_mode):
        return Entry(parts, refusal=LINK)
    if not stat.S_ISREG(status.st_mode):
        return Entry(parts, refusal="It is a pipe, socket or device, not a file.")
    return Entry(parts, status.st_size, lambda: path.open("rb"))


def _children(folder: Path, parts: Parts) -> list[tuple[Path, Parts]]:
    paths = sorted((p for p in folder.iterdir() if not is_clutter([p.name])), reverse=True)
    return [(path, (*parts, storable(path.name))) for path in paths]
