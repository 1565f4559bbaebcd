"""A mark's working, step by step. A student may read all of it."""

from collections.abc import Iterator
from datetime import tzinfo
from typing import NamedTuple

from bootcamp.text import counted
from graders.gradebook.records import WAIVED
from graders.marks.deadlines import shown_time
from graders.marks.records import Mark, Working
from graders.scorecard.text import points


class Step(NamedTuple):
    """One line of the working. The `figure`s add up to the mark."""

    label: str
    detail: str
    figure: str = ""


def steps(mark: Mark, best: Working | None, zone: tzinfo | None) -> Iterator[Step]:
    """The lines that explain a mark. `best` is the attempt that counts.

    If it is None, only the deadline, any extension and any override are given.
    """
    if mark.deadline:
        yield Step("Deadline", shown_time(mark.deadline, zone))
    if mark.extension and mark.extension.value == WAIVED:
        yield Step("Extension", "Lateness is waived.")
    elif mark.extension and mark.due:
        yield Step("Extension", f"Until {shown_time(mark.due, zone)}")
    if best:
        yield from _earned(mark, best, zone)
    if mark.override is not None:
        detail = "Your instructor set this mark." + " It replaces the figures above." * bool(best)
        yield Step("Override", detail, points(mark.override, mark.max_score or 0))


def sent_text(working: Working, zone: tzinfo | None) -> str:
    """When an attempt was handed in, and the evidence for that time."""
    lateness = working.timing.least
    if lateness.penalty != working.timing.most.penalty:
        return "The time is not certain"
    if not lateness.evidence:
        return "At an unknown time"
    if not lateness.sent:
        return f"{'Late' if lateness.late else 'On time'}, says {lateness.evidence}"
    if lateness.evidence == "a collection":
        return f"By {shown_time(lateness.sent, zone)}, when it was collected"
    return f"{shown_time(lateness.sent, zone)}, says {lateness.evidence}"


def _earned(mark: Mark, best: Working, zone: tzinfo | None) -> Iterator[Step]:
    count = sum(not (w.ownership.kind or w.ownership.set_aside) for w in mark.workings)
    several = f". The best of {count} attempts counts." if count > 1 and mark.chapter else ""
    yield Step("Handed in", sent_text(best, zone) + several)
    if not (outline := best.outline):
        yield Step("Exercises", best.attempt.cause or "Not graded yet.")
        return
    passes = [result.status == "passed" for result in outline.results if result.required]
    passed = f"{sum(passes)} of {counted(len(passes), 'required exercise')} passed"
    total = outline.score
    yield Step("Exercises", best.attempt.cause or passed, points(total, outline.max_score))
    for one in best.written:
        if one.worth:
            waits = ", not marked yet" * (one.points is None)
            detail = f"{one.question}, worth {_points(one.worth)}{waits}"
            yield Step("Written", detail, points(one.points, one.worth))
        elif one.points:
            yield Step("Written", f"{one.question}, outside the total", f"{one.points:+g}")
    lateness = best.timing.least
    if total is None or best.doubts:
        if lateness.late and lateness.penalty == best.timing.most.penalty:
            yield Step("Penalty", str(lateness))
        return
    total += mark.written_points
    if (within := min(max(total, 0), mark.max_score or 0)) != total:
        detail = f"A mark lies between 0 and {mark.max_score:g}."
        yield Step("Limit", detail, f"{round(within - total, 9):+g}")
    if lateness.late:
        lost = round(within * lateness.penalty, 9)
        yield Step("Penalty", str(lateness), f"−{lost:g}" if lost else "0")


def _points(number: float) -> str:
    return f"{number:g} point{'' if number == 1 else 's'}"
