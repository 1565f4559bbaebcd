"""Who needs help, judged by the chapters that the class has reached."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from graders.marks.records import Mark
from graders.reports.chapters import ChapterStudy

RECENT_CHAPTERS = 3


@dataclass(frozen=True, slots=True)
class Stuck:
    """A student who needs help. `troubles` says what went wrong in each chapter, newest first."""

    student: str
    passed: int
    out_of: int
    troubles: dict[str, str]


def recent_chapters(chapters: Sequence[ChapterStudy]) -> list[ChapterStudy]:
    """The last few chapters, newest first. One with only a few early hand-ins is left out."""
    busiest = max((chapter.handed_in for chapter in chapters), default=0)
    return [c for c in reversed(chapters) if 2 * c.handed_in >= busiest > 0][:RECENT_CHAPTERS]


def stuck_students(
    students: Mapping[str, Mapping[str | None, Mark]], recent: Sequence[ChapterStudy]
) -> list[Stuck]:
    """Those who passed nothing in the newest chapter, or under half in all. The worst first."""
    broken, found = _rules_broken(recent), []
    for student, marks in students.items():
        due = [c for c in recent if _required(c) and not _is_set_aside(marks.get(c.id))]
        passed = {chapter.id: _passed(marks.get(chapter.id)) for chapter in due}
        total, out_of = sum(passed.values()), sum(map(_required, due))
        if due and (passed.get(recent[0].id) == 0 or 2 * total < out_of):
            troubles = {c.id: _trouble(marks.get(c.id), broken[student]) for c in due}
            found.append(Stuck(student, total, out_of, {c: t for c, t in troubles.items() if t}))
    return sorted(found, key=lambda stuck: stuck.passed / stuck.out_of)


def _rules_broken(chapters: Sequence[ChapterStudy]) -> dict[str, dict[str, list[str]]]:
    broken: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for rule in (rule for chapter in chapters for rule in chapter.rules):
        for student in rule.students:
            broken[student][rule.exercise].append(rule.name)
    return broken


def _required(chapter: ChapterStudy) -> int:
    return sum(exercise.required for exercise in chapter.exercises.values())


def _is_set_aside(mark: Mark | None) -> bool:
    """Whether to ignore this mark, because it is overridden, ungraded, held, or not yet due."""
    if not mark:
        return False
    is_extended = mark.extension and (not mark.due or mark.due > datetime.now(UTC))
    awaited = mark.raw_score is None and (mark.counted or is_extended or mark.holds)
    return mark.override is not None or bool(awaited)


def _passed(mark: Mark | None) -> int:
    results = mark.outline.results if mark and mark.outline else ()
    return sum(result.required and result.status == "passed" for result in results)


def _trouble(mark: Mark | None, broken: Mapping[str, Sequence[str]]) -> str:
    if not mark or not mark.counted or not mark.outline:
        return "not handed in"
    if mark.counted.cause:
        return "the file cannot be read"
    if mark.counted.untouched:
        return "handed in the untouched starter"
    return "; ".join(
        result.id.partition("-")[2]
        + (f" breaks {', '.join(broken[result.id])}" if broken[result.id] else " not attempted")
        for result in mark.outline.results
        if result.required and result.status != "passed"
    )
