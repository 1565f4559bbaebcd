"""Handing in: one file with a receipt, written so that no earlier attempt is lost."""

import json
from collections.abc import Callable
from pathlib import Path

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.course.chapters import Chapter, Course
from graders.course.files import back_up, write_whole
from graders.course.notebooks import Notebook, parse_notebook, read_notebook
from graders.handins.contents import Recogniser
from graders.handins.credentials import exposed
from graders.handins.git import course_remote, push_file, without_login
from graders.handins.names import CLASS_FOLDER, GITHUB_NAME, plain_github, spelling
from graders.handins.notes import with_notes
from graders.handins.receipt import Receipt, stamped
from graders.scorecard.records import Scorecard

_PLACEHOLDERS = ("yourname", "yourgithubname", "yourusername")


def hand_in(
    course: Course,
    chapter: Chapter,
    content: bytes,
    github: str,
    check: Callable[[], Scorecard],
    *,
    saved_as: Path | None = None,
    into: Path | None = None,
    not_secret: bool = False,
    say: Callable[[object], None] = print,
) -> Path:
    """Write a notebook's hand-in, push it if the course uses git, and return the file written.

    `check` gives the score for the receipt. `say` gets each message for the student. A
    placeholder for a name, another chapter's notebook or a credential raises `InputError`.
    """
    student, name = github_name(github), saved_as.name if saved_as else "This notebook"
    beside = saved_as.parent if saved_as else Path.cwd()
    notebook = with_notes(parse_notebook(content, chapter.settings.limits, name), beside)
    # `collect` goes by content, so another chapter's notebook would not count for this one.
    found = Recogniser(course).chapter(notebook, [])
    if found and chapter.id not in (found, *notebook.chapters()):
        raise InputError(f"{saved_as or 'This'} is a notebook of {found}, not of {chapter.id}.")
    if not not_secret:
        _refuse_credentials(chapter, notebook, "--not-secret" if saved_as else "not_secret=True")
    receipt = Receipt.issue(student, notebook, _checked(check, say))
    document = stamped(notebook.document, chapter.id, receipt)
    content = (json.dumps(document, indent=1) + "\n").encode()
    parse_notebook(content, chapter.settings.limits, "With its receipt, the notebook")
    target = (into or _submissions_folder(course)) / student / f"{chapter.id}.ipynb"
    earlier = back_up(target) if target.exists() else None
    write_whole(target, content)
    if earlier:
        say(f"Your earlier attempt is kept as {earlier}")
    say(f"Wrote {target}")
    for doubt in doubts(course, chapter, notebook, saved_as) if saved_as else ():
        say(f"\nWarning: {doubt}")
    say("\n" + _deliver(course, student, target, content))
    return target


def github_name(typed: str) -> str:
    """The user name in what a student typed, or an `InputError` that says what is wrong."""
    if spelling(typed) in _PLACEHOLDERS:
        raise InputError(f"Put your own GitHub user name in place of {typed}.")
    if not GITHUB_NAME.fullmatch(name := plain_github(typed)):
        raise InputError(
            f"{typed!r} is not a GitHub user name, which has up to 39 letters, digits and hyphens."
        )
    return name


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


def _refuse_credentials(chapter: Chapter, notebook: Notebook, option: str) -> None:
    if places := exposed(chapter, notebook):
        raise InputError(
            "Nothing was handed in, because the notebook seems to hold a credential:\n"
            + "".join(f"  in {place}\n" for place in places)
            + "Remove it, clear that cell's output, save, and submit again. Cells count from 1.\n"
            f"If you made it up, or it is no secret, submit again with {option}."
        )


def _checked(check: Callable[[], Scorecard], say: Callable[[object], None]) -> Scorecard | None:
    """Show and return the scorecard, or None if the notebook cannot be checked here.

    A broken set-up must not make a student miss a deadline, and the instructor regrades anyway.
    """
    try:
        card = check()
    except InputError as error:
        say(f"The notebook could not be checked here: {error}")
        return None
    say(card)
    return card


def _submissions_folder(course: Course) -> Path:
    """In the course folder, or right here when the course is the installed kit's own."""
    here = Path.cwd().resolve()
    return (course.root if here.is_relative_to(course.root) else here) / CLASS_FOLDER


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


def _holds_other_work(
    path: Path, notebook: Notebook, chapter: Chapter, recogniser: Recogniser
) -> bool:
    try:
        other = with_notes(read_notebook(path, chapter.settings.limits), path.parent)
    except InputError:
        return False
    return (
        other.sources() != notebook.sources()
        and recogniser.chapter(other, []) == chapter.id
        and not recogniser.is_untouched(other, chapter.id)
    )
