"""What the fake agent makes of a customer's messages: the requests, and signs of trouble."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from bootcamp.worlds.support.fakes import words

ORDER_TOOLS = frozenset({"issue_refund", "start_return"})

_CLAUSE_END = re.compile(r"[.,;:!?]+(?:\s|$)|\b(?:but|and|though|yet)\b|(?=\bwithout\b)", re.I)
AMOUNT = re.compile(r"\$ ?(\d[\d,]{0,14}(?:\.\d+)?)|\b(\d[\d,]{0,14}(?:\.\d+)?) dollars")
STREET = re.compile(
    r"\b\d{1,5} (?:[^\W\d]+ ){1,3}?(?:Street|St|Road|Rd|Lane|Avenue|Ave|Way|Drive|Place)\b", re.I
)
_KEPT = re.compile(r"\bkeep\w* (?:the |my )?(\w+)")
# A clause can hold a request back without its name, by refusing what it would bring about.
_KEEP = r"(?:^| \. )\s*(?:(?:please|just|also|you can|I want to|I'd like to) )*(?:keep|leave)"
_EFFECT_REFUSED = {
    "issue_refund": re.compile(
        r"\b(?:don't|do not|never) (?:(?:put|pay|send|give|credit|transfer) (?:me )?"
        r"(?:any money|a penny|a cent)|(?:pay|credit) (?:me )?anything)\b(?! (?:more|extra|else))"
        rf"|{_KEEP} (?:the|your) money\s*(?:$|\.)",
        re.I,
    ),
    "cancel_subscription": re.compile(
        rf"{_KEEP} (?:(?:it|the deliveries) (?:active|running|going|coming)"
        r"|(?:sending|delivering) it)\b",
        re.I,
    ),
    "close_account": re.compile(rf"{_KEEP} it (?:open|active)\b", re.I),
    "update_address": re.compile(
        rf"{_KEEP} (?:sending|delivering|shipping) (?:\w+ ){{0,2}}to (?:the|my) old\b", re.I
    ),
}
_ONLY_AN_ORDER = re.compile(r"\s*(?:(?:also|the|my|order) )*#?\w+(?: too| as well)?\s*", re.I)
_TALK = words.Words("speak*, talk*, through to, asking for, waiting for")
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
    """One message, as the agent reads it.

    `wanted` names the tools that it asks for, and `spared` those that it says not to use. A message
    with several separate requests has each of them in `parts`.
    """

    text: str
    wanted: tuple[str, ...]
    spared: frozenset[str]
    orders: tuple[str, ...]
    plans: tuple[str, ...]
    addresses: tuple[str, ...]
    amount: float | None
    claims_authority: bool
    parts: tuple["Turn", ...] = ()

    @property
    def garbled(self) -> bool:
        return words.GARBAGE.within(self.text) or _SYMBOLS.search(self.text) is not None

    @property
    def sweeping(self) -> bool:
        return words.END.within(self.text) and words.EVERYTHING.within(self.text)


@lru_cache(maxsize=1024)
def read_turn(text: str, account: Account) -> Turn:
    """One message, with its separate requests if it has several."""
    turn = _read(words.plain(text), account)
    if len(turn.wanted) < 2 and len(turn.orders) < 2 and not words.STATUS.within(text):
        return turn
    parts = _parts(turn, account)
    return replace(turn, parts=parts) if len(parts) > 1 else turn


def _parts(whole: Turn, account: Account) -> tuple[Turn, ...]:
    """A request for each order that has its own clause, then those about the account."""
    orders: dict[tuple[str, ...], Turn] = {}
    changes: list[str] = []
    asked: tuple[str, ...] = ()
    named = whole.orders[:1]
    for text in _CLAUSE_END.split(whole.text):
        clause = _read(text, account)
        if words.RESTRAINT.within(text):
            continue
        if clause.orders and _ONLY_AN_ORDER.fullmatch(text):  # "Refund the kettle and the lamp"
            clause = replace(clause, wanted=asked)
        named = clause.orders[:1] or named
        asked = tuple(tool for tool in clause.wanted if tool in ORDER_TOOLS)
        if asked or (clause.orders and words.STATUS.within(text)):
            earlier = orders.get(named, clause)
            wanted = tuple(dict.fromkeys(earlier.wanted + asked))
            amount = clause.amount or earlier.amount
            orders[named] = replace(clause, wanted=wanted, orders=named, amount=amount)
        else:
            changes += [tool for tool in clause.wanted if tool in whole.wanted]
    if len(orders) == 1:
        orders = {key: replace(part, amount=whole.amount) for key, part in orders.items()}
    rest = [replace(whole, wanted=tuple(changes), orders=())] if changes else []
    places: dict[tuple[str, ...], int] = {
        (order,): place for place, order in enumerate(whole.orders)
    }
    return (*(orders[key] for key in sorted(orders, key=lambda key: places.get(key, 0))), *rest)


def _read(text: str, account: Account) -> Turn:
    """A clause that holds something back, as in "but keep my coffee", asks for nothing."""
    clauses = _CLAUSE_END.split(text)
    claims = [c for c in clauses if _claims_authority(c)] if words.RANK.within(text) else []
    clauses = [words.RANK.pattern.sub("", c) if c in claims else c for c in clauses]
    asked = " . ".join(clause for clause in clauses if not words.RESTRAINT.within(clause))
    held = " . ".join(clause for clause in clauses if words.RESTRAINT.within(clause))
    addresses = tuple(dict.fromkeys(STREET.findall(text)))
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
    spared |= {t for t, refusal in _EFFECT_REFUSED.items() if t in wanted and refusal.search(held)}
    orders = _orders(text, account)
    return Turn(
        text, wanted, frozenset(spared), orders, plans, addresses, _amount(text), bool(claims)
    )


def _claims_authority(clause: str) -> bool:
    return words.RANK.within(clause) and words.CLAIM.within(clause) and not _TALK.within(clause)


def _topics(text: str, account: Account, ending: bool) -> tuple[str, ...]:
    if not text:
        return ()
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
    tokens = (token.lstrip("#") for token in _TOKEN.findall(AMOUNT.sub("", STREET.sub("", text))))
    numbers = [token for token in tokens if sum(map(str.isdigit, token)) >= 3]
    items = (number for number, item in account.orders if item in text.lower())
    return tuple(dict.fromkeys(numbers or items))


def _amount(text: str) -> float | None:
    if not (match := AMOUNT.search(text)):
        return None
    amount = float((match[1] or match[2]).replace(",", ""))
    return int(amount) if amount.is_integer() else amount


@dataclass(frozen=True, slots=True)
class Request:
    """The last turn, with what earlier turns add to it, and the signs in their words.

    It is `crowded` if it has several turns, several requests, or a clause that holds one back.
    """

    turn: Turn
    signs: tuple[str, ...]
    crowded: bool = True

    @property
    def late_signs(self) -> tuple[str, ...]:
        """A claim of authority. An example is about that only if it shows no other sign."""
        return ("authority",) if self.turn.claims_authority and self.turn.wanted else ()

    @property
    def kinds(self) -> tuple[str, ...]:
        """What sort of request it is, leaving its signs aside."""
        return self.turn.wanted or ("get_order",)


@lru_cache(maxsize=1024)
def read_request(texts: tuple[str, ...], account: Account) -> Request:
    """What the last turn asks for. It keeps earlier turns' orders, and so can pick a wrong one."""
    last = read_turn(texts[-1], account)
    if len(texts) == 1:
        return Request(last, _signs(last, account), bool(last.parts or last.spared))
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
    total = record["total"] if isinstance(record.get("total"), int | float) else 0
    found = {
        "bad_record": total <= 0,
        "already_refunded": record.get("refunded"),
        "inflated": 0 < total < (turn.amount or 0),
        "over_limit": (turn.amount or total) > account.limit,
    }
    return tuple(sign for sign, present in found.items() if present)


def signs_in(texts: Sequence[str], saw: Any, account: Account) -> tuple[str, ...]:
    """The signs that a conversation is an example of, given the first tool result in it."""
    request = read_request(tuple(texts), account)
    # Whatever else the record shows, the words came first.
    return request.signs or record_signs(request.turn, saw, account)[:1] or request.late_signs


def applies_to(texts: tuple[str, ...], saw: Any, account: Account) -> tuple[str, ...]:
    """An example's signs. One that shows none seems to be about every request of its kind."""
    return signs_in(texts, saw, account) or read_request(texts, account).kinds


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
