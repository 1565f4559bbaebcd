"""`bootcamp report`: the class report, and the pages for each student."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bootcamp.cli.collecting import GRADEBOOK, GradebookPath, instructors_course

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
    import gc

    from graders.reports.class_page import write_reports
    from graders.reports.roll import read_roll
    from graders.reports.student_pages import TO_SEND, write_student_pages

    gc.disable()  # the marks live to the end, so looking for garbage among them only takes time
    roll = read_roll(gradebook, instructors_course(gradebook), chapters or [])
    gc.freeze()
    gc.enable()
    folder = output or gradebook.parent / "reports"
    if only is Part.students:
        write_student_pages(roll, folder, private=False)
    else:
        path = write_reports(roll, folder, to_send=only is None)
        typer.echo(f"The class report, for you alone: {path}")
    if only is not Part.the_class:
        typer.echo(f"A page to send to each student: {folder / TO_SEND}")
