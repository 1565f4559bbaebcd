"""A model as a judge: it passes or fails one item, or picks the better of two."""

from collections.abc import Sequence
from dataclasses import dataclass

from bootcamp.errors import InputError
from bootcamp.judges.asking import ask_for_ruling, ask_for_winner
from bootcamp.judges.prompts import gate_messages, rank_messages
from bootcamp.judges.rulings import Ruling
from bootcamp.models import Model


@dataclass(frozen=True, slots=True)
class Judge:
    """`criteria` are sentences that the work must meet. `role` completes "You are ...".

    With `ask_again`, a reply that cannot be read is sent back once, with what is wrong with it.
    """

    model: Model
    criteria: Sequence[str]
    role: str = "a careful reviewer"
    ask_again: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.criteria, str) or not self.criteria:
            raise InputError("A judge needs its criteria as a list of one or more sentences.")

    def gate(self, item: str) -> Ruling:
        """Pass or fail. A reply that says neither, clearly, is `malformed`."""
        messages = gate_messages(self.role, self.criteria, item)
        return ask_for_ruling(self.model, messages, self.ask_again)

    def rank(self, first: str, second: str) -> int | None:
        """1 or 2 for the better item, or None for a malformed reply."""
        messages = rank_messages(self.role, self.criteria, first, second)
        return ask_for_winner(self.model, messages, self.ask_again)
