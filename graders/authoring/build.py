"""`bootcamp build`: write each starter, and refresh the working copy only if it is untouched."""

from graders.authoring.lesson import lesson_notebook, notebook_bytes
from graders.course.chapters import Chapter
from graders.course.files import write_whole
from graders.course.working_copy import is_edited


def is_built(chapter: Chapter) -> bool:
    """Whether the starter matches the lesson. A learner's edits do not come into it."""
    built = notebook_bytes(lesson_notebook(chapter))
    return chapter.starter.is_file() and chapter.starter.read_text("utf-8") == built.decode()


def build(chapter: Chapter) -> str:
    """Write the chapter's notebooks, and say what happened."""
    built = notebook_bytes(lesson_notebook(chapter))
    edited = is_edited(chapter)
    if not edited:
        write_whole(chapter.notebook, built)
    write_whole(chapter.starter, built)
    if edited:
        return "built the starter; notebook.ipynb has edits, so it was left alone"
    return "built"
