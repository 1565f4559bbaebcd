"""Grading hand-ins one after another in a process that stays warm, here or on a cluster."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from typing import TYPE_CHECKING

from graders.course.chapters import Chapter
from graders.runner.launchers import CannotStart, new_launcher
from graders.runner.single import warm_up

if TYPE_CHECKING:
    from graders.runner.grading import Graded


_DISK_FULL = os.strerror(errno.ENOSPC)


class Worker:
    """Owns one launcher, so it grades one notebook at a time."""

    def __init__(self, confined: bool, disposable: bool = False) -> None:
        """`disposable` says that this machine holds one student's work, and is thrown away."""
        self._launcher = new_launcher(confined=confined, disposable=disposable)
        self._warmed: set[str] = set()

    def grade(self, chapter: Chapter, content: bytes, secret_seed: int) -> Graded:
        """A scorecard whatever the file holds, unless no kernel can be started at all."""
        from bootcamp.errors import InputError
        from graders.course.notebooks import parse_notebook
        from graders.runner.grading import Graded, grade_in_secret
        from graders.runner.ungraded import grader_failed, unreadable

        try:
            notebook = parse_notebook(content, chapter.settings.limits)
        except InputError as error:
            return Graded(unreadable(chapter, str(error)), disturbed=False)
        if chapter.id not in self._warmed:
            self._warmed.add(chapter.id)
            warm_up(self._launcher, chapter)
        try:
            graded = grade_in_secret(chapter, notebook, self._launcher, secret_seed)
        except CannotStart:
            raise
        except Exception as error:  # one odd notebook must not stop the class
            return Graded(grader_failed(chapter, error), disturbed=True)
        if _DISK_FULL in str(graded.scorecard):
            _require_room(chapter)
        return graded

    def close(self) -> None:
        self._launcher.close()


def _require_room(chapter: Chapter) -> None:
    """A notebook that could not have the disk space it is allowed must not be marked on that."""
    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free < chapter.settings.limits.disk_mb * 2**20:
        raise CannotStart(f"The disk that holds {folder} is full. Free some space, and go on.")
