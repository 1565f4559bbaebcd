"""The gradebook as pandas tables."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from graders.course.chapters import find_course
from graders.gradebook import store
from graders.marks.export import COLUMNS, row_of
from graders.marks.final import read_marks
from graders.marks.records import Mark
from graders.marks.upgrade import upgrade

if TYPE_CHECKING:
    import pandas as pd

_NUMBERS = ("score", "max_score", "raw_score", "written_points", "days_late", "penalty", "override")


def marks_frame(gradebook: str | Path = store.USUAL_PATH) -> pd.DataFrame:
    """A row for each student and chapter, as `export --format csv` has. No mark is NaN, not 0."""
    import pandas as pd

    frame = pd.DataFrame(map(row_of, _read(gradebook)), columns=COLUMNS)
    return frame.astype(dict.fromkeys(_NUMBERS, float))


def exercises_frame(gradebook: str | Path = store.USUAL_PATH) -> pd.DataFrame:
    """A row for each exercise of each attempt that counts, before penalties and overrides."""
    import pandas as pd

    rows = [
        (mark.student, mark.chapter, r.id, r.required, r.status, r.score, r.max_score)
        for mark in _read(gradebook)
        for r in (mark.outline.results if mark.outline else ())
    ]
    columns = ["student", "chapter", "exercise", "required", "status", "score", "max_score"]
    return pd.DataFrame(rows, columns=columns).astype({"score": float, "max_score": float})


def _read(gradebook: str | Path) -> list[Mark]:
    course = find_course()
    if said := upgrade(Path(gradebook), course):
        print(said)
    with store.reading(Path(gradebook)) as book:
        return read_marks(book, course)
