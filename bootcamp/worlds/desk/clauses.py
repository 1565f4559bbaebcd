"""The small part of English that the simulated seats can read.

A clause is an order, then perhaps `when` and conditions joined by `and`:
"Close the trade when age is above 60 and gain is below 0."
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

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
