"""`check`, `hint` and `review`, as a notebook calls them.

The rules are imported on first use. In the grader's headless kernel these functions only pass
answers to the grader's process, so the rules are never loaded beside a student's code.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from bootcamp.errors import InputError

if TYPE_CHECKING:
    from graders.course.chapters import Chapter
    from graders.rules import Exercise
    from graders.scorecard.records import Result

hand_over: Callable[[str, object], None] | None = None
"""Set by the headless kernel, where the verdict is decided in another process."""

_hints_shown: Counter[str] = Counter()
_last_checks: dict[str, tuple[Result, object]] = {}


@dataclass(frozen=True, slots=True, repr=False)
class _Note:
    title: str
    body: str
    tone: Literal["good", "neutral", "warning"] = "warning"

    def __repr__(self) -> str:
        return f"{self.title} {self.body}"

    def _repr_html_(self) -> str:
        from graders.scorecard.html import note_html

        return note_html(self.title, self.body, self.tone)


def check(exercise: str, answer: object) -> None:
    """Show the verdict on an answer. A wrong answer never raises."""
    name = str(exercise).strip().lower()
    if hand_over:
        return hand_over(name, answer)
    if place := _find(name):
        from graders.course.progress import remember_in_notebook

        chapter, found = place
        variables = sys._getframe(1).f_globals
        result = _judge(found, answer, variables, checked=True)
        _show(result)
        # The lesson's own check of an untouched stub does not undo a check of a real answer.
        if result.status != "not_attempted" or name not in _last_checks:
            _last_checks[name] = result, variables.get(found.variable)
            remember_in_notebook(chapter, result)


def hint(exercise: str) -> None:
    """Show an exercise's next hint. After the last, they start again."""
    if not hand_over and (place := _find(str(exercise).strip().lower())):
        _, found = place
        position = _hints_shown[found.id] % len(found.hints)
        _hints_shown[found.id] += 1
        title = f"Hint {position + 1} of {len(found.hints)}."
        _show(_Note(title, found.hints[position], "neutral"))


def review(chapter: str) -> None:
    """Show the chapter's scorecard for the answers that this notebook now holds.

    Homework is left out until its cell has run, since it comes later in the notebook.
    """
    if hand_over:
        return
    from graders.course.chapters import find_chapter
    from graders.scorecard.records import Scorecard

    found = find_chapter(str(chapter))
    variables = sys._getframe(1).f_globals
    reached = [
        e
        for e in found.exercises()
        if e.required or e.variable in variables or e.id in _last_checks
    ]
    results = tuple(_standing(exercise, variables) for exercise in reached)
    _show(Scorecard(found.id, results).weighted(found.settings.weights))


def _standing(exercise: Exercise, variables: Mapping[str, Any]) -> Result:
    from graders.rules.judge import settle

    answer = variables.get(exercise.variable, ...)
    checked, answer_then = _last_checks.get(exercise.id, (None, None))
    # An answer rewritten since its check would be judged afresh by a run from the top.
    outdated = answer_then is not None and answer is not answer_then
    return settle(
        None if outdated else checked, lambda: _judge(exercise, answer, variables, checked=False)
    )


def _find(name: str) -> tuple[Chapter, Exercise] | None:
    from graders.course.chapters import find_chapter

    try:
        chapter = find_chapter(name.partition("-")[0])
        return chapter, chapter.exercise(name)
    except InputError as error:
        show_note("Not checked.", str(error))
        return None


def _judge(
    exercise: Exercise, answer: object, variables: Mapping[str, Any], *, checked: bool
) -> Result:
    from graders.originality import review_origin
    from graders.rules.exercise import PUBLIC_SEED
    from graders.rules.judge import judge
    from graders.rules.local import LocalSource

    result = judge(exercise, LocalSource(answer), PUBLIC_SEED)
    if isinstance(cells_run := variables.get("In"), list):  # IPython keeps them under this name
        return review_origin(result, exercise, cells_run, checked=checked)
    return result


def show_note(title: str, body: str) -> None:
    """Show a warning in the notebook."""
    _show(_Note(title, body))


def _show(thing: object) -> None:
    from IPython.display import display

    display(thing)


def preflight(chapter: str) -> None:
    """Say whether this kernel is ready for a chapter, and how to mend it if it is not."""
    if hand_over:
        return
    from graders.course.chapters import find_course
    from graders.course.health import ailments

    course = find_course()
    found = ailments(course, [course.chapter(chapter)])
    for ailment in found:
        show_note(ailment.problem, ailment.fix)
    if not found:
        _show(_Note("Ready.", "The kit, its widgets and this notebook are in order.", "good"))
