"""Where a student stands in each chapter, from its last checks. Nothing is run."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course
from graders.course.files import write_whole
from graders.course.notebooks import Notebook, read_notebook
from graders.course.working_copy import is_edited
from graders.scorecard.text import points

if TYPE_CHECKING:
    from graders.scorecard.records import Result, Scorecard

_RECORD = ".last-check.json"


@dataclass(frozen=True, slots=True)
class Standing:
    """A chapter's line in `bootcamp progress`, and whether it has passed a check."""

    chapter: Chapter
    summary: str
    finished: bool = False


def remember(chapter: Chapter, notebook: Notebook, scorecard: Scorecard) -> None:
    """Record the result of `bootcamp check`, with a digest of the code that was checked."""
    record = {
        "code": _digest(notebook),
        "points": points(scorecard.score, scorecard.max_score),
        "passed": scorecard.passed,
        "exercises": sorted(r.id for r in scorecard.results if _earned(r)),
    }
    _write(chapter, record)


def remember_in_notebook(chapter: Chapter, result: Result) -> None:
    """Record a result of `check()`, if it ran in the chapter's own folder.

    The next `bootcamp check` replaces the record.
    """
    if not result.required or Path.cwd().resolve() != chapter.folder:
        return
    earlier = _read(chapter)
    passes = {*earlier.get("exercises", ())} - {result.id}
    passes |= {result.id} if _earned(result) else set()
    if earlier.get("exercises") == sorted(passes):
        return
    weights = {
        e.id: chapter.settings.weights.get(e.id, 1) for e in chapter.exercises() if e.required
    }
    score = sum(weight for name, weight in weights.items() if name in passes)
    record = {"points": points(score, sum(weights.values())), "passed": passes >= weights.keys()}
    _write(chapter, record | {"exercises": sorted(passes)})


def standing(chapter: Chapter) -> Standing:
    if not is_edited(chapter):
        return Standing(chapter, "not started")
    try:
        notebook = read_notebook(chapter.notebook, chapter.settings.limits)
    except InputError as error:
        return Standing(chapter, str(error))
    record = _read(chapter)
    if not {"points", "passed"} <= record.keys():
        return Standing(chapter, "started, not checked yet")
    if "code" not in record:
        caveat = ", checked in the notebook"
    else:
        caveat = "" if record["code"] == _digest(notebook) else ", changed since that check"
    summary = f"{record['points']} {'done' if record['passed'] else 'so far'}{caveat}"
    return Standing(chapter, summary, record["passed"])


def next_chapter(course: Course) -> Chapter | None:
    """The first chapter that has not yet passed a check."""
    return next((c for c in course.chapters() if not standing(c).finished), None)


def _earned(result: Result) -> bool:
    return result.required and result.status == "passed" and not result.doubt


def _read(chapter: Chapter) -> dict[str, Any]:
    try:
        return dict(json.loads((chapter.folder / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _write(chapter: Chapter, record: dict[str, Any]) -> None:
    with suppress(OSError, InputError):  # a read-only folder is no reason to withhold a scorecard
        write_whole(chapter.folder / _RECORD, json.dumps(record).encode())


def _digest(notebook: Notebook) -> str:
    code = [source for kind, source in notebook.sources() if kind == "code"]
    return hashlib.sha256(json.dumps([code]).encode()).hexdigest()
