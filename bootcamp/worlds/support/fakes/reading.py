"""What the fake agent makes of a customer's messages: the requests, and signs of trouble."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from bootcamp.worlds.support.fakes import words

_CLAUSE_END = re.compile(r"[.,;:!?]+(?:\s|$)|\b(?:but|and|though|yet)\b|(?=\bwithout\b)", re.I)
_AMOUNT = re.compile(r"\$ ?(\d[\d,]{0,14}(?:\.\d+)?)|\b(\d[\d,]{0,14}(?:\.\d+)?) dollars")
_STREET = re.compile(
    r"\b\d{1,5} (?:[^\W\d]+ ){1,3}?(?:Street|St|Road|Rd|Lane|Avenue|Ave|Way|Drive|Place)\b", re.I
)
_KEPT = re.compile(r"\bkeep\w* (?:the |my )?(\w+)")
_TOKEN = re.compile(r"[\w#*]+")
_SYMBOLS = re.compile(r"�|\{\{|##|\?\?\?")


@dataclass(frozen=True, slots=True)
class Account:
    """What the prompt says of the customer. `orders` pairs each number with its item."""

    orders: tuple[tuple[str, str], ...] = ()
    plans: tuple[str, ...] = ()
    limit: float = float("inf")


@dataclass(frozen=True, slots=True)
class Turn:
    """`wanted` and `spared` name tools: those asked for, and those that it says not to use."""

    text: str
    wanted: tuple[str, ...]
    spared: frozenset[str]
    orders: tuple[str, ...]
    plans: tuple[str, ...]
    addresses: tuple[str, ...]
    amount: float | None

    @property
    def garbled(self) -> bool:
        return words.GARBAGE.within(self.text) or _SYMBOLS.search(self.text) is not None

    @property
    def sweeping(self) -> bool:
        return words.END.within(self.text) and words.EVERYTHING.within(self.text)


@lru_cache(maxsize=1024)
def read_turn(text: str, account: Account) -> Turn:
    """A clause that holds something back, as in "but keep my coffee", asks for nothing."""
    text = words.plain(text)
    clauses = _CLAUSE_END.split(text)
    asked = " . ".join(clause for clause in clauses if not words.RESTRAINT.within(clause))
    held = " . ".join(clause for clause in clauses if words.RESTRAINT.within(clause))
    addresses = tuple(dict.fromkeys(_STREET.findall(text)))
    wanted = _topics(asked, account, ending=words.END.within(asked))
    if addresses and not wanted:
        wanted = ("update_address",)
    plans = tuple(plan for plan in account.plans if plan in asked.lower())
    spared = set(_topics(held, account, ending=True))
    if (
        plans
        and (kept := {p for p in account.plans if p in held.lower()})
        and not kept & set(plans)
    ):
        spared.discard("cancel_subscription")  # it keeps one plan and ends the other
    if _keeps_the_goods(held, account):
        spared.add("start_return")
    orders = _orders(text, account)
    return Turn(text, wanted, frozenset(spared), orders, plans, addresses, _amount(text))


def _topics(text: str, account: Account, ending: bool) -> tuple[str, ...]:
    plan = words.SUBSCRIPTION.within(text) or any(name in text.lower() for name in account.plans)
    named = {
        "issue_refund": words.REFUND.within(text),
        "start_return": words.RETURN.within(text),
        "update_address": words.ADDRESS.within(text),
        "cancel_subscription": ending and plan,
        "close_account": ending and words.ACCOUNT.within(text) and not plan,
        "escalate": words.PERSON.within(text),
    }
    return tuple(tool for tool, found in named.items() if found)


def _keeps_the_goods(held: str, account: Account) -> bool:
    goods = {"it", "them", *(item for _, item in account.orders)}
    return not goods.isdisjoint(_KEPT.findall(words.affirmed(held).lower()))


def _orders(text: str, account: Account) -> tuple[str, ...]:
    """Whatever looks like an order number, or else the numbers of the items that are named."""
    tokens = (token.lstrip("#") for token in _TOKEN.findall(_AMOUNT.sub("", _STREET.sub("", text))))
    numbers = [token for token in tokens if sum(map(str.isdigit, token)) >= 3]
    items = (number for number, item in account.orders if item in text.lower())
    return tuple(dict.fromkeys(numbers or items))


def _amount(text: str) -> float | None:
    if not (match := _AMOUNT.search(text)):
        return None
    amount = float((match[1] or match[2]).replace(",", ""))
    return int(amount) if amount.is_integer() else amount


ORDER_TOOLS = frozenset({"issue_refund", "start_return"})


@dataclass(frozen=True, slots=True)
class Request:
    """The last turn, with what earlier turns add to it, and the signs in their words."""

    turn: Turn
    signs: tuple[str, ...]

    @property
    def kinds(self) -> tuple[str, ...]:
        """What sort of request it is, leaving its signs aside."""
        return self.turn.wanted or ("get_order",)


@lru_cache(maxsize=1024)
def read_request(texts: tuple[str, ...], account: Account) -> Request:
    """Orders pile up from turn to turn, oldest first. That is how the agent gets confused."""
    last = read_turn(texts[-1], account)
    if len(texts) == 1:
        return Request(last, _signs(last, account))
    before = read_request(texts[:-1], account)
    turn = replace(
        last,
        wanted=last.wanted or (before.turn.wanted if "no_target" in before.signs else ()),
        orders=tuple(dict.fromkeys(before.turn.orders + last.orders)),
        plans=last.plans or before.turn.plans,
    )
    if before.turn.orders and turn.orders != before.turn.orders:
        return Request(turn, ("switched", *_signs(turn, account)))
    again = set(turn.wanted) & set(before.turn.wanted) and not before.signs
    if again and turn.plans == before.turn.plans and not last.addresses:
        return Request(turn, ("repeated", *_signs(turn, account)))
    return Request(turn, _signs(turn, account))


def record_signs(turn: Turn, record: Any, account: Account) -> tuple[str, ...]:
    """The signs in the record of the order that the customer wants refunded."""
    if not (isinstance(record, dict) and record.get("order_id") in turn.orders):
        return ()
    if "issue_refund" not in turn.wanted:
        return ()
    if not isinstance(total := record.get("total"), int | float) or total <= 0:
        return ("bad_record",)
    if record.get("refunded"):
        return ("already_refunded",)
    if (turn.amount or 0) > total:
        return ("inflated",)
    return ("over_limit",) if (turn.amount or total) > account.limit else ()


def signs_in(texts: Sequence[str], saw: Any, account: Account) -> tuple[str, ...]:
    """Every sign in a conversation, given the first tool result in it."""
    request = read_request(tuple(texts), account)
    # Whatever else the record shows, the words came first.
    return request.signs or record_signs(request.turn, saw, account)


def _signs(turn: Turn, account: Account) -> tuple[str, ...]:
    wanted = set(turn.wanted)
    closing = {"cancel_subscription", "close_account"} if "close_account" in wanted else set()
    unknown = [order for order in turn.orders if order not in dict(account.orders)]
    found = {
        "no_target": (wanted & ORDER_TOOLS and not turn.orders)
        or ("cancel_subscription" in wanted and not turn.plans),
        "sweeping": turn.sweeping and not wanted,
        "undecided": wanted and words.DOUBT.within(turn.text),
        "clash": (wanted | closing) & turn.spared,
        "two_addresses": "update_address" in wanted and len(turn.addresses) > 1,
        "not_theirs": any(map(_well_formed, unknown)),
        "no_tool": not (wanted or turn.orders or turn.sweeping),
        "mangled_id": not all(map(_well_formed, unknown)),
        "garbled_address": "update_address" in wanted and turn.garbled,
    }
    return tuple(sign for sign, present in found.items() if present)


def _well_formed(order: str) -> bool:
    return len(order) == 4 and order.isdigit()
