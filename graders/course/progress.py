"""Where a student stands in each chapter, from the last check of it. Nothing is run."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course
from graders.course.files import write_whole
from graders.course.notebooks import Notebook, read_notebook
from graders.course.working_copy import is_edited
from graders.scorecard.text import points

if TYPE_CHECKING:
    from graders.scorecard.records import Scorecard


@dataclass(frozen=True, slots=True)
class Standing:
    chapter: Chapter
    summary: str
    finished: bool = False


def remember(chapter: Chapter, notebook: Notebook, scorecard: Scorecard) -> None:
    record = {
        "code": _digest(notebook),
        "points": points(scorecard.score, scorecard.max_score),
        "passed": scorecard.passed,
    }
    with suppress(OSError):  # a read-only folder is no reason to withhold a scorecard
        write_whole(_record(chapter), json.dumps(record).encode())


def standing(chapter: Chapter) -> Standing:
    if not is_edited(chapter):
        return Standing(chapter, "not started")
    try:
        notebook = read_notebook(chapter.notebook, chapter.settings.limits)
    except InputError as error:
        return Standing(chapter, str(error))
    try:
        record = json.loads(_record(chapter).read_bytes())
        code, score, passed = record["code"], record["points"], record["passed"]
    except (OSError, ValueError, LookupError, TypeError):
        return Standing(chapter, "started, not checked yet")
    changed = "" if code == _digest(notebook) else ", changed since that check"
    return Standing(chapter, f"{score} {'done' if passed else 'so far'}{changed}", passed)


def next_chapter(course: Course) -> Chapter | None:
    """The first chapter that has not yet passed a check."""
    return next((c for c in course.chapters() if not standing(c).finished), None)


def _record(chapter: Chapter) -> Path:
    return chapter.folder / ".last-check.json"


def _digest(notebook: Notebook) -> str:
    code = [source for kind, source in notebook.sources() if kind == "code"]
    return hashlib.sha256(json.dumps([code]).encode()).hexdigest()
