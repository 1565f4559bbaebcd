"""A student's notebook beside its starter. Nothing here overwrites an edit without a backup."""

import hashlib
import json
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.course.files import back_up, write_whole
from graders.course.notebooks import Notebook, read_notebook

_STAMP = "bootcamp_starter"


def saved_notebook(chapter: Chapter) -> Path:
    """The path of the student's notebook. If it is missing, the error says how to get one back."""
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


def keep_starter(chapter: Chapter) -> None:
    """Save a copy of a starter that is about to be replaced.

    A tab that is still open may later save a notebook based on it, which `origin` must recognise.
    """
    starter = read_notebook(chapter.starter, chapter.settings.limits)
    earlier = chapter.starter.with_name(f"earlier-{_digest(starter)}.ipynb")
    write_whole(earlier, chapter.starter.read_bytes())


def stamped(document: dict[str, Any], starter: Notebook) -> dict[str, Any]:
    """A merged notebook, with the digest of the starter that it is now based on in its metadata."""
    return {**document, "metadata": {**document["metadata"], _STAMP: _digest(starter)}}


def origin(chapter: Chapter, theirs: Notebook) -> Notebook:
    """The starter, current or earlier, that a student's notebook is based on.

    That is the one that `stamped` recorded, or else the most similar one.
    """
    paths = [chapter.starter, *sorted(chapter.starter.parent.glob("earlier-*.ipynb"))]
    starters = [read_notebook(path, chapter.settings.limits) for path in paths]
    metadata = theirs.document.get("metadata")
    stamp = metadata.get(_STAMP) if isinstance(metadata, dict) else None
    named = [starter for starter in starters if _digest(starter) == stamp]
    marks = _marks(theirs)
    # On a tie the earlier starter wins, since merging a correction twice loses nothing.
    return min(reversed(named or starters), key=lambda starter: len(_marks(starter) ^ marks))


def _marks(notebook: Notebook) -> set[str]:
    return {mark for cell in notebook.cells for mark in (cell.id, *cell.source.split("\n"))}


def _digest(notebook: Notebook) -> str:
    return hashlib.sha256(json.dumps(notebook.sources()).encode()).hexdigest()[:12]
