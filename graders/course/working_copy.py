"""A student's notebook beside its starter. Nothing here overwrites an edit without a backup."""

from pathlib import Path

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.course.files import back_up, write_whole
from graders.course.notebooks import read_notebook


def saved_notebook(chapter: Chapter) -> Path:
    """The working copy's path, or else how to get one back."""
    if not chapter.notebook.exists():
        raise InputError(
            f"{chapter.notebook} is missing. If you moved or renamed it, put it back. "
            f"For a fresh starter: `uv run bootcamp reset {chapter.id}`."
        )
    return chapter.notebook


def is_edited(chapter: Chapter) -> bool:
    """Whether the working copy holds anything that its starter does not."""
    if not chapter.notebook.exists():
        return False
    try:
        ours, theirs = (
            read_notebook(path, chapter.settings.limits)
            for path in (chapter.starter, chapter.notebook)
        )
    except InputError:
        return True
    return ours.sources() != theirs.sources()


def reset(chapter: Chapter) -> Path | None:
    """Put the starter back, and return where the edited notebook went, if there was one."""
    starter = chapter.starter.read_bytes()
    backup = back_up(chapter.notebook) if is_edited(chapter) else None
    write_whole(chapter.notebook, starter)
    return backup
