"""`check --watch`: a scorecard for each save, from a kernel that is already warm."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.runner.launchers import CannotStart, new_launcher
from graders.runner.single import check_notebook, warm_up
from graders.scorecard.records import Scorecard

_POLL_SECONDS = 0.02


def on_each_save(chapter: Chapter, path: Path, seed: int) -> Iterator[Scorecard | InputError]:
    """The notebook's scorecard now and after every change, or why it could not be read."""
    with closing(new_launcher()) as launcher:
        warm_up(launcher, chapter)
        for _ in _saves(path):
            try:
                yield check_notebook(chapter, path, seed, launcher)
            except CannotStart:
                raise
            except InputError as error:
                yield error
            launcher.warm([])


def _saves(path: Path) -> Iterator[None]:
    """Wait for a change to hold still, since Jupyter writes a notebook in place."""
    graded = previous = _stamp(path)
    yield
    while True:
        time.sleep(_POLL_SECONDS)
        if (now := _stamp(path)) == previous != graded:
            graded = now
            yield
        previous = now


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        details = path.stat()
    except OSError:
        return None
    return details.st_mtime_ns, details.st_size
