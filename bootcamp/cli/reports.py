"""Feedback for each student, and the class's error analysis."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bootcamp.cli.classwork import GRADEBOOK, GradebookPath

commands = typer.Typer()


class Part(StrEnum):
    the_class = "class"
    students = "students"


@commands.command()
def report(
    chapters: Annotated[
        list[str] | None, typer.Argument(help="Chapters, such as ch09. Default: all.")
    ] = None,
    gradebook: GradebookPath = GRADEBOOK,
    output: Annotated[
        Path | None, typer.Option(help="A folder. Default: reports/ beside the gradebook.")
    ] = None,
    only: Annotated[Part | None, typer.Option(help="Write just this part.")] = None,
) -> None:
    """Write the class report, and a page of feedback for each student, as HTML."""
    from graders.course.chapters import find_course
    from graders.course.weights import require_known_weights
    from graders.reports.class_page import write_class_page
    from graders.reports.roll import read_roll
    from graders.reports.student_pages import write_student_pages

    course = find_course()
    require_known_weights(course)
    roll = read_roll(gradebook, course, chapters or [])
    folder = output or gradebook.parent / "reports"
    if only is not Part.students:
        typer.echo(f"The class report, for you alone: {write_class_page(roll, folder)}")
    if only is not Part.the_class:
        typer.echo(f"A page to send to each student: {write_student_pages(roll, folder)}")
