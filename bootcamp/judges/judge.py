"""A model as a judge: it gates one item, or ranks two."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bootcamp.errors import InputError
from bootcamp.judges.prompts import gate_messages, rank_messages
from bootcamp.judges.rulings import Ruling
from bootcamp.models import Model
from bootcamp.models.asking import MalformedReply, read_object


@dataclass(frozen=True, slots=True)
class Judge:
    """`criteria` are sentences that the work must meet. `role` completes "You are ..."."""

    model: Model
    criteria: Sequence[str]
    role: str = "a careful reviewer"

    def __post_init__(self) -> None:
        if isinstance(self.criteria, str) or not self.criteria:
            raise InputError("A judge needs its criteria as a list of one or more sentences.")

    def gate(self, item: str) -> Ruling:
        """Pass or fail. A reply that says neither, clearly, is `malformed`."""
        reply = self.model.complete(gate_messages(self.role, self.criteria, item))
        try:
            said = read_object(reply.text, ["verdict"])
        except MalformedReply as error:
            return Ruling("malformed", str(error))
        if (verdict := _word(said["verdict"])) not in ("pass", "fail"):
            return Ruling("malformed", "the verdict is neither pass nor fail")
        score = said.get("score")
        return Ruling(
            "pass" if verdict == "pass" else "fail",
            str(said.get("reason", "")),
            score if type(score) in (int, float) else None,
        )

    def rank(self, first: str, second: str) -> int | None:
        """1 or 2 for the better item, or None for a malformed reply."""
        reply = self.model.complete(rank_messages(self.role, self.criteria, first, second))
        try:
            return {"a": 1, "b": 2}.get(_word(read_object(reply.text, ["winner"])["winner"]))
        except MalformedReply:
            return None


def _word(value: Any) -> str:
    return value.strip().lower() if isinstance(value, str) else ""
