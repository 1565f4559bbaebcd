"""What the instructor decided by hand. Nothing is erased: the latest decision holds."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias

from graders.gradebook.store import Gradebook
from graders.handins.names import Sender

Kind: TypeAlias = Literal["override", "comment", "points", "extension"]

WAIVED = "waived"


@dataclass(frozen=True, slots=True)
class Decision:
    """`value` is None to withdraw. Otherwise, by kind: `[score, out of]`, a text for the student,
    points for a written `question`, or a time or `WAIVED`. The `reason` is private.

    It belongs to a sender, so that it follows the work through a regrade or a new roster.
    """

    sender: Sender
    chapter: str
    kind: Kind
    value: Any
    question: str = ""
    reason: str = ""
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


def add_decisions(book: Gradebook, decisions: Iterable[Decision]) -> None:
    rows = [
        (
            *(d.sender.name, d.sender.lms, d.sender.lms_id, d.chapter, d.kind),
            *(json.dumps(d.value), d.question, d.reason, d.at.isoformat()),
        )
        for d in decisions
    ]
    with book.transaction():
        book.db.executemany("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def read_decisions(book: Gradebook) -> list[Decision]:
    """Oldest first."""
    rows = book.db.execute("SELECT * FROM decisions ORDER BY id")
    return [
        Decision(
            *(Sender(name, lms, lms_id), chapter, kind, json.loads(value)),
            question=question,
            reason=reason,
            at=datetime.fromisoformat(at),
        )
        for _, name, lms, lms_id, chapter, kind, value, question, reason, at in rows
    ]


def in_force(history: Iterable[Decision], kind: Kind) -> dict[str, Decision]:
    """By question, which is empty for a decision about the whole chapter."""
    latest = {decision.question: decision for decision in history if decision.kind == kind}
    return {question: found for question, found in latest.items() if found.value is not None}
