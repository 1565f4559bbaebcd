"""Recording what a source holds, before any of it is run."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from graders.gradebook import queries
from graders.gradebook.store import Gradebook
from graders.handins.finding import HandIn, Unplaced

SHARE_OF_AN_ASSIGNMENT = 2 / 3


@dataclass(slots=True)
class Intake:
    """What one source held. `layout` says, in a line, how it was read."""

    source: str
    layout: str = ""
    attempts: set[int] = field(default_factory=set)
    chapters: set[str] = field(default_factory=set)
    unplaced: list[Unplaced] = field(default_factory=list)


def record(
    book: Gradebook, source: str, found: Iterable[HandIn | Unplaced], at: datetime | None = None
) -> Intake:
    """Store a source's hand-ins in one transaction.

    It is all or nothing, because a hand-in's absence from a collection is evidence of when it came.
    If a file was read as somebody else's the last time, this reading replaces that one.
    """
    intake = Intake(source)
    readings: dict[tuple[str, str], list[int]] = defaultdict(list)
    downloads: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    with book.transaction():
        dates = queries.commit_dates(book, source)
        for item in found:
            if isinstance(item, Unplaced):
                intake.unplaced.append(item)
                continue
            file = _digest(f"{item.origin}\n{item.cause}" if item.content is None else item.content)
            attempt = queries.add_attempt(
                book, replace(item, work=item.work or _digest(item.cause)), file
            )
            readings[item.origin, file].append(attempt)
            intake.attempts.add(attempt)
            intake.chapters.update(filter(None, [item.chapter]))
            if item.sender.lms and item.chapter:
                downloads[item.within, item.sender.lms][attempt] = item.chapter
        queries.note_redated(book, dates)
        for chapters in downloads.values():
            # An LMS's late flag is about the assignment, to which a few students upload the wrong
            # chapter. So the assignment is taken to be the chapter that most of them uploaded.
            ((usual, count),) = Counter(chapters.values()).most_common(1)
            is_plain = count > SHARE_OF_AN_ASSIGNMENT * len(chapters)
            queries.set_assignments(book, dict.fromkeys(chapters, usual) if is_plain else chapters)
        heirs = {
            old: readings[origin, file]
            for old, origin, file in queries.seen_in(book, source)
            if old not in intake.attempts and (origin, file) in readings
        }
        if heirs:
            queries.replace_attempts(book, source, heirs)
        if intake.attempts or not any(item.matters for item in intake.unplaced):
            queries.add_collection(book, source, at or datetime.now(UTC), intake.attempts)
    return intake


def _digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()
