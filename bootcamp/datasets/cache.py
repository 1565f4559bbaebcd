"""Finding a set that was fetched earlier. Nothing here reaches the network or writes a file."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from bootcamp.datasets.catalogue import dataset

CARRIED = "datasets"
"""The folder in which a class folder, or a platform's package, carries its sets."""


def cache_folder() -> Path:
    """Where sets are kept: `BOOTCAMP_DATA_DIR`, or else the user's own cache."""
    import platformdirs

    chosen = os.environ.get("BOOTCAMP_DATA_DIR")
    default = platformdirs.user_cache_dir("bootcamp", appauthor=False)
    return Path(os.path.expanduser(chosen or default)).absolute()  # noqa: PTH111 (never raises)


def folder(name: str) -> Path | None:
    """A set's folder, laid out like its repository. None if a file is absent or altered.

    It is looked for in the cache, and then in the class folder that holds the running Python's
    `.venv` or the current folder.
    """
    here = Path.cwd()
    homes = (Path(sys.prefix).parent, here, *here.parents)
    places = [cache_folder() / name, *(home / CARRIED / name for home in homes)]
    return next((place for place in places if _is_intact(place, name)), None)


def carried_files(names: Iterable[str]) -> dict[str, bytes]:
    """The files of whichever of these sets have been fetched, by their paths in a class folder."""
    files = {
        f"{CARRIED}/{name}/{path}": (place / path).read_bytes()
        for name in names
        if (place := folder(name))
        for path in dataset(name).files
    }
    # On Windows, git would change the line ends, and so the SHA-256.
    return files and files | {f"{CARRIED}/.gitattributes": b"* -text\n"}


def how_to_fetch(name: str) -> str:
    """What to tell the reader of a notebook who does not have a set."""
    return (
        f"To get it, run this in a terminal:\n    uv run bootcamp data fetch {name}\n"
        f'or this in a new cell:\n    from bootcamp.datasets import fetch; fetch("{name}")'
    )


def field_trip(name: str, show: Callable[[Path], Any]) -> Any:
    """What `show` makes of a set's folder, or a note that says how to fetch the set."""
    from bootcamp.views import style
    from bootcamp.views.blocks import note

    if place := folder(name):
        return show(place)
    return note(
        f"This field trip needs real data. No mark depends on it. {how_to_fetch(name)}\n"
        "Then run this cell again.",
        style.GREY,
    )


def _is_intact(place: Path, name: str) -> bool:
    """Whether every file is there and has its pinned digest.

    An unreadable file counts as absent, since a confined notebook may not read the cache.
    """
    try:
        for path, digest in dataset(name).files.items():
            found = (place / path).stat()
            if _sha256(place / path, found.st_size, found.st_mtime_ns, found.st_ino) != digest:
                return False
    except OSError:
        return False
    return True


@lru_cache(maxsize=256)
def _sha256(path: Path, *_version: int) -> str:
    """A file's digest, cached until the file changes, since the grader asks for every hand-in."""
    return hashlib.sha256(path.read_bytes()).hexdigest()
