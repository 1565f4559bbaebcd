"""The steps of `bootcamp mark`, `extend` and `roster`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import typer

from bootcamp.errors import InputError
from graders.course.chapters import find_course
from graders.gradebook import store
from graders.marks import text
from graders.marks.cases import Case
from graders.marks.deadlines import read_deadlines
from graders.marks.decisions import Decision, add_decisions
from graders.marks.final import read_class, read_marks
from graders.marks.roster.files import read_roster
from graders.marks.roster.kept import enrol, keep_roster, kept_roster
from graders.marks.roster.lookup import find_student, linked


@dataclass(frozen=True, slots=True)
class Marking:
    """The options of `bootcamp mark`."""

    score: str | None = None
    clear: bool = False
    comment: str | None = None
    question: str = ""
    points: str | None = None
    reason: str = ""

    def decisions(self, case: Case) -> Iterator[Decision]:
        if self.score is not None and (self.clear or self.question):
            raise InputError("--score sets the whole mark. It takes no --clear or --question.")
        if self.clear and self.question:
            raise InputError('To withdraw a question\'s points, give --points "".')
        if self.score is not None or self.clear:
            yield case.override(self.score or "", self.reason)
        if self.points is not None:
            yield case.points(self.points, self.question, self.reason)
        if self.comment is not None:
            yield case.comment(self.comment, self.question, self.reason)


def decide(
    gradebook: Path, student: str, chapter: str, ask: Callable[[Case], Iterable[Decision]]
) -> None:
    if not chapter:
        raise InputError("Name the student and the chapter, as in `bootcamp mark ada ch09`.")
    with store.writing(gradebook) as book:
        case = Case.find(book, find_course(), student, chapter)
        if not (decisions := list(ask(case))):
            raise InputError("Give --score, --clear, --comment or --points.")
        add_decisions(book, decisions)
    show_history(gradebook, case.student.name, chapter)


def show_history(gradebook: Path, student: str, chapter: str) -> None:
    course = find_course()
    with store.reading(gradebook) as book:
        students, marks = read_class(book, course)
    if student:
        person, only = find_student(students, student), chapter and course.chapter(chapter).id
        marks = [mark for mark in marks if mark.person is person and only in ("", mark.chapter)]
        typer.echo("".join(f"{text.mark_text(mark)}\n\n" for mark in marks), nl=False)
    typer.echo(text.history_text(marks, read_deadlines(course).zone))


def show_roster(gradebook: Path, file: Path | None, link: tuple[str, str] | None) -> None:
    course, left = find_course(), []
    if file:
        roster = read_roster(file)
        with store.writing(gradebook, create=True) as book:
            left = enrol(book, roster)
    if link:
        with store.writing(gradebook) as book:
            keep_roster(book, linked(read_class(book, course)[0], *link))
    with store.reading(gradebook) as book:
        lists = text.roster_text(read_marks(book, course))
        summary = text.enrolment_text(len(kept_roster(book)), left)
    typer.echo(f"{lists}\n\n{summary}".lstrip())
