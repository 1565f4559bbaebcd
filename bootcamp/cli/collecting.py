"""The instructor's commands for getting work graded: here, or on a hosted platform."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bootcamp.errors import InputError

if TYPE_CHECKING:
    from graders.course.chapters import Course
    from graders.gradebook.grading import Grading

commands = typer.Typer()
package = typer.Typer(no_args_is_help=True)
commands.add_typer(package, name="package", help="Write the grader for a hosted platform.")

INTERRUPTED = 130
GRADEBOOK = Path("gradebook.sqlite")
GradebookPath = Annotated[Path, typer.Option(help="The gradebook's file.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Notebooks at once. Default: one a core.")]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Run students' code with all of your own rights.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the notebooks on this Dask cluster.")
]
ChapterName = Annotated[str, typer.Argument(help="The chapter to grade, such as ch09 or 9.")]

_LAYOUTS = "kit, folders, sections, files, student, git, "
_LAYOUTS += "canvas, moodle, blackboard, brightspace or gradescope"
_WAYS_TO_CONFINE = {
    "win32": """\
The shortest way is WSL, the Linux that Windows provides:
  1. In PowerShell, as administrator: wsl --install, and restart. If you have it: wsl --update
  2. Open Ubuntu, install uv there, and copy the class's folder, without .venv, to your home.
  3. Run the same command in that copy.
Or have GitHub run it: uv run bootcamp package actions ../grading""",
    "darwin": """\
The shortest way is to have GitHub run it:
  1. uv run bootcamp package actions ../grading
  2. Put the hand-ins in ../grading/inbox, and push that folder to a private repository.
  3. When the workflow ends, pull gradebook.sqlite.
An Ubuntu 24.04 virtual machine also serves. Docker Desktop may not, for lack of Landlock.""",
}


def instructors_course(gradebook: Path) -> Course:
    """The course, with its settings checked and its gradebook brought up to this release."""
    from graders.course.chapters import find_course
    from graders.marks.final import require_settings
    from graders.marks.upgrade import upgrade

    require_settings(course := find_course())
    if said := upgrade(gradebook, course):
        typer.echo(f"{said}\n", err=True)
    return course


@commands.command()
def collect(
    sources: Annotated[list[str], typer.Argument(help="Folders, notebooks, zips or git URLs.")],
    gradebook: GradebookPath = GRADEBOOK,
    roster: Annotated[Path | None, typer.Option(metavar="CSV", help="Who is in the class.")] = None,
    layout: Annotated[str, typer.Option(help=f"Read the sources as {_LAYOUTS}.")] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show who would get which file.")
    ] = False,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
    scheduler: Scheduler = None,
) -> None:
    """Grade whatever the class handed in, into the gradebook."""
    from graders.handins.layouts import require_layout
    from graders.handins.sources import require_sources

    require_sources(sources)
    require_layout(layout := layout.lower())
    if dry_run:
        return _preview(sources, gradebook, roster, layout)
    with _grading(jobs, confined=not no_sandbox, scheduler=scheduler) as how:
        _collect(sources, gradebook, how, roster, layout)


@commands.command()
def regrade(
    chapter: Annotated[str, typer.Argument(help="A chapter, such as ch09. Default: all.")] = "",
    gradebook: GradebookPath = GRADEBOOK,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change no mark.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Run every notebook again.")] = False,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
    scheduler: Scheduler = None,
) -> None:
    """Grade everything again under corrected rules, and show whose marks change."""
    from bootcamp.text import counted
    from graders.gradebook import store
    from graders.marks import collecting, text

    with _grading(jobs, confined=not no_sandbox, scheduler=scheduler) as how:
        course = instructors_course(gradebook)
        with store.writing(gradebook) as book:
            ran, changes = collecting.regrade(
                book, course, how, chapter=chapter, dry_run=dry_run, force=force
            )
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

    handins = write_demo(find_course().chapter(chapter), students, into)
    gradebook = handins.parent / "demo.sqlite"
    typer.echo(f"A made-up class has handed in to {handins}\n")
    # These notebooks are the course's own, so they need no sandbox, and so no Linux.
    with _grading(jobs, confined=False) as how:
        _collect([str(handins)], gradebook, how)
    typer.echo(f'\nNext, try: uv run bootcamp report --gradebook "{gradebook}"')
    typer.echo(f'and then:  uv run bootcamp export --format csv --gradebook "{gradebook}"')


@package.command()
def gradescope(
    chapter: ChapterName,
    output: Annotated[Path | None, typer.Option(help="Default: gradescope-CHAPTER.zip.")] = None,
    container_mb: Annotated[
        int, typer.Option(min=768, help="The memory that the assignment's settings give.")
    ] = 768,
) -> None:
    """Write an autograder zip to upload to Gradescope."""
    from graders.course.chapters import find_course
    from graders.hosted.packages import write_gradescope

    course = find_course()
    found = course.chapter(chapter)
    output = output or Path(f"gradescope-{found.id}.zip")
    write_gradescope(course, found, output, container_mb)
    weights = course.settings.weights
    points = sum(weights.get(e.id, 1) for e in found.exercises() if e.required)
    typer.echo(f"Upload {output} under Configure Autograder. Its points add up to {points:g}.")


@package.command()
def classroom50(
    chapter: ChapterName,
    output: Annotated[Path | None, typer.Option(help="Default: classroom50-CHAPTER.")] = None,
) -> None:
    """Write an autograder folder for Classroom 50. Its marks are advisory."""
    from graders.course.chapters import find_course
    from graders.hosted.packages import write_classroom50

    course = find_course()
    found = course.chapter(chapter)
    output = output or Path(f"classroom50-{found.id}")
    write_classroom50(course, found, output)
    typer.echo(f"Commit {output} to your classroom50 repository as CLASSROOM/autograders/SLUG.")


@package.command()
def actions(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write or update.")],
) -> None:
    """Write a repository in which GitHub Actions runs `collect`, if you have no Linux."""
    from graders.course.chapters import find_course
    from graders.hosted.packages import write_actions

    write_actions(find_course(), folder)
    typer.echo(
        f"Push {folder} to a private repository that no student can read. Each time you push "
        "hand-ins to its inbox/, GitHub grades them and commits gradebook.sqlite."
    )


def _collect(
    sources: list[str], gradebook: Path, how: Grading, roster: Path | None = None, layout: str = ""
) -> None:
    from graders.gradebook import store
    from graders.marks import collecting, enrolment, text
    from graders.marks.final import read_marks
    from graders.marks.roster import read_roster
    from graders.runner.sandbox.readable import require_hidden

    course = instructors_course(gradebook)
    if how.confined:
        require_hidden([gradebook, *map(Path, sources)])
    file = read_roster(roster) if roster else None
    with store.writing(gradebook, create=True) as book:
        if file:
            left = enrolment.enrol(book, file, with_times=False)
            typer.echo(text.enrolment_text(len(file.members), left) + "\n")
        intakes = collecting.take_in(book, course, sources, layout, file)
        outcome = collecting.grade(book, course, intakes, how)
        marks = read_marks(book, course)
    typer.echo(text.collection_text(outcome, marks))
    if not outcome.is_complete:
        raise InputError("Some work has no row yet: see 'Not placed' above. The rest is saved.")


def _preview(sources: list[str], gradebook: Path, roster: Path | None, layout: str) -> None:
    """Collect without grading, in a transaction that is then undone."""
    from tempfile import TemporaryDirectory

    from graders.gradebook import store
    from graders.marks import collecting, enrolment, text
    from graders.marks.final import read_marks
    from graders.marks.roster import read_roster

    course, file = instructors_course(gradebook), read_roster(roster) if roster else None
    with TemporaryDirectory() as scratch:
        path = gradebook if gradebook.exists() else Path(scratch, gradebook.name)
        with store.writing(path, create=True) as book, book.transaction(keep=False):
            if file:
                enrolment.enrol(book, file, with_times=False)
            outcome = collecting.Outcome(collecting.take_in(book, course, sources, layout, file))
            typer.echo(text.dry_run_text(outcome, read_marks(book, course)))


@contextmanager
def _grading(
    jobs: int | None, *, confined: bool, scheduler: str | None = None
) -> Iterator[Grading]:
    """Grading with a bar on a terminal, and with a line for each tenth in a log."""
    from graders.gradebook.grading import Grading

    if confined and not scheduler and (way := _WAYS_TO_CONFINE.get(sys.platform)):
        raise InputError(
            f"Students' code can be confined only on Linux. {way}\n"
            "If you trust every notebook with all that you can read and change, pass --no-sandbox."
        )
    try:
        with ExitStack() as stack:
            bar = cache(lambda: _bar(stack))  # rich loads only if something has to be run
            show = (lambda done, total: bar()(done, total)) if sys.stderr.isatty() else _line
            yield Grading(jobs, confined, show, scheduler)
    except KeyboardInterrupt:
        typer.echo("Stopped. Nothing is lost: run the same command to go on.", err=True)
        raise typer.Exit(INTERRUPTED) from None


def _bar(stack: ExitStack) -> Callable[[int, int], None]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    progress = stack.enter_context(Progress(*columns, console=console, transient=True))
    task = progress.add_task("Grading", total=None)
    return lambda done, total: progress.update(task, completed=done, total=total)


def _line(done: int, total: int) -> None:
    if done * 10 // total != (done - 1) * 10 // total:
        typer.echo(f"Graded {done:,} of {total:,}", err=True)
