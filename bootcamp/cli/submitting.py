"""The steps of `bootcamp submit`, as the student sees them."""

from pathlib import Path

import typer

from bootcamp.cli.real_secrets import real_credentials
from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course, find_course, working_course
from graders.course.notebooks import Notebook, read_notebook
from graders.course.working_copy import saved_notebook
from graders.handins import submit
from graders.handins.credentials import exposed
from graders.handins.git import without_login
from graders.handins.names import CLASS_FOLDER
from graders.handins.remotes import course_remote, push_file
from graders.runner.single import check_notebook
from graders.scorecard.records import Scorecard

_NAME_IN_THE_MANUAL = "YOUR-NAME"


def hand_in(name: str, github: str, path: Path | None, into: Path | None, not_secret: bool) -> None:
    if github.upper() == _NAME_IN_THE_MANUAL:
        raise InputError(f"Put your own GitHub user name in place of {github}.")
    course, student = find_course() if path else working_course(), submit.github_name(github)
    chapter = course.chapter(name)
    path = path or saved_notebook(chapter)
    notebook = read_notebook(path, chapter.settings.limits)
    submit.require_chapter(course, chapter, notebook, path)
    if not not_secret:
        _refuse_credentials(chapter, notebook)
    content = submit.handin_bytes(chapter, notebook, student, _checked(chapter, path))
    target = (into or submit.submissions_folder(course)) / student / f"{chapter.id}.ipynb"
    if earlier := submit.write_handin(target, content):
        typer.echo(f"Your earlier attempt is kept as {earlier}")
    typer.echo(f"Wrote {target}")
    for doubt in submit.doubts(course, chapter, notebook, path):
        typer.echo(f"\nWarning: {doubt}")
    typer.echo("\n" + _deliver(course, student, target, content))


def _refuse_credentials(chapter: Chapter, notebook: Notebook) -> None:
    if places := exposed(chapter, notebook, real_credentials):
        raise InputError(
            "Nothing was handed in, because the notebook seems to hold a credential:\n"
            + "".join(f"  in {place}\n" for place in places)
            + "Remove it, clear that cell's output, save, and submit again. Cells count from 1.\n"
            "If you made it up, or it is no secret, submit again with --not-secret."
        )


def _checked(chapter: Chapter, path: Path) -> Scorecard | None:
    """A broken set-up must not keep work from a deadline, as the instructor regrades it anyway."""
    try:
        card = check_notebook(chapter, path)
    except InputError as error:
        typer.echo(f"The notebook could not be checked here: {error}\n")
        return None
    typer.echo(f"{card}\n")
    return card


def _deliver(course: Course, student: str, target: Path, content: bytes) -> str:
    try:
        if not (remote := course_remote(course)):
            return "One step is left: upload that file, as it is, where your course takes hand-ins."
        url = remote.url(student)
        push_file(url, f"{CLASS_FOLDER}/{student}/{target.name}", content, student)
    except InputError as error:
        raise InputError(
            f"The file is written, but it was NOT handed in. {error}\n"
            f"Submit again when that is mended, or send your instructor {target}"
        ) from None
    return f"Handed in: it is pushed to {without_login(url)}. There is nothing more to do."
