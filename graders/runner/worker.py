"""Grading notebooks one after another with one launcher, and telling our faults from theirs."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.course.notebooks import Cell, parse_notebook
from graders.course.settings import Limits
from graders.rules.judge import result_of
from graders.runner.grading import Graded, Grader
from graders.runner.launchers import CannotStart, Launcher, new_launcher
from graders.runner.proof import prove
from graders.scorecard.records import Problem, Scorecard, Status

_DISK_FULL = os.strerror(errno.ENOSPC)


class Worker:
    """`disposable` says that this machine holds one student's work, and is thrown away."""

    def __init__(
        self, confined: bool, disposable: bool = False, launcher: Launcher | None = None
    ) -> None:
        self._launcher = launcher or new_launcher(confined=confined, disposable=disposable)
        self._graders: dict[tuple[Path, Limits], Grader] = {}
        self._proved: set[bool] = set()

    def grade(self, chapter: Chapter, content: bytes, secret_seed: int) -> Graded:
        """A scorecard, whatever the file holds. Raises `CannotStart` if no kernel works."""
        try:
            cells = parse_notebook(content, chapter.settings.limits).cells
        except InputError as error:
            return Graded(unreadable(chapter, str(error)))
        self._prove(thorough=False)
        graded = self._guarded(chapter, lambda grader: grader.grade_in_secret(cells, secret_seed))
        if any(_DISK_FULL in str(part) for part in _mishaps(graded.scorecard)):
            _require_room(chapter)
        return graded

    def check(self, chapter: Chapter, cells: Sequence[Cell], seed: int) -> Scorecard:
        """The user's own scorecard, with examples from the seed."""
        scorecard = self._guarded(chapter, lambda grader: grader.grade(cells, seed)).scorecard
        if _mishaps(scorecard):  # a notebook that passes throughout is its own proof
            self._prove(thorough=False)
        return scorecard

    def get_ready(self) -> None:
        """Use an idle moment to make the next notebook quicker."""
        for grader in self._graders.values():
            grader.get_ready()

    def close(self) -> None:
        self._launcher.close()

    def _guarded(self, chapter: Chapter, grade: Callable[[Grader], Graded]) -> Graded:
        if (key := (chapter.folder, chapter.settings.limits)) not in self._graders:
            if self._launcher.confined:
                _require_rules_hidden(chapter)
            self._graders[key] = Grader.of(chapter, self._launcher)
        try:
            graded = grade(self._graders[key])
        except CannotStart:
            raise
        except Exception as error:  # one odd notebook must not stop the class
            return _grader_failed(chapter, f"The grader failed with {type(error).__name__}.")
        try:
            if graded.suspect:
                self._prove(thorough=True)
        except CannotStart as fault:
            return _grader_failed(chapter, str(fault))
        return graded

    def _prove(self, thorough: bool) -> None:
        if thorough not in self._proved:
            prove(self._launcher, thorough)
            self._proved.add(thorough)


def unreadable(chapter: Chapter, cause: str) -> Scorecard:
    """The scorecard of a file that no rule could be run on. It earns nothing, and says why."""
    return _throughout(chapter, "not_attempted", Problem(None, "unreadable", cause))


def _grader_failed(chapter: Chapter, cause: str) -> Graded:
    """The fault is ours, so there is no score at all."""
    scorecard = _throughout(chapter, "grader_error", Problem(None, "grader", cause))
    return Graded(scorecard, disturbed=True)


def _throughout(chapter: Chapter, status: Status, problem: Problem) -> Scorecard:
    results = tuple(result_of(exercise, status) for exercise in chapter.exercises())
    return Scorecard(chapter.id, results, (problem,))


def _mishaps(scorecard: Scorecard) -> list[object]:
    return [*scorecard.problems, *(r.verdicts for r in scorecard.results if r.status != "passed")]


def _require_rules_hidden(chapter: Chapter) -> None:
    from graders.runner.sandbox.readable import require_hidden

    require_hidden(path for path in (chapter.own_checks, chapter.lesson.parent) if path.exists())


def _require_room(chapter: Chapter) -> None:
    """A notebook that could not have the disk space it is allowed must not be marked on that."""
    import shutil
    import tempfile

    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free < chapter.settings.limits.disk_mb * 2**20:
        raise CannotStart(f"The disk that holds {folder} is full. Free some space, and go on.")
