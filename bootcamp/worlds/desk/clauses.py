"""How the seats and the fake examiner read a clause.

A clause is one order, then perhaps `when` and conditions joined by `and`:
"Close the trade when age is above 60 and gain is below 0."
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from bootcamp.errors import InputError
from bootcamp.models.instructions import Instruction, Reader, Topic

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
    "atr": "the average true range: how far the price usually moves, in dollars",
    "rest": "minutes since the last trade ended",
    "remaining": "minutes until the day ends",
    "form": "the ledger's average result over the last five trades, in R",
    "gain": "what the open trade has made so far, in R",
    "age": "minutes since the open trade began",
}
VAGUE = {
    "it is failing": ("gain is below 0", "age is above 60 and gain is below 0"),
    "it is doing well": ("gain is above 0", "gain is above 2"),
    "it is too soon": ("rest is below 45", "rest is below 5"),
    "it is late": ("remaining is below 60", "remaining is below 15"),
}
"""Conditions with two meanings. A seat takes the first, which is the quicker to be true."""

_PROPOSE, _SET = "propose|suggest|recommend|open|enter?", "set|place|put|use|keep"
_TRADE = "trade|position|bet"
_ORDER_WORDS = {
    "buy": (f"{_PROPOSE} buy|long {_TRADE}?, go long", ""),
    "short": (f"{_PROPOSE} short {_TRADE}?, go|sell short", ""),
    "refuse": (
        f"refuse|reject|decline|block|veto|deny proposal|{_TRADE}?, turn down proposal|{_TRADE}",
        f"accept|approve|allow|permit proposal|{_TRADE}",
    ),
    "stop": (f"{_SET} stop loss? # atr away? entry?, {_SET} # atr stop", ""),
    "target": (f"{_SET}? target # r away? entry?, {_SET} # r target, take profit # r", ""),
    "risk": (f"risk|bet|stake # percent book|account? per? {_TRADE}?", ""),
    "trail": ("move|trail|shift stop # r, move|trail|shift stop breakeven|entry?", ""),
    "close": (
        f"close|exit|end|cut|abandon out? open? {_TRADE}? immediately?, get out {_TRADE}?,"
        " take profit",
        f"hold|keep {_TRADE} open?, leave {_TRADE} open|alone, let {_TRADE} run, stay {_TRADE}",
    ),
}
_READING_WORDS = {
    "atr": ("atr", "dollar"),
    "rest": ("rest time?", "minute|min"),
    "remaining": ("time? remaining|left time?", "minute|min"),
    "form": ("form", "r"),
    "gain": ("gain|profit", "r"),
    "age": ("age|open", "minute|min"),
}
_PLAIN = {
    "gain is below 0": "losing money?, loss, red, underwater, unprofitable",
    "gain is above 0": "winning, making money, profitable, profit",
    "news is above 0": "news good|positive, good|positive news",
    "news is below 0": "news bad|negative, bad|negative news",
}
_VAGUE_WORDS = {
    "it is failing": "failing, goes|going|turns wrong|bad|badly|against, trouble, not working",
    "it is doing well": "doing|going|goes well, working",
    "it is too soon": "too soon|hasty, hasty",
    "it is late": "too? late day?",
}
# The reader needs a sign to touch its number, and would take "stop to" for a verb.
_RESPELLINGS = (
    (r"(?<!\w)(?:minus|[-–−]) ?(?=\.?\d)", "-"),
    (r"\+ ?(?=\.?\d)", ""),
    (r"\b(the stop)(?:[- ]loss)? to\b", r"\1 at"),
    (r"\$ ?(\d*\.?\d+)", r"\1 dollars"),  # the reader drops the sign, and $50 is not 50R
)
# Whole ideas, put in the words of a reading before a clause is split into its parts.
_MORE = "more than|above|over|greater than|exceeds"
_REWORDINGS = (
    (r"(?<=\d),(?=\d\d?\b)", "."),
    (r"\bstill ", ""),
    (r"\bhalf an hour\b", "30 minutes"),
    (r"\b(?:an|one) hour\b", "60 minutes"),
    (r"\btwo hours\b", "120 minutes"),
    (r"^(after [\d.]+ \w+),? (.*)", r"\2 \1"),
    (r"\bolder than\b", "age above"),
    (r"\b(?:younger|newer) than\b", "age below"),
    (
        rf"\b(?:loss is|loss|has lost|loses|is losing|is down) (?:{_MORE}) (?=\.?\d)",
        "gain is below -",
    ),
    (rf"\b(?:has made|has gained|is up) (?:{_MORE}) (?=\.?\d)", "gain is above "),
)
_NUMBER = r"-?\d*\.?\d+"
_HOURS = re.compile(r"(\d*\.?\d+) hours?\b", re.IGNORECASE)
_BETWEEN = re.compile(rf"(\w+) is between ({_NUMBER}) and ({_NUMBER})", re.IGNORECASE)
# Conditions that come without "when": "after 60 minutes", and "losing trades".
_TUCKED_IN = (
    (re.compile(r" after (\d*\.?\d+) min(?:ute)?s?\b", re.IGNORECASE), r"age is above \1"),
    (re.compile(r" (losing|winning|failing)(?= (?:trade|position))", re.IGNORECASE), r"\1"),
)
# Without a comma, the order begins only after a word that surely ends a condition.
_ORDER_BEGINS = re.compile(
    r",? then |,|(?:(?<=\d)|(?<=losing)|(?<=failing)|(?<=minutes)) "
    r"(?=(?:never|do not|don't|close|exit|refuse|reject|propose|move|set|risk) )",
    re.IGNORECASE,
)
_CONDITION_BEGINS = re.compile(r"\b(?:whenever|when|if|once|as soon as|(unless))\b", re.IGNORECASE)


def _comparisons(reading: str) -> list[Topic]:
    name, unit = _READING_WORDS.get(reading, (reading, "atr"))

    def topic(side: str, verbs: str, sign: str, opposite: str, word: str) -> Topic:
        says = f"{name} {verbs}? {side}|{sign} # {unit}?"
        denies = f"{name} {opposite} # {unit}?"
        if reading in ("gain", "momentum", "stretch", "form"):
            says += f", {name} {word}"
        if reading == "remaining":
            says += f", {side} # {unit} remain|left"
        return Topic(f"{reading} {side}", f"{reading} is {side} 1", says, denies, "", about)

    about = "trade, position, current"
    return [
        topic("above", "rises|goes|climbs|gets", ">", "atmost|<=", "positive"),
        topic("below", "falls|goes|drops|dips|gets", "<", "atleast|>=", "negative"),
    ]


_ORDER_READER = Reader(
    Topic(action, ORDERS[action].replace("N", "1"), says, denies, sweeping=True)
    for action, (says, denies) in _ORDER_WORDS.items()
)
_CONDITION_READER = Reader(
    [
        *chain.from_iterable(map(_comparisons, READINGS)),
        *(
            Topic(name, name, says, about="trade, position")
            for name, says in (_PLAIN | _VAGUE_WORDS).items()
        ),
    ]
)


class Condition(NamedTuple):
    """`side` is `above` or `below`. A value equal to the limit is neither."""

    reading: str
    side: str
    limit: float

    def opposite(self) -> "Condition":
        """The condition that holds when this one does not, and so at the limit itself too."""
        side, way = ("below", math.inf) if self.side == "above" else ("above", -math.inf)
        return Condition(self.reading, side, math.nextafter(self.limit, way))

    def __str__(self) -> str:
        return f"{self.reading} is {self.side} {round(self.limit, 9) or 0:g}"


@dataclass(frozen=True, slots=True)
class Order:
    """What a clause says to do, and when. A `ban` says not to do it."""

    action: str
    amount: float
    conditions: tuple[Condition, ...]
    ban: bool = False

    def __str__(self) -> str:
        return ORDERS[self.action].replace("N", f"{self.amount:g}")

    def applies(self, saw: Mapping[str, float]) -> bool:
        """A condition on a reading that the seat did not have is false."""
        for reading, side, limit in self.conditions:
            value = saw.get(reading)
            if value is None or not (value > limit if side == "above" else value < limit):
                return False
        return True


@lru_cache(maxsize=1024)
def meanings(clause: str) -> tuple[Order, ...]:
    """Each order that a clause could mean. There are several only if a condition is vague.

    Wording that a seat cannot read raises `InputError`, so that no clause is ignored in silence.
    """
    text, tucked_in = _reworded(" ".join(clause.split()).removesuffix("."))
    order, conditions, unless = _split(text)
    action, amount, ban = _order(order, clause)
    conditions = tucked_in + conditions
    if unless and len(conditions) > 1:
        raise InputError(f"In {clause!r}, 'unless' may cover one condition or all. Use 'when'.")
    choices = product(*(_condition(part, clause, unless) for part in conditions))
    orders = tuple(Order(action, amount, tuple(chain(*choice)), ban) for choice in choices)
    named = {condition.reading for each in orders for condition in each.conditions}
    if action not in ("close", "trail") and (unseen := named & {"gain", "age"}):
        raise InputError(
            f"{clause!r} is about a trade that is not open yet, so it has no {min(unseen)}."
        )
    return orders


def read_clause(clause: str) -> Order:
    """The meaning that a seat takes."""
    return meanings(clause)[0]


def _reworded(text: str) -> tuple[str, list[str]]:
    """The clause in plainer words, and the conditions taken out of it that had no "when"."""
    for pattern, plain in _REWORDINGS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    text = _HOURS.sub(lambda hours: f"{float(hours[1]) * 60:g} minutes", text)
    text = _BETWEEN.sub(_both_ends, text)
    conditions = []
    for phrase, condition in _TUCKED_IN:
        if found := phrase.search(text):
            conditions.append(found.expand(condition))
            text = phrase.sub("", text, count=1)
    return text, conditions


def _both_ends(between: re.Match[str]) -> str:
    reading, (low, high) = between[1], sorted(between.group(2, 3), key=float)
    return f"{reading} is above {low} and {reading} is below {high}"


def _split(text: str) -> tuple[str, list[str], bool]:
    """The order, its conditions, and whether they came after "unless"."""
    if not (joint := _CONDITION_BEGINS.search(text)):
        return text, [], False
    order, conditions = text[: joint.start()], text[joint.end() :]
    if not order:  # "When it is late, close the trade"
        conditions, order = [*_ORDER_BEGINS.split(conditions, maxsplit=1), ""][:2]
    return order, re.split(r"\b(?:and|but)\b", conditions, flags=re.IGNORECASE), bool(joint[1])


def _order(text: str, clause: str) -> tuple[str, float, bool]:
    said = _one(_ORDER_READER, text)
    no_amount = (
        said
        and said.topic == "trail"
        and not said.values
        and not re.search(r"(?i)breakeven|entry", text)
    )
    # "Move the stop" does not say where to, and "Never risk 2%" does not say what to do instead.
    if not said or (no_amount if said.wanted else said.values):
        orders = "; ".join(ORDERS.values())
        raise InputError(f"A seat cannot follow {clause!r}. Its orders: {orders}.")
    amount = float(said.values[0]) if said.values else 0.0
    if said.topic in ("stop", "target", "risk") and amount <= 0:
        raise InputError(f"The amount in {clause!r} must be above 0.")
    return said.topic, amount, not said.wanted


def _condition(text: str, clause: str, unless: bool) -> list[tuple[Condition, ...]]:
    """Each thing that one condition could mean."""
    said = _one(_CONDITION_READER, text)
    if said and said.topic in VAGUE and said.wanted and not unless:
        return [read_clause(f"Close when {each}").conditions for each in VAGUE[said.topic]]
    if not said or said.topic in VAGUE:
        raise InputError(
            f"A seat cannot follow {text.strip()!r} in {clause!r}. Write 'READING is above N' or "
            f"'READING is below N'. The readings: {', '.join(READINGS)}."
        )
    reading, side = said.topic.replace(" is ", " ").split()[:2]
    condition = Condition(reading, side, float(said.values[0]) if said.values else 0.0)
    return [(condition if said.wanted != unless else condition.opposite(),)]


def _one(reader: Reader, text: str) -> Instruction | None:
    """The text's single instruction, or None if it has several or cannot be read."""
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    reading = reader.read(text)
    return (
        reading.instructions[0] if len(reading.instructions) == 1 and not reading.unread else None
    )
