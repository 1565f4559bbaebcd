"""Judging by two signals: rules and a model judge must agree, or else a person reads the item."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Literal, TypeAlias

from bootcamp.judges.rulings import GateFunction, Item, Ruling, ruling_of

JointVerdict: TypeAlias = Literal["pass", "fail", "review"]


@dataclass(frozen=True)
class Signals(Generic[Item]):
    """One item, with the rules' ruling on it and the judge's."""

    item: Item
    rules: Ruling
    judge: Ruling

    @property
    def outcome(self) -> JointVerdict:
        """Their verdict if they agree, and otherwise "review". A malformed reply never agrees."""
        verdict = self.rules.verdict
        return verdict if verdict != "malformed" and verdict == self.judge.verdict else "review"


@dataclass(frozen=True, repr=False)
class Triage(Generic[Item]):
    """Every item with its two signals, in the order given."""

    entries: tuple[Signals[Item], ...]

    def with_outcome(self, outcome: JointVerdict) -> list[Signals[Item]]:
        """The entries that ended one way."""
        return [entry for entry in self.entries if entry.outcome == outcome]

    @property
    def queue(self) -> list[Signals[Item]]:
        """The disagreements, for a person to read."""
        return self.with_outcome("review")

    def __repr__(self) -> str:
        passed, failed = (len(self.with_outcome(outcome)) for outcome in ("pass", "fail"))
        return f"{passed} pass, {failed} fail, {len(self.queue)} to review."

    def _repr_html_(self) -> str:
        from bootcamp.judges.pictures import signal_square

        return signal_square(self)._repr_html_()


def triage(
    items: Iterable[Item], *, rules: GateFunction[Item], judge: GateFunction[Item]
) -> Triage[Item]:
    """Give every item to both the rules and the judge. Neither sees the other's ruling."""
    return Triage(
        tuple(Signals(item, ruling_of(rules, item), ruling_of(judge, item)) for item in items)
    )
