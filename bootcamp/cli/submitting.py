"""The student's command for handing in."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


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
