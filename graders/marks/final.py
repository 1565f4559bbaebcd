"""Every student's final marks, worked out afresh from the gradebook and the course's settings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from graders.course.chapters import Course
from graders.gradebook.attempts import Attempt, read_attempts
from graders.gradebook.flags import Flag, flags_of
from graders.gradebook.store import Gradebook
from graders.handins.names import Sender, folded
from graders.marks.counting import Clock, Timed, best
from graders.marks.deadlines import ON_TIME, read_deadlines
from graders.marks.decisions import Decision, in_force, read_decisions
from graders.marks.records import Mark
from graders.marks.roster.kept import kept_roster
from graders.marks.roster.matching import Student, match_students
from graders.marks.roster.members import Member
from graders.marks.sightings import Sightings
from graders.marks.worth import written_worth


@dataclass(slots=True)
class _File:
    """All that the gradebook holds on one student in one chapter."""

    attempts: list[Attempt] = field(default_factory=list)
    history: list[Decision] = field(default_factory=list)


def read_marks(
    book: Gradebook, course: Course, roster: Sequence[Member] | None = None
) -> list[Mark]:
    """One for each student and chapter, in that order. `roster` stands in for the kept one.

    Everyone on the roster has a mark in each chapter that anyone has handed in.
    """
    return read_class(book, course, roster)[1]


def read_class(
    book: Gradebook, course: Course, roster: Sequence[Member] | None = None
) -> tuple[list[Student], list[Mark]]:
    """The students, also those who have no mark yet, and `read_marks`."""
    attempts, history = read_attempts(book, course.settings.weights), read_decisions(book)
    students = match_students(
        _chapters(attempts, history), kept_roster(book) if roster is None else roster
    )
    students.sort(key=lambda student: folded(student.name))
    files, marker = _files(students, attempts, history), _Marker(book, course, attempts)
    begun = {attempt.chapter for attempt in attempts if attempt.chapter}
    return students, [
        marker.mark(student, chapter, files[student][chapter])
        for student in students
        for chapter in sorted({*files[student], *(begun if student.member else ())}, key=_order)
    ]


def require_settings(course: Course) -> None:
    """Catch a mistake in the settings before a long run, not after it."""
    read_deadlines(course)
    written_worth(course)


def _order(chapter: str | None) -> str:
    return chapter or "~"


def _chapters(attempts: Sequence[Attempt], history: Sequence[Decision]) -> dict[Sender, set[str]]:
    chapters: dict[Sender, set[str]] = defaultdict(set)
    for attempt in attempts:
        chapters[attempt.sender].update([attempt.chapter] if attempt.chapter else [])
    return chapters | {d.sender: set() for d in history if d.sender not in chapters}


def _files(
    students: Sequence[Student], attempts: Sequence[Attempt], history: Sequence[Decision]
) -> dict[Student, dict[str | None, _File]]:
    files: dict[Student, dict[str | None, _File]] = {s: defaultdict(_File) for s in students}
    owners = {sender: files[student] for student in students for sender in student.senders}
    for attempt in attempts:
        owners[attempt.sender][attempt.chapter].attempts.append(attempt)
    for decision in history:
        owners[decision.sender][decision.chapter].history.append(decision)
    return files


class _Marker:
    def __init__(self, book: Gradebook, course: Course, attempts: Sequence[Attempt]) -> None:
        self._clock = Clock(read_deadlines(course), Sightings(book))
        self._worth = written_worth(course)
        self._outlines = {a.chapter: a.outline for a in attempts if a.outline}

    def mark(self, student: Student, chapter: str | None, file: _File) -> Mark:
        extension = in_force(file.history, "extension").get("")
        override = in_force(file.history, "override").get("")
        timed = [self._clock.timed(attempt, extension) for attempt in file.attempts]
        counted = best(timed) if timed else None
        points = {q: given.value for q, given in in_force(file.history, "points").items()}
        unmarked = [q for q in self._worth.get(chapter or "", ()) if q not in points]
        out_of = self._out_of(chapter, override)
        # An override keeps its share of the total if the weights change.
        fixed = (
            round(override.value[0] * (out_of or 0) / override.value[1], 9) if override else None
        )
        earned = None if unmarked else _earned(counted, sum(points.values()), out_of)
        flags = self._flags(student, file, counted, extension, override, unmarked)
        return Mark(
            *(student, chapter, earned if fixed is None else fixed, out_of, tuple(file.attempts)),
            counted=counted.attempt if counted else None,
            lateness=counted.lateness if counted else ON_TIME,
            written_points=sum(points.values()),
            override=fixed,
            comment=_comment(file.history),
            flags=tuple(filter(None, flags)),
            history=tuple(file.history),
        )

    def _out_of(self, chapter: str | None, override: Decision | None) -> float | None:
        if outline := self._outlines.get(chapter):
            return outline.max_score + sum(self._worth.get(outline.chapter, {}).values())
        return override.value[1] if override else None

    def _flags(
        self,
        student: Student,
        file: _File,
        counted: Timed | None,
        extension: Decision | None,
        override: Decision | None,
        unmarked: Sequence[str],
    ) -> Iterator[Flag | None]:
        yield student.doubt
        if not counted:
            return
        if counted.lateness.late:
            yield Flag("late", str(counted.lateness))
        yield self._clock.doubt(counted, extension)
        yield from flags_of(file.attempts, counted.attempt, student.handles)
        if override and self._clock.sightings.first(file.attempts[-1]).at > override.at:
            yield Flag("newer_work", "Work has come in since the override, which still holds.")
        if unmarked and not override:
            yield Flag("unmarked", f"The mark waits for points for {', '.join(unmarked)}.")


def _earned(counted: Timed | None, points: float, out_of: float | None) -> float | None:
    if not counted or (score := counted.attempt.score) is None:
        return None
    if points:
        score = min(max(score + points, 0), out_of or 0)
    return counted.after_penalty(score)


def _comment(history: Sequence[Decision]) -> str:
    comments = sorted(in_force(history, "comment").items())
    return "\n".join(f"{about}: {said.value}" if about else said.value for about, said in comments)
