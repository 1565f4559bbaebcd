"""A student's commands."""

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
data = typer.Typer(help="Get the public data that the chapters use.", no_args_is_help=True)
commands.add_typer(data, name="data")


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


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def start(
    context: typer.Context,
    chapter: Annotated[str | None, typer.Argument(help="Default: the next unfinished.")] = None,
) -> None:
    """Open a chapter in JupyterLab. Other options, such as --no-browser, go to JupyterLab."""
    from graders.course.chapters import working_course
    from graders.course.lab import open_in_lab
    from graders.course.progress import next_chapter

    options = context.args
    if chapter and chapter.startswith("-"):
        options, chapter = [chapter, *options], None
    course = working_course()
    if not (found := course.chapter(chapter) if chapter else next_chapter(course)):
        typer.echo("Every chapter is done. To open one again: `uv run bootcamp start ch09`.")
        return
    typer.echo(f"Opening {found.id}, {found.title}. Keep this terminal open; Ctrl-C closes it.")
    raise typer.Exit(open_in_lab(found, course, options))


@commands.command()
def progress() -> None:
    """Show where you stand in every chapter, as of its last check."""
    from graders.course.chapters import working_course
    from graders.course.progress import standing

    standings = [standing(chapter) for chapter in working_course().chapters()]
    width = max((len(row.chapter.title) for row in standings), default=0)
    for row in standings:
        typer.echo(f"{row.chapter.id}  {row.chapter.title:<{width}}  {row.summary}")
    typer.echo(f"\n{sum(row.finished for row in standings)} of {len(standings)} chapters done.")


@commands.command()
def doctor() -> None:
    """Find what is wrong with this set-up, and say how to mend it."""
    from graders.course.chapters import working_course
    from graders.course.health import ailments, notebook_ailments
    from graders.runner.proof import prove_runner

    course = working_course()
    found = [*ailments(course, course.chapters()), *notebook_ailments(course.chapters())]
    for ailment in found:
        typer.echo(f"{ailment.problem}\n  {ailment.fix}")
    prove_runner()
    if found:
        raise typer.Exit(1)
    typer.echo("All is well: Python, the widgets, the kit, the notebooks and the grader's kernel.")


@commands.command()
def reset(chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09 or 9.")]) -> None:
    """Restore a chapter's starter notebook, keeping a backup of yours."""
    from graders.course import working_copy
    from graders.course.chapters import working_course

    found = working_course().chapter(chapter)
    if backup := working_copy.reset(found):
        typer.echo(f"Your notebook is kept as {backup}")
    typer.echo(f"{found.id} is a fresh starter. If it is open: File > Reload Notebook from Disk.")


@commands.command()
def submit(
    chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09 or 9.")],
    github: Annotated[str, typer.Option(metavar="NAME", help="Your GitHub user name.")],
    notebook: Annotated[Path | None, typer.Option(help="Hand in this file instead.")] = None,
    into: Annotated[Path | None, typer.Option(help="Write here, not to submissions/.")] = None,
    not_secret: Annotated[
        bool, typer.Option("--not-secret", help="What looks like a credential is not one.")
    ] = False,
) -> None:
    """Check your saved notebook and write the one file to hand in."""
    from graders.course.chapters import find_course, working_course
    from graders.course.notebooks import read_notebook_bytes
    from graders.course.working_copy import saved_notebook
    from graders.handins.submit import hand_in
    from graders.runner.single import check_notebook

    course = find_course() if notebook else working_course()
    found = course.chapter(chapter)
    path = notebook or saved_notebook(found)
    hand_in(
        *(course, found, read_notebook_bytes(path, found.settings.limits), github),
        check=lambda: check_notebook(found, path),
        saved_as=path,
        into=into,
        not_secret=not_secret,
        say=lambda said: typer.echo(said if isinstance(said, str) else f"{said}\n"),
    )


@data.command()
def fetch(
    name: Annotated[
        str, typer.Argument(help="agentrx, tau-bench, llmbar, tempo-trace or oil-prices.")
    ],
) -> None:
    """Download a data set and verify it.

    BOOTCAMP_DATA_DIR chooses the folder, and BOOTCAMP_DATA_URL a mirror.
    """
    from bootcamp import datasets

    typer.echo(f"{name} is in {datasets.fetch(name)}")
    typer.echo(datasets.dataset(name).attribution)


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
