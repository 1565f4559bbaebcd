"""The files in a source, whether that is a folder, a zip or a git history. None is unpacked."""

import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

Parts: TypeAlias = tuple[str, ...]
Opener: TypeAlias = Callable[[], AbstractContextManager[IO[bytes]]]

MB = 2**20
LINK = "It is a symbolic link, and links are not followed. Hand in the file itself."

_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"}


class Commit(NamedTuple):
    """When a version of a file was committed, and whether a later one has replaced it.

    `depth` counts the parts of the file's path that lead to the repository.
    """

    at: datetime
    replaced: bool = False
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Entry:
    """One file. `open` works only until the walk moves on. A refused file has a `refusal`."""

    parts: Parts
    size: int = 0
    open: Opener | None = None
    refusal: str = ""
    commit: Commit | None = None

    def has_suffix(self, suffix: str) -> bool:
        return bool(self.parts) and self.parts[-1].lower().endswith(suffix)


def folder_entries(
    root: Path, history: Callable[[Path, Parts], Iterable[Entry]] = lambda path, parts: ()
) -> Iterator[Entry]:
    """The files under a folder, in name order. `history` adds those of each git clone in it."""
    yield from history(root, ())
    waiting = _children(root, ())
    while waiting:
        path, parts = waiting.pop()
        try:
            if stat.S_ISDIR(path.lstat().st_mode):
                waiting += _children(path, parts)
                yield from history(path, parts)
            else:
                yield file_entry(path, parts)
        except OSError as error:
            yield Entry(parts, refusal=f"It cannot be read: {error.strerror}.")


def file_entry(path: Path, parts: Parts) -> Entry:
    """Links are not followed, and pipes are not waited on."""
    status = path.lstat()
    if stat.S_ISLNK(status.st_mode):
        return Entry(parts, refusal=LINK)
    if not stat.S_ISREG(status.st_mode):
        return Entry(parts, refusal="It is a pipe, socket or device, not a file.")
    return Entry(parts, status.st_size, lambda: path.open("rb"))


def is_clutter(parts: Sequence[str]) -> bool:
    """Whether a path is hidden, as checkpoints and backups are, or was left by a tool."""
    return any(part.startswith(".") or part in _CLUTTER for part in parts)


def storable(name: str) -> str:
    """A file name with its undecodable bytes spelled out, as no database or terminal takes them."""
    return name.encode(errors="backslashreplace").decode()


def _children(folder: Path, parts: Parts) -> list[tuple[Path, Parts]]:
    paths = sorted((p for p in folder.iterdir() if not is_clutter([p.name])), reverse=True)
    return [(path, (*parts, storable(path.name))) for path in paths]
