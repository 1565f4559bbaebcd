"""Every student's final marks, worked out afresh from the gradebook and the course's settings.

Each attempt earns between a least and a most, depending on what is in doubt about it. The mark is
the best that is sure. It is held if an attempt could earn more than that.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from graders.course.chapters import Course, chapter_id
from graders.course.settings import unknown_key
from graders.gradebook import queries
from graders.gradebook.records import Attempt, Decision, Member, SheetTime, in_force
from graders.gradebook.store import Gradebook
from graders.handins.names import folded, spelling
from graders.marks.deadlines import read_deadlines
from graders.marks.lateness import Timekeeper, Timing, earned_as_claimed
from graders.marks.records import Flag, Hold, Mark, Working
from graders.marks.register import Register
from graders.marks.students import Student
from graders.marks.written import Marked, WrittenAnswers, written_worth
from graders.scorecard.records import Scorecard


class Supposing(NamedTuple):
    """A roster to use in place of the gradebook's, with the times and decisions that it brings."""

    roster: Sequence[Member]
    times: Sequence[SheetTime] = ()
    decisions: Sequence[Decision] = ()


@dataclass(slots=True)
class _File:
    """All that is known of one student in one chapter. `possible` work is listed under another."""

    attempts: list[Attempt] = field(default_factory=list)
    possible: list[Attempt] = field(default_factory=list)
    history: list[Decision] = field(default_factory=list)


def read_marks(book: Gradebook, course: Course, supposing: Supposing | None = None) -> list[Mark]:
    """One for each student and chapter, in that order.

    Everyone on the roster has a mark in each chapter that anyone has handed in.
    """
    return read_class(book, course, supposing)[1]


def read_class(
    book: Gradebook, course: Course, supposing: Supposing | None = None
) -> tuple[list[Student], list[Mark]]:
    """The students, also those who have no mark yet, and `read_marks`."""
    roster, times, decisions = supposing or Supposing(queries.read_members(book))
    attempts = queries.read_attempts(book, course.settings.weights)
    register = Register(attempts, [*queries.read_decisions(book), *decisions], roster)
    files: dict[Student, dict[str | None, _File]] = {
        s: defaultdict(_File) for s in register.students
    }
    for attempt in attempts:
        ownership = register.owners[attempt.id]
        for student in ownership.students:
            files[student][attempt.chapter].attempts.append(attempt)
        for student in ownership.others if attempt.chapter else ():
            files[student][attempt.chapter].possible.append(attempt)
    for decision, students in register.decided:
        for student in students:
            own = files[student]
            for chapter in [decision.chapter] if decision.chapter else [*own][:1]:
                own[chapter].history.append(decision)
    times = [*queries.read_sheet_times(book), *times]
    marker = _Marker(book, course, attempts, register, times)
    begun = {attempt.chapter for attempt in attempts if attempt.chapter}
    return register.students, [
        marker.mark(student, chapter, own[chapter])
        for student, own in files.items()
        for chapter in sorted({*own, *(begun if student.member else ())}, key=lambda c: c or "~")
    ]


def require_settings(course: Course) -> None:
    """Refuse settings that name a chapter, exercise or question which the course does not have.

    A weight may be for a chapter that has yet to be added to the folder.
    """
    read_deadlines(course)
    written_worth(course)
    chapters = {chapter.id: chapter for chapter in course.chapters()}
    for name in course.settings.weights:
        if chapter := chapters.get(chapter_id(name) or ""):
            known = [exercise.id for exercise in chapter.exercises()]
            if name not in known:
                raise unknown_key("tool.bootcamp.weights", name, known)


class _Marker:
    def __init__(
        self,
        book: Gradebook,
        course: Course,
        attempts: Sequence[Attempt],
        register: Register,
        times: Sequence[SheetTime],
    ) -> None:
        self._owners, self._written = register.owners, WrittenAnswers(book, course)
        self._timekeeper = Timekeeper(book, read_deadlines(course), attempts, times)
        self._totals = {
            chapter: outline.max_score + sum(self._written.worth.get(outline.chapter, {}).values())
            for chapter, outline in {a.chapter: a.outline for a in attempts if a.outline}.items()
        }
        self._ranges: dict[int, tuple[Scorecard, float, float]] = {}

    def mark(self, student: Student, chapter: str | None, file: _File) -> Mark:
        history, deadlines = file.history, self._timekeeper.deadlines
        extension = in_force(history, "extension").get("") if history else None
        override = in_force(history, "override").get("") if history else None
        out_of = self._totals.get(chapter, override.value[1] if override else None)
        workings = self._workings(student, file.attempts, history, extension, out_of)
        possible = (
            self._workings(student, file.possible, (), extension, out_of) if file.possible else []
        )
        live = [one for one in workings if not one.ownership.set_aside]
        sure = max([one.least for one in live if not one.ownership.kind], default=-1)
        waiting = [one for one in (*live, *possible) if one.most > sure]
        holds = _holds(waiting, student) if waiting and not override else ()
        best = (
            live[0]
            if len(live) == 1
            else max(live, key=_merit if not holds else _hope, default=None)
        )
        # An override keeps its share of the total if the weights change.
        fixed = (
            round(override.value[0] * (out_of or 0) / override.value[1], 9) if override else None
        )
        score = fixed if override else None if waiting or not live else sure
        flags = [Flag(hold.kind, f"{hold.reason} To settle it: {hold.command}") for hold in holds]
        if best:
            flags[:0] = _flags(student, best, live, override)
        return Mark(
            *(student, chapter, score, out_of, tuple(workings), best),
            *(deadlines.due.get(chapter or ""), extension, deadlines.extended(chapter, extension)),
            *(fixed, _comment(history, best) if history else "", holds),
            *(tuple(dict.fromkeys(flags)), tuple(history)),
        )

    def _workings(
        self,
        student: Student,
        attempts: Sequence[Attempt],
        history: Sequence[Decision],
        extension: Decision | None,
        out_of: float | None,
    ) -> list[Working]:
        timings = []
        for attempt in attempts:
            ruled = in_force(_about(attempt, history), "sent").get("") if history else None
            timings.append(self._timekeeper.timing(attempt, extension, ruled))
        asked = [*self._written.worth.get(attempts[0].chapter or "", ())] if attempts else []
        if history:
            asked += sorted(
                {d.question for d in history if d.kind in ("points", "comment")} - {"", *asked}
            )
        workings = []
        for attempt, timing in zip(attempts, timings, strict=True):
            answers = []
            if asked:
                pairs = zip(attempts, timings, strict=True)
                no_later = [a for a, t in pairs if t.most.penalty <= timing.least.penalty]
                no_later = [
                    a
                    for a in no_later
                    if not self._owners[a.id].kind and not self._owners[a.id].set_aside
                ]
                answers = [
                    self._written.marked(attempt, q, attempts, no_later, history) for q in asked
                ]
            workings.append(self._working(student, attempt, timing, answers, history, out_of))
        return workings

    def _working(
        self,
        student: Student,
        attempt: Attempt,
        timing: Timing,
        answers: Sequence[Sequence[Marked]],
        history: Sequence[Decision],
        out_of: float | None,
    ) -> Working:
        ownership = self._owners[attempt.id]
        outline = ruled_on(attempt.outline, attempt, history) if history else attempt.outline
        least, most = (
            self._range(outline) if outline else (0, float("inf") if out_of is None else out_of)
        )
        doubts = (
            [] if outline and least == most else list(_result_doubts(attempt, outline, student))
        )
        written = []
        for choices in answers:
            written.append(
                max(choices, key=lambda one: -float("inf") if one.points is None else one.points)
            )
            ranges = [_points_range(one, history) for one in choices]
            low, high = max(low for low, _ in ranges), max(high for _, high in ranges)
            least, most = least + low, most + high
            doubts += [
                Hold(
                    "unmarked",
                    f"It waits for points for {one.question}.",
                    one.attempt,
                    student,
                    one.question,
                )
                for one, (_, top) in zip(choices, ranges, strict=True)
                if one.points is None and top > low
            ]
        if answers and out_of is not None:
            least, most = (min(max(score, 0), out_of) for score in (least, most))
        if timing.least.penalty != timing.most.penalty and most:
            doubts.append(Hold("time", timing.doubt, attempt, student))
        if ownership.kind:
            doubts.insert(0, Hold(ownership.kind, ownership.doubt, attempt, student))
        least = round(least * (1 - timing.most.penalty), 9)
        most = most if most == float("inf") else round(most * (1 - timing.least.penalty), 9)
        if not outline and out_of is None:
            least = -1  # not even a 0 can be given while the chapter's total is unknown
        return Working(
            attempt, ownership, outline, timing, tuple(written), least, most, tuple(doubts)
        )

    def _range(self, outline: Scorecard) -> tuple[float, float]:
        """The least and the most that the rules can give. Attempts share their outlines."""
        if (known := self._ranges.get(id(outline))) is None:
            required = [result for result in outline.results if result.required]
            least = sum(result.score or 0 for result in required)
            most = least + sum(result.max_score for result in required if result.score is None)
            known = self._ranges[id(outline)] = outline, least, most
        return known[1], known[2]


def ruled_on(
    card: Scorecard | None, attempt: Attempt, history: Sequence[Decision]
) -> Scorecard | None:
    """A scorecard in which the instructor's rulings stand in for the results that were in doubt."""
    if not card or not (rulings := in_force(_about(attempt, history), "result")):
        return card
    results = (
        replace(one, doubt="", status="passed" if rulings[one.id].value else "failed")
        if one.doubt and one.id in rulings
        else one
        for one in card.results
    )
    return replace(card, results=tuple(results))


def _about(attempt: Attempt, history: Sequence[Decision]) -> list[Decision]:
    return [d for d in history if d.work == attempt.work and d.sender.key == attempt.sender.key]


def _result_doubts(attempt: Attempt, outline: Scorecard | None, student: Student) -> Iterator[Hold]:
    if not attempt.chapter:
        yield Hold("no_chapter", f"{attempt.origin} is of no known chapter.", attempt, student)
    elif not outline:
        yield Hold("ungraded", "It is not graded yet.", attempt, student)
    for result in outline.results if outline else ():
        if result.required and result.status == "grader_error":
            yield Hold(
                "grader_error", "The grader failed on it. Mend the cause first.", attempt, student
            )
        elif result.required and result.doubt:
            yield Hold("result", f"{result.id}: {result.doubt}", attempt, student, result.id)


def _points_range(answer: Marked, history: Sequence[Decision]) -> tuple[float, float]:
    """The least and the most points that a written answer may get.

    An unmarked one may get up to the question's worth. If the question is worth nothing, the range
    is that of the points given to the student's other texts, and 0.
    """
    if answer.points is not None:
        return answer.points, answer.points
    if answer.worth:
        return 0, answer.worth
    given = {
        d.work: d.value for d in history if (d.kind, d.question) == ("points", answer.question)
    }
    known = [0, *filter(None, given.values())]
    return min(known), max(known)


def _holds(waiting: Sequence[Working], student: Student) -> tuple[Hold, ...]:
    """The holds on these attempts. If an owner is in doubt, only that doubt is listed.

    The attempt's other doubts may not matter once the owner is known.
    """
    holds: dict[object, Hold] = {}
    for one in waiting:
        owners = one.ownership.students
        for hold in one.doubts[:1] if one.ownership.kind else one.doubts:
            if student not in owners:
                reason = f"Work under {owners[0].name} may be theirs. {hold.reason}"
                hold = hold._replace(reason=reason, listed_under=owners[0])
            holds.setdefault((hold.kind, hold.reason, hold.attempt.id), hold)
    return tuple(holds.values())


def _merit(one: Working) -> tuple[object, ...]:
    """The sort key that picks the attempt that counts.

    Between equal scores it prefers a readable one, then the least late, then the one with more
    passes (homework included), then the newest.
    """
    attempt, lateness = one.attempt, one.timing.most
    passes = sum(result.status == "passed" for result in one.outline.results) if one.outline else 0
    sent = lateness.sent or attempt.receipt.submitted_at
    return (
        *(not one.ownership.kind, one.least, not one.doubts, not attempt.cause),
        *(-lateness.penalty, not lateness.late, passes, not attempt.untouched),
        *(sent.timestamp() if sent else 0, attempt.file),
    )


def _hope(one: Working) -> tuple[object, ...]:
    return one.most, *_merit(one)


def _comment(history: Sequence[Decision], best: Working | None) -> str:
    general = in_force(history, "comment").get("")
    answers = sorted((one.question, one.comment) for one in (best.written if best else ()))
    lines = [f"{question}: {comment}" for question, comment in answers if comment]
    return "\n".join([general.value, *lines] if general else lines)


def _flags(
    student: Student, best: Working, live: Sequence[Working], override: Decision | None
) -> Iterator[Flag]:
    """What is worth a look, though it changes no mark."""
    if best.timing.least.late:
        yield Flag("late", str(best.timing.least))
    if best.attempt.untouched:
        yield Flag("untouched", "It is the untouched starter.")
    for one in live:
        attempt = one.attempt
        receipt, sender = attempt.receipt, attempt.sender
        if attempt.cause:
            yield Flag("unreadable", f"{attempt.origin}: {attempt.cause}")
        if receipt.student and not attempt.weak and len(one.ownership.students) == 1:
            is_theirs = folded(receipt.student) in student.handles
            if not is_theirs and not _could_be(sender.name, sender.lms, receipt.student):
                yield Flag("name_mismatch", f"The receipt names {receipt.student}.")
        if receipt.score and attempt.score is not None:
            earned = earned_as_claimed(attempt)
            if receipt.score > earned + 1e-9:
                claim = f"The receipt claims {receipt.score:g}, but the regrade gives {earned:g}."
                yield Flag("overclaimed", claim)
    if override and any(one.attempt.collected.at > override.at for one in live):
        yield Flag("newer_work", "Work has come in since the override, which still holds.")


@lru_cache(maxsize=64)  # a student's chapters come one after another
def _could_be(name: str, lms: str, github: str) -> bool:
    """Whether a GitHub name fits a sender. For an LMS, it must be made of the sender's name."""
    if folded(github) == folded(name) or lms in ("canvas-anonymous", "unnamed"):
        return True
    parts = re.findall("[a-z]+", folded(github))
    return bool(lms and parts) and all(part in spelling(name) for part in parts)
