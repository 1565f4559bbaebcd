"""`bootcamp check`: the user's own notebook, unconfined, once or at each save."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.runner.launchers import CannotStart, new_launcher

if TYPE_CHECKING:
    from graders.runner.worker import Worker
    from graders.scorecard.records import Scorecard

_POLL_SECONDS = 0.02


def check_notebook(chapter: Chapter, path: Path, seed: int = 0) -> Scorecard:
    """The notebook's scorecard. Raises `InputError` if the file is not a notebook."""
    with _worker() as worker:
        return _check(worker, chapter, path, seed)


def on_each_save(chapter: Chapter, path: Path, seed: int) -> Iterator[Scorecard | InputError]:
    """The notebook's scorecard now and after every change, or why it could not be read."""
    with _worker() as worker:
        for _ in _saves(path):
            try:
                yield _check(worker, chapter, path, seed)
            except CannotStart:
                raise
            except InputError as error:
                yield error
            worker.get_ready()


@contextmanager
def _worker() -> Iterator[Worker]:
    with closing(new_launcher()) as launcher:  # first, so that it loads while the grader does
        from graders.runner.worker import Worker

        yield Worker(confined=False, launcher=launcher)


def _check(worker: Worker, chapter: Chapter, path: Path, seed: int) -> Scorecard:
    from graders.course.notebooks import read_notebook

    notebook = read_notebook(path, chapter.settings.limits)
    scorecard = worker.check(chapter, notebook.cells, seed).weighted(chapter.settings.weights)
    scorecard = _with_answers_beside(scorecard, chapter, path)
    if path.resolve() == chapter.notebook.resolve():
        from graders.course.progress import remember

        remember(chapter, notebook, scorecard)
    return scorecard


def _with_answers_beside(scorecard: Scorecard, chapter: Chapter, path: Path) -> Scorecard:
    """Name any Python file beside the notebook that holds an answer which the notebook lacks."""
    from graders.runner.explain import answer_in_file

    lacking = {result.id for result in scorecard.results if result.status == "not_attempted"}
    variables = [exercise.variable for exercise in chapter.exercises() if exercise.id in lacking]
    problems = list(scorecard.problems)
    for file in sorted(path.parent.glob("*.py")) if variables else ():
        with suppress(OSError):
            problems += answer_in_file(file, variables)
    return replace(scorecard, problems=tuple(problems))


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
