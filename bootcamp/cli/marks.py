"""From the gradebook to final marks."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bootcamp.cli.classwork import GRADEBOOK, GradebookPath

commands = typer.Typer()


class Format(StrEnum):
    json = "json"
    csv = "csv"


@commands.command()
def export(
    form: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.csv,
    gradebook: GradebookPath = GRADEBOOK,
    output: Annotated[Path | None, typer.Option(help="Write this file instead.")] = None,
) -> None:
    """Print the marks, with a row for each student and chapter."""
    from graders.course.chapters import find_course
    from graders.gradebook import export, store
    from graders.gradebook.standings import read_standings

    with store.reading(gradebook) as book:
        standings = read_standings(book, find_course().settings.weights)
        text = export.to_json(book, standings) if form is Format.json else export.to_csv(standings)
    if output:
        # Without the byte order mark, Excel garbles the accents in a CSV file.
        export.write_export(output, text.encode("utf-8" if form is Format.json else "utf-8-sig"))
    else:
        typer.echo(text.encode(), nl=False)
