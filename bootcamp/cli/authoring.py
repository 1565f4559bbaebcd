"""Making course folders and chapters."""

from __future__ import annotations

import re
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
    from graders.authoring.class_folder import init_course
    from graders.course.chapters import find_course

    names = " ".join([*(chapters or []), *context.args]).replace(",", " ").split()
    for outcome in init_course(folder, names, find_course()):
        typer.echo(outcome)
    if folder.resolve() == Path.cwd().resolve():
        typer.echo("\nTo go on, close JupyterLab if it is open, and run `uv run bootcamp start`.")
    else:
        typer.echo(f"\nStudents get a copy of {folder}, and run `uv run bootcamp start` in it.")


@commands.command()
def new(chapter: Annotated[str, typer.Argument(help="Such as ch20, or ch20-its-topic.")]) -> None:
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
    from graders.authoring import lesson as builder

    chapters = _lessons(chapter)
    if not check:
        for found in chapters:
            typer.echo(f"{found.id}: {builder.build(found)}")
    elif stale := [found.id for found in chapters if not builder.is_built(found)]:
        typer.echo(f"Out of date: {', '.join(stale)}. Run `uv run bootcamp build`.")
        raise typer.Exit(1)
    else:
        typer.echo(f"Up to date: {', '.join(found.id for found in chapters)}.")


@commands.command()
def audit(
    chapter: Annotated[
        str | None, typer.Argument(help="A chapter or an exercise: ch09, ch09-e2. Default: all.")
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=0, help="How many seeds to try the specimens under.")
    ] = 10,
    mutants: Annotated[
        int | None, typer.Option(min=0, help="How many mutants to try per exercise. Default: all.")
    ] = None,
    survivors: Annotated[
        bool, typer.Option("--survivors", help="List the mutants that never differ.")
    ] = False,
) -> None:
    """Test the rules on the specimens, and look for wrong answers that they pass."""
    from graders.authoring.parallel import audit_mutants, audit_specimens

    if not seeds and mutants == 0:
        raise typer.BadParameter("With no seeds and no mutants, there is nothing to try.")
    chapters, only = _lessons(chapter), ""
    if chapter and (named := re.search(r"-e\d+$", chapter.lower())):
        only = chapters[0].exercise(chapters[0].id + named[0]).id
        if not seeds and not chapters[0].exercise(only).parameters:
            raise typer.BadParameter(f"The answer to {only} is data, which has no mutants.")
    chapters, clean = _with_data(chapters), True
    for report in audit_specimens(chapters, seeds, only) if seeds else ():
        tried = f"{report.right} right and {report.wrong} wrong specimens, {seeds} seed"
        clean &= _report(report.exercise, tried + "s" * (seeds > 1), report.faults)
    for found in audit_mutants(chapters, mutants, only) if mutants != 0 else ():
        tried = (
            f"{len(found.fates)} mutants: {found.count('killed')} killed, {found.count('hole')} "
            f"wrong but passed, {found.count('never differs')} never differ on "
            f"{found.inputs:,} inputs"
        )
        clean &= _report(found.exercise, tried if found.fates else "no mutants", found.faults)
        for name in found.unnoticed if survivors else ():
            _detail(f"note: no input of the contract shows the specimen '{name}' to be wrong")
        for fate in found.fates if survivors else ():
            if fate.kind == "never differs":
                _detail("never differs", fate.change)
    raise typer.Exit(0 if clean else 1)


def _with_data(chapters: list[Chapter]) -> list[Chapter]:
    """The chapters that can be judged here. Having none left is an error."""
    from bootcamp.errors import InputError
    from graders.rules import missing_data

    lacks = {chapter.id: missing_data(chapter.exercises()) for chapter in chapters}
    if all(lacks.values()):
        raise InputError("\n".join(lacks.values()))
    for name, why in lacks.items():
        if why:
            typer.echo(f"{name}: skipped. {why}")
    return [chapter for chapter in chapters if not lacks[chapter.id]]


def _report(exercise: str, tried: str, faults: dict[str, str]) -> bool:
    """Print one part of an exercise's audit, and say whether it was clean."""
    typer.echo(f"{exercise}: {'FAULTY' if faults else 'clean'} ({tried})")
    for fault, evidence in faults.items():
        _detail(fault, evidence)
    return not faults


def _detail(title: str, evidence: str = "") -> None:
    typer.echo(f"  {title}\n{evidence}".strip("\n").replace("\n", "\n    "))


def _lessons(name: str | None) -> list[Chapter]:
    from bootcamp.errors import InputError
    from graders.course.chapters import find_course

    course = find_course()
    if name:
        return [course.chapter(name)]
    if chapters := [chapter for chapter in course.chapters() if chapter.lesson.is_file()]:
        return chapters
    raise InputError(
        "No chapter here has an instructor/lesson.py. `uv run bootcamp new NAME` starts one."
    )
