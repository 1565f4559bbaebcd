"""Reading the gradebook. Attempts are light; their verdicts and bytes are fetched on request."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from graders.gradebook.grades import from_outline
from graders.gradebook.store import Gradebook
from graders.handins.edits import Edit
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.scorecard.records import Scorecard


@dataclass(frozen=True, slots=True)
class Attempt:
    """One file from one student. `late` is the LMS's own flag, and `origin` its first path.

    `outline` has the exercises' statuses and weighted scores, but no verdicts. It is None until
    the attempt is graded, and for an unreadable file (see `cause`) of no known chapter.
    """

    id: int
    sender: Sender
    chapter: str | None
    origin: str
    file: str
    late: bool
    cause: str
    untouched: bool
    receipt: Receipt
    grade: int | None
    outline: Scorecard | None

    @property
    def score(self) -> float | None:
        return self.outline.score if self.outline else None


def read_attempts(book: Gradebook, weights: Mapping[str, float]) -> list[Attempt]:
    """Every attempt, in the order in which they were first seen."""
    students = book.db.execute("SELECT id, name, lms, lms_id FROM students")
    senders = {student: Sender(*details) for student, *details in students}
    # A class has few distinct outlines, so its attempts share them.
    weigh = cache(lambda chapter, outline: from_outline(chapter, outline).weighted(weights))
    rows = book.db.execute(
        """SELECT a.id, student, a.chapter, origin, digest, late, cause, untouched, receipt, grade,
           outline FROM attempts AS a LEFT JOIN grades AS g ON g.id = a.grade ORDER BY a.id"""
    )
    return [
        Attempt(
            *(id_, senders[who], chapter or None, origin, file, bool(late), cause, bool(blank)),
            receipt=Receipt.from_json(json.loads(receipt)),
            grade=grade,
            outline=outline and weigh(chapter, outline),
        )
        for id_, who, chapter, origin, file, late, cause, blank, receipt, grade, outline in rows
    ]


def read_scorecard(
    book: Gradebook, attempt: Attempt, weights: Mapping[str, float]
) -> Scorecard | None:
    """An attempt's whole scorecard, with every verdict and the written answers."""
    query = "SELECT stored FROM scorecards WHERE grade = ?"
    row = book.db.execute(query, (attempt.grade,)).fetchone()
    return Scorecard.from_stored(json.loads(row[0])).weighted(weights) if row else None


def read_edits(book: Gradebook, attempt: Attempt) -> list[Edit]:
    """The cells that differed from the starter when it was collected: none if it is unreadable."""
    row = book.db.execute("SELECT cells FROM edits WHERE attempt = ?", (attempt.id,)).fetchone()
    return [Edit(*cell) for cell in json.loads(row[0])] if row else []


def file_content(book: Gradebook, file: str) -> bytes:
    """The bytes that were handed in: none for a file that was refused unread."""
    row = book.db.execute("SELECT content FROM files WHERE digest = ?", (file,)).fetchone()
    return bytes(row[0]) if row else b""
