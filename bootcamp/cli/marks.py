"""From the gradebook to final marks."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bootcamp.cli.classwork import GRADEBOOK, GradebookPath

commands = typer.Typer()

Reason = Annotated[str, typer.Option(help="Why. It is kept in the history, and is private.")]


class Format(StrEnum):
    json = "json"
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"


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
    from bootcamp.cli.marking import show_roster

    show_roster(gradebook, file, link)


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
    from bootcamp.cli.marking import decide
    from bootcamp.errors import InputError
    from graders.marks.decisions import WAIVED

    if (until is not None) + waive + clear != 1:
        raise InputError("Give one of --until, --waive and --clear.")
    end = WAIVED if waive else until
    decide(gradebook, student, chapter, lambda case: [case.extension(end, reason)])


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
    from bootcamp.cli.marking import Marking, decide, show_history

    marking = Marking(score, clear, comment, question, points, reason)
    if marking == Marking():
        show_history(gradebook, student, chapter)
    else:
        decide(gradebook, student, chapter, marking.decisions)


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
    from bootcamp.cli.exporting import export_marks

    export_marks(form.value, gradebook, output, roster, chapter)
