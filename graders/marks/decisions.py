"""Turning what the instructor says about one student's chapter into decisions, or refusing it."""

from __future__ import annotations

from dataclasses import dataclass

from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course
from graders.gradebook.records import WAIVED, Attempt, Decision, Kind
from graders.gradebook.store import Gradebook
from graders.marks.deadlines import moment, read_deadlines
from graders.marks.final import read_class
from graders.marks.records import Mark
from graders.marks.students import Student, find_student
from graders.marks.written import questions, written_worth


@dataclass(frozen=True, slots=True)
class StudentChapter:
    """One student's chapter. It has no `mark` while nobody has handed the chapter in.

    Each method returns a decision for `queries.add_decisions`, or raises `InputError`.
    """

    course: Course
    chapter: Chapter
    student: Student
    mark: Mark | None

    @classmethod
    def find(cls, book: Gradebook, course: Course, student: str, chapter: str) -> StudentChapter:
        students, marks = read_class(book, course)
        person, found = find_student(students, student), course.chapter(chapter)
        mark = next((m for m in marks if m.person is person and m.chapter == found.id), None)
        return cls(course, found, person, mark)

    def override(self, score: str, reason: str) -> Decision:
        """The final mark, whatever the rules and the penalty give. An empty score withdraws it."""
        value = [_number(score, 0, self._out_of), self._out_of] if score.strip() else None
        if not self._out_of:
            raise InputError(f"{self.chapter.id} is worth nothing, so it has no mark to override.")
        if not reason.strip():
            raise InputError("An override needs a --reason. The student does not see it.")
        return self._decision("override", value, reason)

    def comment(
        self, text: str, question: str = "", reason: str = "", attempt: Attempt | None = None
    ) -> Decision:
        """For the student to read: on the chapter, or on the answer to a question in `attempt`."""
        return self._decision("comment", text.strip() or None, reason, question, attempt)

    def points(
        self, points: str, question: str, reason: str = "", attempt: Attempt | None = None
    ) -> Decision:
        """Added to the score, or taken off it, for the text in `attempt` or the one that waits."""
        most = self._worth.get(self._question(question), self._out_of)
        value = _number(points, -self._out_of, most) if points.strip() else None
        return self._decision("points", value, reason, question, attempt)

    def extension(self, until: str | None, reason: str) -> Decision:
        """Until a time, or `WAIVED` for ever. None withdraws it."""
        if until not in (None, WAIVED):
            deadlines = read_deadlines(self.course)
            end, due = moment(until, deadlines.zone), deadlines.due.get(self.chapter.id)
            if due and end <= due:
                raise InputError(f"{until} is not after the deadline, {due:%Y-%m-%d %H:%M %Z}.")
            until = end.isoformat()
        return self._decision("extension", until, reason)

    def _decision(
        self,
        kind: Kind,
        value: object,
        reason: str,
        question: str = "",
        attempt: Attempt | None = None,
    ) -> Decision:
        sender, work = self.student.as_sender, ""
        if question := question and self._question(question):
            attempt = attempt or (self.mark.attempt_to_mark(question) if self.mark else None)
            if not attempt:
                raise InputError(f"{self.student.name} has not handed in {self.chapter.id}.")
            sender, work = attempt.sender, attempt.work
        return Decision(sender, self.chapter.id, kind, value, question, reason.strip(), work=work)

    def _question(self, typed: str) -> str:
        known = questions(self.chapter)
        for name in (typed.lower(), f"{self.chapter.id}-{typed.lower()}"):
            if name in known:
                return name
        raise InputError(f"Give --question one of: {', '.join(known) or 'none in this chapter'}.")

    @property
    def _worth(self) -> dict[str, float]:
        return written_worth(self.course).get(self.chapter.id, {})

    @property
    def _out_of(self) -> float:
        if self.mark and self.mark.max_score is not None:
            return self.mark.max_score
        weights = self.course.settings.weights
        required = [weights.get(e.id, 1) for e in self.chapter.exercises() if e.required]
        return sum(required) + sum(self._worth.values())


def _number(typed: str, least: float, most: float) -> float:
    try:
        if least <= (number := float(typed.replace(",", "."))) <= most:
            return number
    except ValueError:
        pass
    raise InputError(f"{typed!r} is not a number from {least:g} to {most:g}.")
