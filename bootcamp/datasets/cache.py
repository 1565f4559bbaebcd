"""Finding a set that was fetched earlier. Nothing here reaches the network or writes a file."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bootcamp.datasets.catalogue import dataset


def cache_folder() -> Path:
    """Where sets are kept: `BOOTCAMP_DATA_DIR`, or else the user's own cache."""
    import platformdirs

    chosen = os.environ.get("BOOTCAMP_DATA_DIR")
    default = platformdirs.user_cache_dir("bootcamp", appauthor=False)
    return Path(os.path.expanduser(chosen or default)).absolute()  # noqa: PTH111 (never raises)


def folder(name: str) -> Path | None:
    """A set's folder, laid out like its repository. None if a file is absent or altered.

    A cache that cannot be read counts as absent, since graded notebooks run confined.
    """
    files = dataset(name).files
    place = cache_folder() / name
    try:
        intact = all(_sha256(place / path) == digest for path, digest in files.items())
    except OSError:
        return None
    return place if intact else None


def field_trip(name: str, show: Callable[[Path], Any]) -> Any:
    """What `show` makes of a set's folder, or a note that says how to fetch the set."""
    from bootcamp.views import style
    from bootcamp.views.blocks import note

    if place := folder(name):
        return show(place)
    return note(
        "This field trip needs real data. No mark depends on it. To get it, run this in a "
        f"terminal:\n    uv run bootcamp data fetch {name}\n"
        "or this in a new cell:\n"
        f'    from bootcamp.datasets import fetch; fetch("{name}")\nThen run this cell again.',
        style.GREY,
    )


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
