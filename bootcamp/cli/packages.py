"""Packaging the grader for other platforms."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()
package = typer.Typer(no_args_is_help=True)
commands.add_typer(package, name="package", help="Write the grader for a hosted platform.")

ChapterName = Annotated[str, typer.Argument(help="The chapter to grade, such as ch09 or 9.")]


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
