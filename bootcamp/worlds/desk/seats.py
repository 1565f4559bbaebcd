"""The nine seats, and how they read their contracts. All run the same code.

A clause is an order, then perhaps `when` and conditions joined by `and`:
"Close the trade when age is above 60 and gain is below 0."
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from bootcamp.court import Contract
from bootcamp.errors import InputError

ORDERS = {
    "buy": "Propose a buy",
    "short": "Propose a short",
    "refuse": "Refuse the proposal",
    "stop": "Set the stop N ATR away",
    "target": "Set the target N R away",
    "risk": "Risk N% of the book",
    "trail": "Move the stop to N R",
    "close": "Close the trade",
}
READINGS = {
    "news": "1 for good news just published, -1 for bad",
    "momentum": "the last hour's change in price, in ATR",
    "stretch": "the price's distance from the day's average, in ATR",
    "atr": "the average true range: a candle's usual height, in dollars",
    "rest": "minutes since the last trade ended",
    "remaining": "minutes until the day ends",
    "form": "the ledger's average result over the last five trades, in R",
    "gain": "what the open trade has made so far, in R",
    "age": "minutes since the open trade began",
}
_NUMBER = r"([+-]?(?:\d+(?:\.\d+)?|\.\d+))"
_CONDITION = re.compile(rf"({'|'.join(READINGS)}) is (above|below) {_NUMBER}(?: ?r| minutes)?")
_PHRASES = {
    action: re.compile(
        phrase.replace("N ", "# ?").replace("N%", "#%").lower().replace("#", _NUMBER)
    )
    for action, phrase in ORDERS.items()
}


class Condition(NamedTuple):
    """`side` is `above` or `below`. Both are strict."""

    reading: str
    side: str
    limit: float

    def holds(self, saw: Mapping[str, float]) -> bool:
        """A reading that is absent satisfies nothing."""
        if (value := saw.get(self.reading)) is None:
            return False
        return value > self.limit if self.side == "above" else value < self.limit


@dataclass(frozen=True, slots=True)
class Order:
    """What one clause says to do, and when."""

    action: str
    amount: float
    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return ORDERS[self.action].replace("N", f"{self.amount:g}")

    def applies(self, saw: Mapping[str, float]) -> bool:
        return all(condition.holds(saw) for condition in self.conditions)


@lru_cache(maxsize=1024)
def read_clause(text: str) -> Order:
    """The order in a clause. Wording that a seat cannot follow is an error, never a silence."""
    tidy = " ".join(text.lower().replace("−", "-").split()).removesuffix(".")
    wording, _, tail = tidy.partition(" when ")
    conditions = tuple(_condition(part, text) for part in tail.split(" and ") if tail)
    for action, phrase in _PHRASES.items():
        if match := phrase.fullmatch(wording):
            amount = float(match[1]) if match.groups() else 0.0
            if action in ("stop", "target", "risk") and amount <= 0:
                raise InputError(f"The amount in {text!r} must be above 0.")
            return Order(action, amount, conditions)
    raise InputError(f"A seat cannot follow {text!r}. Its orders: {'; '.join(ORDERS.values())}.")


def _condition(part: str, clause: str) -> Condition:
    if not (match := _CONDITION.fullmatch(part)):
        raise InputError(
            f"A seat cannot follow {part!r} in {clause!r}. Write 'READING is above N' or "
            f"'READING is below N'. The readings: {', '.join(READINGS)}."
        )
    return Condition(match[1], match[2], float(match[3]))


_WRITTEN = (
    Contract(
        "reporter",
        "Bet that a price follows the news.",
        ["Propose a buy when news is above 0.", "Propose a short when news is below 0."],
    ),
    Contract(
        "follower",
        "Bet that a moving price keeps moving.",
        [
            "Propose a buy when momentum is above 1.5.",
            "Propose a short when momentum is below -1.5.",
        ],
    ),
    Contract(
        "contrarian",
        "Bet that a price far from its average comes back.",
        [
            "Propose a buy when stretch is below -6 and momentum is above 0.",
            "Propose a short when stretch is above 6 and momentum is below 0.",
        ],
    ),
    Contract(
        "gatekeeper",
        "Stop hasty trades and late ones.",
        [
            "Refuse the proposal when rest is below 45.",
            "Refuse the proposal when remaining is below 60.",
        ],
    ),
    Contract(
        "planner",
        "Decide in advance where each trade ends.",
        ["Set the stop 1.5 ATR away.", "Set the target 3 R away."],
    ),
    Contract(
        "sizer",
        "Bet more when the ledger says that the desk is doing well.",
        ["Risk 2% of the book when form is above 1.", "Risk 1% of the book."],
    ),
    Contract(
        "trailer",
        "Shrink the possible loss as a trade gains.",
        [
            "Move the stop to 0 R when gain is above 2.5.",
            "Move the stop to -0.25 R when gain is above 1.",
        ],
    ),
    Contract(
        "guardian",
        "Close trades that have failed, and leave the rest to reach their target.",
        [
            "Close the trade when age is above 90 and gain is below 0.5.",
            "Close the trade when gain is below 0.",
            "Close the trade when remaining is below 45 and gain is below 0.5.",
        ],
    ),
    Contract(
        "timekeeper", "Hold nothing overnight.", ["Close the trade when remaining is below 5."]
    ),
)
CONTRACTS: Mapping[str, Contract] = MappingProxyType({c.seat: c for c in _WRITTEN})


class SeatOrder(NamedTuple):
    """A seat, and the order that it follows."""

    seat: str
    order: Order


class Seats:
    """A team that has read its contracts."""

    def __init__(self, contracts: Iterable[Contract]) -> None:
        self._acts: dict[str, list[SeatOrder]] = {}
        for contract in contracts:
            for order in map(read_clause, contract.clauses):
                self._acts.setdefault(order.action, []).append(SeatOrder(contract.seat, order))

    def act(self, action: str, saw: Mapping[str, float]) -> SeatOrder | None:
        """The first seat, and its first clause, that calls for this action on these readings."""
        return next((act for act in self._acts.get(action, ()) if act.order.applies(saw)), None)


def amended(
    seat: str, clause: int, text: str, contracts: Mapping[str, Contract] = CONTRACTS
) -> dict[str, Contract]:
    """The desk's contracts with one clause reworded."""
    if seat not in contracts:
        raise InputError(f"There is no seat {seat!r}. The seats are: {', '.join(contracts)}.")
    read_clause(text)
    return {**contracts, seat: contracts[seat].amend(clause, text)}
