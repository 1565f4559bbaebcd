"""A page of feedback for each student. The template is given nothing that is private."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from graders.course.files import write_whole
from graders.gradebook import store
from graders.gradebook.queries import read_scorecard
from graders.handins.names import folded
from graders.marks.final import ruled_on
from graders.marks.records import Mark
from graders.reports.rendering import render
from graders.reports.roll import Roll
from graders.scorecard.records import Scorecard

_PAGE_NAME = re.compile(r"[\w-]+-[0-9a-f]{16}\.html")


@dataclass(frozen=True, slots=True)
class Feedback:
    """All that a student may see of one mark. `notes` say how it differs from the scorecard's."""

    id: str
    title: str
    status: str
    score: float | None
    max_score: float | None
    notes: list[str]
    comment: str
    card: Scorecard | None


def write_student_pages(roll: Roll, folder: Path) -> Path:
    """Pages left from an earlier report are removed, so that nobody is sent an old mark."""
    pages = folder / "students"
    for old in pages.glob("*.html"):
        if _PAGE_NAME.fullmatch(old.name):
            old.unlink()
    with store.reading(roll.gradebook) as book:
        for student, marks in roll.students.items():
            chapters = [_feedback(book, roll, mark) for mark in marks.values()]
            page = render("student.html", student=student, chapters=chapters)
            write_whole(pages / page_name(student), page, store.OWNER_ONLY)
    return pages


def page_name(student: str) -> str:
    """The same in every report. The digest tells apart names that a disk would take for one."""
    readable = "-".join(re.findall(r"\w+", folded(student)))[:40] or "student"
    digest = hashlib.sha256(student.encode(errors="surrogatepass")).hexdigest()
    return f"{readable}-{digest[:16]}.html"


def _feedback(book: store.Gradebook, roll: Roll, mark: Mark) -> Feedback:
    title = next((c.title for c in roll.chapters if c.id == mark.chapter), "An unknown chapter")
    weights = roll.course.settings.weights
    card = None
    # Work that may be another student's is not shown.
    if (best := mark.best) and not best.ownership.kind:
        card = ruled_on(read_scorecard(book, best.attempt, weights), best.attempt, mark.history)
    notes = list(filter(None, _notes(mark)))
    marked = mark.status, mark.score, mark.max_score
    return Feedback(mark.chapter or "", title, *marked, notes, mark.comment, card)


def _notes(mark: Mark) -> list[str]:
    if mark.override is not None:
        return ["Your instructor set this mark."]
    if not mark.counted:
        return []
    count = len(mark.attempts)
    return [
        "" if mark.outline else mark.counted.cause,
        f"The best of your {count} attempts counts." if count > 1 and mark.chapter else "",
        f"Written answers: {mark.written_points:+g}." if mark.written_points else "",
        "" if mark.holds else str(mark.lateness),
    ]
