"""The marking desk, a notebook widget: marking written answers, and settling held marks.

It is a layer above the rest of `graders.marks`, and nothing there imports it.
"""

from pathlib import Path
from typing import Any

from graders.course.chapters import find_course
from graders.gradebook import store
from graders.marks.final import require_settings
from graders.marks.upgrade import upgrade


def mark_written(chapter: str, gradebook: str | Path = store.USUAL_PATH) -> Any:
    """The desk for one chapter, as a widget. What you enter is saved to the gradebook at once."""
    from graders.marks.widget.desk import Desk
    from graders.marks.widget.sitting import Sitting

    require_settings(course := find_course())
    found, path = course.chapter(chapter), Path(gradebook).resolve()
    if said := upgrade(path, course):
        print(said)
    return Desk(Sitting(course, found, path))
