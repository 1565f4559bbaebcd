"""The instructor's report: what to re-teach, who needs help, and what to look at."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from graders.course.files import write_whole
from graders.gradebook.store import OWNER_ONLY
from graders.marks.records import Mark
from graders.reports.chapters import ChapterStudy, Likeness, study_chapters
from graders.reports.rendering import render
from graders.reports.roll import Roll
from graders.reports.stuck import recent_chapters, stuck_students
from graders.scorecard.html import SIGNS


def write_class_page(roll: Roll, folder: Path) -> Path:
    chapters = study_chapters(roll)
    recent = recent_chapters(chapters)
    page = render(
        "class.html",
        students=roll.students,
        chapters=chapters,
        recent=recent,
        stuck=stuck_students(roll.students, recent),
        flags=_flags(roll),
        circles=_circles(chapters),
        signs={status: sign for status, (sign, _) in SIGNS.items()},
        written_at=datetime.now().astimezone(),
    )
    write_whole(path := folder / "class.html", page, OWNER_ONLY)
    return path


def _flags(roll: Roll) -> dict[str, list[tuple[Mark, str]]]:
    """By kind, the rarest first."""
    kinds = defaultdict(list)
    for mark in (mark for marks in roll.students.values() for mark in marks.values()):
        for flag in mark.flags:
            kinds[flag.kind].append((mark, flag.message))
    return dict(sorted(kinds.items(), key=lambda kind: len(kind[1])))


def _circles(chapters: Sequence[ChapterStudy]) -> list[list[Likeness]]:
    """The same students, alike in several exercises, are one thing to read, and come first."""
    circles = defaultdict(list)
    for likeness in (likeness for chapter in chapters for likeness in chapter.likenesses):
        circles[frozenset(likeness.students)].append(likeness)
    return sorted(circles.values(), key=lambda c: (-len(c), -sum(one.length for one in c)))
