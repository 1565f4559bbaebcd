"""Making course folders and chapters."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from graders.course.chapters import Chapter

commands = typer.Typer()

OneOrAll = Annotated[str | None, typer.Argument(help="A chapter, such as ch09. Default: all.")]


@commands.command(context_settings={"allow_extra_args": True})
def init(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write or update.")],
    chapters: Annotated[
        list[str] | None, typer.Option(help="Which to add, as in: ch09 ch10. Default: all.")
    ] = None,
) -> None:
    """Write the folder that a class works in, or bring it up to date, keeping every answer."""
    from graders.classroom.init import init_course
    from graders.course.chapters import find_course

    names = " ".join([*(chapters or []), *context.args]).replace(",", " ").split()
    for outcome in init_course(folder, names, find_course()):
        typer.echo(outcome)
    if folder.resolve() == Path.cwd().resolve():
        typer.echo("\nTo go on, close JupyterLab if it is open, and run `uv run bootcamp start`.")
    else:
        typer.echo(f"\nStudents get a copy of {folder}, and run `uv run bootcamp start` in it.")


@commands.command()
def new(chapter: Annotated[str, typer.Argument(help="Such as ch16, or ch16-its-topic.")]) -> None:
    """Start a chapter, with a sample exercise that already passes the audit."""
    from graders.authoring.scaffold import new_chapter
    from graders.course.chapters import working_course

    for path in new_chapter(working_course(), chapter):
        typer.echo(path)
    typer.echo("\nEdit these, then run `uv run bootcamp build` and `uv run bootcamp audit`.")


@commands.command()
def build(
    chapter: OneOrAll = None,
    check: Annotated[bool, typer.Option("--check", help="Only say what is out of date.")] = False,
) -> None:
    """Write the students' notebooks from the lessons."""
    from graders.authoring import build as builder

    chapters = _lessons(chapter)
    if not check:
        for found in chapters:
            typer.echo(f"{found.id}: {builder.build(found)}")
    elif stale := [found.id for found in chapters if not builder.is_built(found)]:
        typer.echo(f"Out of date: {', '.join(stale)}. Run `bootcamp build`.")
        raise typer.Exit(1)
    else:
        typer.echo(f"Up to date: {', '.join(found.id for found in chapters)}.")


@commands.command()
def audit(
    chapter: OneOrAll = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to try.")] = 10,
) -> None:
    """Prove the rules on right and wrong specimens."""
    from graders.authoring.parallel import audit_all

    clean = True
    for report in audit_all(_lessons(chapter), seeds):
        tried = f"{report.right} right and {report.wrong} wrong specimens, {seeds} seed"
        tried += "s" if seeds > 1 else ""
        typer.echo(f"{report.exercise}: {'FAULTY' if report.faults else 'clean'} ({tried})")
        for fault, evidence in report.faults.items():
            typer.echo(f"  {fault}\n{evidence}".strip("\n").replace("\n", "\n    "))
        clean &= not report.faults
    raise typer.Exit(0 if clean else 1)


def _lessons(name: str | None) -> list[Chapter]:
    from bootcamp.errors import InputError
    from graders.course.chapters import find_course

    course = find_course()
    if name:
        return [course.chapter(name)]
    if chapters := [chapter for chapter in course.chapters() if chapter.lesson.is_file()]:
        return chapters
    raise InputError("No chapter here has an instructor/lesson.py. `bootcamp new` starts one.")
