"""A student's everyday commands."""

from typing import Annotated

import typer

commands = typer.Typer()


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
