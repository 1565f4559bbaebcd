"""Recording what one source holds, before any of it is run."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from graders.gradebook.store import Gradebook
from graders.handins.finding import HandIn, Unplaced
from graders.handins.names import Sender


@dataclass(slots=True)
class Intake:
    """What one source held."""

    source: str
    attempts: set[int] = field(default_factory=set)
    chapters: set[str] = field(default_factory=set)
    unplaced: list[Unplaced] = field(default_factory=list)


def record(
    book: Gradebook, source: str, found: Iterable[HandIn | Unplaced], at: datetime | None = None
) -> Intake:
    """All of a source or none of it: absence from a collection is evidence about deadlines."""
    intake = Intake(source)
    with book.transaction():
        for item in found:
            if isinstance(item, Unplaced):
                intake.unplaced.append(item)
                continue
            intake.attempts.add(_attempt(book, item))
            intake.chapters.update(filter(None, [item.chapter]))
        if intake.attempts or not any(item.matters for item in intake.unplaced):
            _collection(book, intake, at or datetime.now(UTC))
    return intake


def _collection(book: Gradebook, intake: Intake, at: datetime) -> None:
    row = (intake.source, at.astimezone(UTC).isoformat())
    collection = book.db.execute("INSERT INTO collections VALUES (NULL, ?, ?)", row).lastrowid
    sightings = ((attempt, collection) for attempt in intake.attempts)
    book.db.executemany("INSERT INTO sightings VALUES (?, ?)", sightings)


def _attempt(book: Gradebook, handin: HandIn) -> int:
    row = {
        "student": _student(book, handin.sender),
        "chapter": handin.chapter or "",
        "digest": _file(book, handin),
        "late": handin.late,
        "origin": handin.origin,
        "work": handin.work or _digest(handin.cause.encode()),
        "cause": handin.cause,
        "untouched": handin.untouched,
        "receipt": json.dumps(handin.receipt.to_json()),
    }
    # The same bytes can read differently later, once a limit has been raised.
    book.db.execute(
        """INSERT INTO attempts VALUES (NULL, :student, :chapter, :digest, :late, :origin,
                                        :work, :cause, :untouched, :receipt, NULL)
           ON CONFLICT (student, digest, late, chapter) DO UPDATE SET work = :work,
               cause = :cause, untouched = :untouched, receipt = :receipt, grade = NULL
           WHERE work != :work AND :cause = ''""",
        row,
    )
    query = """SELECT id FROM attempts WHERE student = :student AND digest = :digest
               AND late = :late AND chapter = :chapter"""
    attempt = int(book.db.execute(query, row).fetchone()[0])
    if not handin.cause:
        cells = [(c.number, c.kind, c.source, c.id, c.role) for c in handin.edits]
        book.db.execute("INSERT OR IGNORE INTO edits VALUES (?, ?)", (attempt, json.dumps(cells)))
    return attempt


def _student(book: Gradebook, sender: Sender) -> int:
    row = (sender.key, sender.name, sender.lms, sender.lms_id)
    book.db.execute("INSERT OR IGNORE INTO students VALUES (NULL, ?, ?, ?, ?)", row)
    return int(book.db.execute("SELECT id FROM students WHERE key = ?", row[:1]).fetchone()[0])


def _file(book: Gradebook, handin: HandIn) -> str:
    if handin.content is None:
        return _digest(f"{handin.origin}\n{handin.cause}".encode())
    digest = _digest(handin.content)
    book.db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (digest, handin.content))
    return digest


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
