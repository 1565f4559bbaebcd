"""Handing in and collecting."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from graders.course.chapters import Course

commands = typer.Typer()

GRADEBOOK = Path("gradebook.sqlite")
GradebookPath = Annotated[Path, typer.Option(help="The gradebook's file.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Notebooks at once. Default: one a core.")]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Run students' code with all of your own rights.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the notebooks on this Dask cluster.")
]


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
    from bootcamp.cli.submitting import hand_in

    hand_in(chapter, github, notebook, into, not_secret)


@commands.command()
def collect(
    sources: Annotated[list[str], typer.Argument(help="Folders, notebooks, zips or git URLs.")],
    gradebook: GradebookPath = GRADEBOOK,
    roster: Annotated[Path | None, typer.Option(metavar="CSV", help="Who is in the class.")] = None,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
    scheduler: Scheduler = None,
) -> None:
    """Grade whatever the class handed in, into the gradebook."""
    from graders.course.chapters import find_course
    from graders.handins.sources import require_sources

    require_sources(sources)
    course, confined = find_course(), not no_sandbox
    _collect(
        course, sources, gradebook, jobs, confined=confined, scheduler=scheduler, roster=roster
    )


@commands.command()
def regrade(
    chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09. Default: all.")] = "",
    gradebook: GradebookPath = GRADEBOOK,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change no mark.")] = False,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
    scheduler: Scheduler = None,
) -> None:
    """Grade everything again under corrected rules, and show whose marks change."""
    from bootcamp.cli.progress_bar import grading
    from bootcamp.text import counted
    from graders.course.chapters import find_course
    from graders.gradebook import store, text
    from graders.gradebook.regrade import regrade

    with (
        store.writing(gradebook) as book,
        grading(jobs, confined=not no_sandbox, scheduler=scheduler) as how,
    ):
        ran, changes = regrade(book, find_course(), how, chapter=chapter, dry_run=dry_run)
    typer.echo(f"Ran {counted(ran, 'notebook')}.")
    typer.echo(text.changes_text(changes, "would change" if dry_run else "changed"))


@commands.command()
def demo(
    chapter: Annotated[str, typer.Argument(help="The chapter that the class hands in.")] = "ch09",
    students: Annotated[int, typer.Option(min=1, help="How many, besides the mishaps.")] = 12,
    into: Annotated[Path | None, typer.Option(help="A new folder. Default: temporary.")] = None,
    jobs: Jobs = None,
) -> None:
    """Make up a class, mishaps included, and collect it into a gradebook of its own."""
    from graders.course.chapters import find_course
    from graders.gradebook.demo import write_demo

    course = find_course()
    handins = write_demo(course.chapter(chapter), students, into)
    gradebook = handins.parent / "demo.sqlite"
    typer.echo(f"A made-up class has handed in to {handins}\n")
    # These notebooks are the course's own, so they need no sandbox, and so no Linux.
    _collect(course, [str(handins)], gradebook, jobs, confined=False)
    typer.echo(f'\nNext, try: uv run bootcamp report --gradebook "{gradebook}"')
    typer.echo(f'and then:  uv run bootcamp export --format csv --gradebook "{gradebook}"')


def _collect(
    course: Course,
    sources: list[str],
    gradebook: Path,
    jobs: int | None,
    *,
    confined: bool,
    scheduler: str | None = None,
    roster: Path | None = None,
) -> None:
    from bootcamp.cli.progress_bar import grading
    from bootcamp.errors import InputError
    from graders.course.weights import require_known_weights
    from graders.gradebook import store, text
    from graders.gradebook.collect import collect
    from graders.marks.final import read_marks, require_settings
    from graders.marks.roster.files import read_roster
    from graders.marks.roster.kept import enrol
    from graders.marks.text import enrolment_text
    from graders.runner.sandbox.readable import require_hidden

    require_settings(course)
    require_known_weights(course)
    if confined:
        require_hidden([gradebook, *map(Path, sources)])
    class_list = read_roster(roster) if roster else None
    with (
        store.writing(gradebook, create=True) as book,
        grading(jobs, confined=confined, scheduler=scheduler) as how,
    ):
        if class_list:
            typer.echo(enrolment_text(len(class_list.members), enrol(book, class_list)) + "\n")
        outcome = collect(book, course, sources, how)
        marks = read_marks(book, course)
    typer.echo(text.collection_text(outcome, marks))
    if not outcome.is_complete:
        raise InputError("Some work has no row yet: see 'Not placed' above. The rest is saved.")
