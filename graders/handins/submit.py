"""`bootcamp submit`: one file with a receipt, written so that no earlier attempt is lost."""

import json
from pathlib import Path

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.course.chapters import Chapter, Course
from graders.course.files import back_up, write_whole
from graders.course.notebooks import Notebook, parse_notebook, read_notebook
from graders.handins.names import CLASS_FOLDER, GITHUB_NAME, plain_github
from graders.handins.receipt import Receipt, stamped
from graders.handins.recognise import Recogniser
from graders.scorecard.records import Scorecard


def github_name(typed: str) -> str:
    if not GITHUB_NAME.fullmatch(name := plain_github(typed)):
        raise InputError(
            f"{typed!r} is not a GitHub user name, which has up to 39 letters, digits and hyphens."
        )
    return name


def require_chapter(course: Course, chapter: Chapter, notebook: Notebook, path: Path) -> None:
    """`collect` goes by content, so another chapter's notebook would not count for this one."""
    found = Recogniser(course).chapter(notebook, [])
    if found and found != chapter.id:
        raise InputError(f"{path} is a notebook of {found}, not of {chapter.id}.")


def doubts(course: Course, chapter: Chapter, notebook: Notebook, path: Path) -> list[str]:
    """Signs that this file is not the work that the student means to hand in."""
    recogniser, found = Recogniser(course), []
    if untouched := recogniser.is_untouched(notebook, chapter.id):
        found.append(
            f"{path.name} is still the untouched starter. If you have worked in it, "
            "save it in JupyterLab (Ctrl+S) and submit again."
        )
    for other in sorted(path.parent.glob("[!.]*.ipynb")):
        is_newer = other.is_file() and other.stat().st_mtime > path.stat().st_mtime
        if (is_newer or untouched) and _holds_other_work(other, notebook, chapter, recogniser):
            found.append(
                f"{'A newer' if is_newer else 'An edited'} copy lies beside it. To hand that in "
                f'instead, submit again with --notebook "{printable(str(other))}"'
            )
    return found


def handin_bytes(
    chapter: Chapter, notebook: Notebook, student: str, card: Scorecard | None
) -> bytes:
    document = stamped(notebook.document, chapter.id, Receipt.issue(student, card))
    content = (json.dumps(document, indent=1) + "\n").encode()
    parse_notebook(content, chapter.settings.limits, "With its receipt, the notebook")
    return content


def submissions_folder(course: Course) -> Path:
    """In the course folder, or right here when the course is the installed kit's own."""
    here = Path.cwd().resolve()
    return (course.root if here.is_relative_to(course.root) else here) / CLASS_FOLDER


def write_handin(path: Path, content: bytes) -> Path | None:
    """Write the file, and return where the one before it is now kept."""
    earlier = back_up(path) if path.exists() else None
    write_whole(path, content)
    return earlier


def _holds_other_work(
    path: Path, notebook: Notebook, chapter: Chapter, recogniser: Recogniser
) -> bool:
    try:
        other = read_notebook(path, chapter.settings.limits)
    except InputError:
        return False
    return (
        other.sources() != notebook.sources()
        and recogniser.chapter(other, []) == chapter.id
        and not recogniser.is_untouched(other, chapter.id)
    )
