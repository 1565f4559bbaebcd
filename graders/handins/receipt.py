"""What `submit` writes into a notebook's metadata. To the instructor it is only a claim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from bootcamp.text import printable
from graders.scorecard.records import Scorecard

LONGEST_NAME = 100
LARGEST_SCORE = 1e12


@dataclass(frozen=True, slots=True)
class Receipt:
    """`weights` are those behind `score`, which may since have changed in the course."""

    student: str = ""
    submitted_at: datetime | None = None
    score: float | None = None
    weights: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def issue(cls, student: str, card: Scorecard | None) -> Receipt:
        now = datetime.now(UTC).replace(microsecond=0)
        if not card:
            return cls(student, now)
        weights = {result.id: result.max_score for result in card.results if result.required}
        return cls(student, now, card.score, weights)

    def to_json(self) -> dict[str, Any]:
        return {
            "student": self.student,
            "submitted_at": self.submitted_at and self.submitted_at.isoformat(),
            "score": self.score,
            "weights": dict(self.weights),
        }

    @classmethod
    def from_json(cls, claimed: object) -> Receipt:
        """Whatever makes sense in a receipt that anyone could have edited."""
        fields = _table(claimed)
        student, weights = fields.get("student"), _table(fields.get("weights"))
        return cls(
            printable(student.strip()[:LONGEST_NAME]) if isinstance(student, str) else "",
            _moment(fields.get("submitted_at")),
            fields["score"] if _is_score(fields.get("score")) else None,
            {name: weight for name, weight in weights.items() if _is_score(weight)},
        )


def stamped(document: dict[str, Any], chapter: str, receipt: Receipt) -> dict[str, Any]:
    """The same notebook, with this receipt in place of any earlier one."""
    ours = {**kit_metadata(document), "chapter": chapter, "receipt": receipt.to_json()}
    return {**document, "metadata": {**_table(document.get("metadata")), "bootcamp": ours}}


def receipt_of(document: dict[str, Any]) -> Receipt:
    """An empty receipt stands for none."""
    return Receipt.from_json(kit_metadata(document).get("receipt"))


def kit_metadata(document: dict[str, Any]) -> dict[str, Any]:
    return _table(_table(document.get("metadata")).get("bootcamp"))


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _is_score(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= LARGEST_SCORE


def _moment(value: Any) -> datetime | None:
    try:
        moment = datetime.fromisoformat(value)
        return moment.astimezone(UTC) if moment.tzinfo else None
    except (TypeError, ValueError, OverflowError):
        return None
