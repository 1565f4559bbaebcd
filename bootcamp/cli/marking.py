"""The instructor's commands for marks: the roster, what is held, decisions and exports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bootcamp.cli.collecting import GRADEBOOK, GradebookPath, instructors_course
from bootcamp.errors import InputError

if TYPE_CHECKING:
    from graders.gradebook.records import Decision
    from graders.marks.decisions import StudentChapter

commands = typer.Typer()

Reason = Annotated[str, typer.Option(help="Why. It is kept in the history, and is private.")]


class Format(StrEnum):
    json = "json"
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    brightspace = "brightspace"


@commands.command()
def roster(
    file: Annotated[Path | None, typer.Argument(help="A CSV file that lists the class.")] = None,
    link: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="SENDER STUDENT", help="Say whose some work is."),
    ] = None,
    gradebook: GradebookPath = GRADEBOOK,
) -> None:
    """Set who is in the class, and list who is missing, unknown or ambiguous."""
    from graders.gradebook import queries, store
    from graders.marks import enrolment, text
    from graders.marks import held as holds
    from graders.marks.final import read_class, read_marks
    from graders.marks.roster import read_roster

    course, left = instructors_course(gradebook), []
    if file:
        read = read_roster(file)
        with store.writing(gradebook, create=True) as book:
            left = enrolment.enrol(book, read)
    if link:
        with store.writing(gradebook) as book:
            students, marks = read_class(book, course)
            queries.add_decisions(book, holds.link(marks, students, *link))
    with store.reading(gradebook) as book:
        marks, count = read_marks(book, course), len(queries.read_members(book))
    sections = [text.roster_text(marks), text.held_summary(marks), text.enrolment_text(count, left)]
    typer.echo("\n\n".join(filter(None, sections)))


@commands.command()
def held(
    chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09. Default: all.")] = "",
    gradebook: GradebookPath = GRADEBOOK,
) -> None:
    """List every mark that waits for you, with the command that settles it."""
    from graders.gradebook import store
    from graders.marks import text
    from graders.marks.final import read_marks

    course = instructors_course(gradebook)
    only = chapter and course.chapter(chapter).id
    with store.reading(gradebook) as book:
        said = text.held_text([m for m in read_marks(book, course) if only in ("", m.chapter)])
    typer.echo(
        said if gradebook == GRADEBOOK else f'{said}\n\nAdd to each: --gradebook "{gradebook}"'
    )


@commands.command()
def settle(
    students: Annotated[
        list[str] | None, typer.Argument(help="Names, as `held` shows them.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Everyone who waits for this.")] = False,
    chapter: Annotated[str, typer.Option(help="Only this chapter.")] = "",
    on_time: Annotated[bool, typer.Option("--on-time", help="The work was on time.")] = False,
    sent: Annotated[str, typer.Option(metavar="TIME", help="The work came at this time.")] = "",
    passed: Annotated[
        bool | None, typer.Option("--passed/--failed", help="For a result in doubt.")
    ] = None,
    exercise: Annotated[str, typer.Option(help="Only this exercise's result.")] = "",
    owner: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Whose it is. Repeat it for a group."),
    ] = None,
    as_named: Annotated[
        bool, typer.Option("--as-named", help="Keep the name it came under.")
    ] = False,
    by_receipt: Annotated[
        bool, typer.Option("--by-receipt", help="Take the receipt's name.")
    ] = False,
    nobody: Annotated[bool, typer.Option("--nobody", help="It counts for nobody.")] = False,
    reason: Reason = "",
    gradebook: GradebookPath = GRADEBOOK,
) -> None:
    """Settle held marks: when the work came, whose it is, or a result in doubt."""
    from graders.gradebook import queries, store
    from graders.marks import held as holds
    from graders.marks import text
    from graders.marks.collecting import changes
    from graders.marks.deadlines import moment, read_deadlines
    from graders.marks.final import read_class, read_marks
    from graders.marks.students import find_student

    if (
        sum(map(bool, [on_time, sent, passed is not None, owner, as_named, by_receipt, nobody]))
        != 1
    ):
        raise InputError(
            "Give one of --on-time, --sent, --passed, --failed, --owner, "
            "--as-named, --by-receipt and --nobody."
        )
    if bool(students) == everyone or (everyone and owner):
        raise InputError("Name the students" + ("." if owner else ", or else give --all."))
    course = instructors_course(gradebook)
    only = chapter and course.chapter(chapter).id
    with store.writing(gradebook) as book:
        people, before = read_class(book, course)
        named = {find_student(people, name) for name in students or ()}
        marks = [
            m
            for m in before
            if (m.person in named if named else m.holds) and only in ("", m.chapter)
        ]
        if on_time or sent:
            when = moment(sent, read_deadlines(course).zone) if sent else None
            made = holds.settle_time(marks, when, reason, again=bool(named))
        elif passed is not None:
            made = holds.settle_result(marks, passed, exercise, reason, again=bool(named))
        elif as_named or by_receipt:
            made = (holds.settle_as_named if as_named else holds.settle_by_receipt)(marks, reason)
        else:
            owners = [find_student(people, name) for name in owner or ()]
            made = holds.settle_owner(marks, owners, reason, for_good=not only, again=bool(named))
        queries.add_decisions(book, holds.require_any(made))
        after = read_marks(book, course)
    typer.echo(text.changes_text(changes(before, after, with_new=True)))
    typer.echo(f"\n{text.held_summary(after) or 'Nothing else waits for you.'}")


@commands.command()
def extend(
    student: Annotated[str, typer.Argument(help="A name, id, address or GitHub name.")],
    chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09.")],
    until: Annotated[str | None, typer.Option(help='A time, as "2027-03-26 17:00".')] = None,
    waive: Annotated[bool, typer.Option("--waive", help="However late it is.")] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Withdraw the extension.")] = False,
    reason: Reason = "",
    gradebook: GradebookPath = GRADEBOOK,
) -> None:
    """Give one student longer."""
    from graders.gradebook.records import WAIVED

    if (until is not None) + waive + clear != 1:
        raise InputError("Give one of --until, --waive and --clear.")
    end = WAIVED if waive else until
    _decide(gradebook, student, chapter, lambda about: [about.extension(end, reason)])


@commands.command()
def mark(
    student: Annotated[str, typer.Argument(help="A name, id, address or GitHub name.")] = "",
    chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09.")] = "",
    score: Annotated[str | None, typer.Option(help="Override the final mark.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Withdraw the override.")] = False,
    comment: Annotated[str | None, typer.Option(help='For the student. "" withdraws it.')] = None,
    question: Annotated[str, typer.Option(help="A written answer, such as exit-ticket.")] = "",
    points: Annotated[str | None, typer.Option(help="For the --question, + or -.")] = None,
    reason: Reason = "",
    gradebook: GradebookPath = GRADEBOOK,
) -> None:
    """Override a mark or comment on it. With no options, show the history."""

    def decisions(about: StudentChapter) -> Iterator[Decision]:
        if score is not None or clear:
            yield about.override(score or "", reason)
        if points is not None:
            yield about.points(points, question, reason)
        if comment is not None:
            yield about.comment(comment, question, reason)

    if score is not None and (clear or question):
        raise InputError("--score sets the whole mark. It takes no --clear or --question.")
    if clear and question:
        raise InputError('To withdraw a question\'s points, give --points "".')
    if (score, comment, points) == (None, None, None) and not (clear or question or reason):
        _show_history(gradebook, student, chapter)
    else:
        _decide(gradebook, student, chapter, decisions)


@commands.command()
def export(
    form: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.csv,
    gradebook: GradebookPath = GRADEBOOK,
    output: Annotated[Path | None, typer.Option(help="Write this file instead.")] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The class; for an LMS, the file to fill in.")
    ] = None,
    chapter: Annotated[str, typer.Option(help="Only this chapter.")] = "",
) -> None:
    """Print the final marks, or fill them into the file that you downloaded from your LMS."""
    import codecs
    import gc

    from bootcamp.text import printable
    from graders.gradebook import store
    from graders.marks import export as tables
    from graders.marks.enrolment import roster_path, supposing
    from graders.marks.final import read_marks
    from graders.marks.roster import read_roster

    gc.disable()  # every record lives to the end, so looking for garbage only takes time
    course, notes = instructors_course(gradebook), list[str]()
    only = course.chapter(chapter).id if chapter else None
    with store.reading(gradebook) as book:
        if output and output.resolve() in (roster and roster.resolve(), roster_path(book)):
            raise InputError(f"{output} is the roster. Give --output another name.")
        if form in (Format.csv, Format.json):
            marks = read_marks(
                book, course, supposing(book, read_roster(roster)) if roster else None
            )
            marks = [one for one in marks if only in (None, one.chapter)]
            content = (
                tables.to_csv(marks) if form is Format.csv else tables.to_json(book, marks)
            ).encode()
        else:
            from graders.marks.uploads import fill_in

            content, notes = fill_in(book, course, form.value, roster, only)
    if not output:
        typer.echo(content, nl=False)
    else:
        # Without the byte order mark, Excel garbles the accents in a CSV file.
        tables.write_export(output, (codecs.BOM_UTF8 if form is Format.csv else b"") + content)
    if notes:
        typer.echo("\n".join(map(printable, notes)), err=True)


def _decide(
    gradebook: Path, student: str, chapter: str, ask: Callable[[StudentChapter], Iterable[Decision]]
) -> None:
    from graders.gradebook import queries, store
    from graders.marks.decisions import StudentChapter

    if not chapter:
        raise InputError("Name the student and the chapter, as in: uv run bootcamp mark ada ch09")
    course = instructors_course(gradebook)
    with store.writing(gradebook) as book:
        about = StudentChapter.find(book, course, student, chapter)
        if not (decisions := list(ask(about))):
            raise InputError("Give --score, --clear, --comment or --points.")
        queries.add_decisions(book, decisions)
    _show_history(gradebook, about.student.name, chapter)


def _show_history(gradebook: Path, student: str, chapter: str) -> None:
    from graders.gradebook import store
    from graders.marks import text
    from graders.marks.deadlines import read_deadlines
    from graders.marks.final import read_class
    from graders.marks.students import find_student

    course = instructors_course(gradebook)
    zone = read_deadlines(course).zone
    with store.reading(gradebook) as book:
        students, marks = read_class(book, course)
    if student:
        person, only = find_student(students, student), chapter and course.chapter(chapter).id
        marks = [one for one in marks if one.person is person and only in ("", one.chapter)]
        typer.echo("".join(f"{text.mark_text(one, zone)}\n\n" for one in marks), nl=False)
    typer.echo(text.history_text(marks, zone))
