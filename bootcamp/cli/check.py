"""Checking a notebook."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bootcamp.cli import COULD_NOT_RUN

if TYPE_CHECKING:
    from graders.course.chapters import Chapter
    from graders.scorecard.records import Scorecard

commands = typer.Typer()


@commands.command()
def check(
    chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09 or 9.")],
    notebook: Annotated[Path | None, typer.Option(help="Check this file instead.")] = None,
    seed: Annotated[int, typer.Option(help="Draw other inputs for the rules.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scorecard as JSON.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again on each save.")] = False,
) -> None:
    """Run a chapter's saved notebook and print its scorecard."""
    from graders.course.chapters import find_course, working_course
    from graders.course.working_copy import saved_notebook
    from graders.runner.single import check_notebook

    found = (find_course() if notebook else working_course()).chapter(chapter)
    path = notebook or saved_notebook(found)
    if watch:
        return _watch(found, path, seed, as_json)
    scorecard = check_notebook(found, path, seed)
    _print(scorecard, as_json)
    raise typer.Exit(COULD_NOT_RUN if scorecard.grader_failed else 0 if scorecard.passed else 1)


def _watch(chapter: "Chapter", path: Path, seed: int, as_json: bool) -> None:
    from graders.runner.single import on_each_save

    with suppress(KeyboardInterrupt):
        for outcome in on_each_save(chapter, path, seed):
            if isinstance(outcome, Exception):
                typer.echo(outcome, err=True)
            else:
                _print(outcome, as_json)
            typer.echo(f"\n--- {time.strftime('%X')}: waiting for a save; Ctrl-C ends.\n", err=True)


def _print(scorecard: "Scorecard", as_json: bool) -> None:
    typer.echo(json.dumps(scorecard.to_json()) if as_json else scorecard)
