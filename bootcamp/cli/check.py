"""Checking a notebook."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bootcamp.cli import COULD_NOT_RUN

commands = typer.Typer()


@commands.command()
def check(
    chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09 or 9.")],
    notebook: Annotated[Path | None, typer.Option(help="Check this file instead.")] = None,
    seed: Annotated[int, typer.Option(help="Draw other inputs for the rules.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scorecard as JSON.")] = False,
) -> None:
    """Run a chapter's saved notebook and print its scorecard."""
    from graders.course.chapters import find_chapter
    from graders.runner.single import check_notebook

    found = find_chapter(chapter)
    scorecard = check_notebook(found, notebook or found.notebook, seed)
    typer.echo(json.dumps(scorecard.to_json()) if as_json else scorecard)
    raise typer.Exit(COULD_NOT_RUN if scorecard.grader_failed else 0 if scorecard.passed else 1)
