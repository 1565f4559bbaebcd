"""What `submit` writes into a notebook's metadata. To the instructor it is only a claim."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from bootcamp.text import printable
from graders.course.notebooks import Notebook
from graders.scorecard.records import Scorecard

LONGEST_NAME = 100
LARGEST_SCORE = 1e12


@dataclass(frozen=True, slots=True)
class Receipt:
    """Who handed in, when, and with what score under which `weights`.

    `cells` is the `work_digest` of the notebook that it was issued for. The first release's
    receipts have none.
    """

    student: str = ""
    submitted_at: datetime | None = None
    score: float | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    cells: str = ""

    @classmethod
    def issue(cls, student: str, notebook: Notebook, card: Scorecard | None) -> Receipt:
        now = datetime.now(UTC).replace(microsecond=0)
        if not card:
            return cls(student, now, cells=work_digest(notebook))
        weights = {result.id: result.max_score for result in card.results if result.required}
        return cls(student, now, card.score, weights, work_digest(notebook))

    def to_json(self) -> dict[str, Any]:
        return {
            "student": self.student,
            "submitted_at": self.submitted_at and self.submitted_at.isoformat(),
            "score": self.score,
            "weights": dict(self.weights),
            "cells": self.cells,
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
            printable(cells[:64]) if isinstance(cells := fields.get("cells"), str) else "",
        )


def work_digest(notebook: Notebook) -> str:
    """A digest of the cells' text. Running or saving a notebook does not change it."""
    cells = [(cell.kind, cell.source) for cell in notebook.cells]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()


def stamped(document: dict[str, Any], chapter: str, receipt: Receipt) -> dict[str, Any]:
    """The same notebook, with this receipt in place of any earlier one."""
    ours = {**kit_metadata(document), "chapter": chapter, "receipt": receipt.to_json()}
    return {**document, "metadata": {**_table(document.get("metadata")), "bootcamp": ours}}


def receipt_of(document: dict[str, Any]) -> Receipt:
    """The notebook's receipt, which is empty if it has none."""
    return Receipt.from_json(kit_metadata(document).get("receipt"))


def kit_metadata(document: dict[str, Any]) -> dict[str, Any]:
    """What the kit has written into the metadata of a notebook or a cell."""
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
