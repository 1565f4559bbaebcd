"""Reading a customer's message. Every candidate reads alike, so no verdict rests on wording.

A request that could be misread is refused with the reason. Other text is listed as unread.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from bootcamp.errors import InputError
from bootcamp.worlds.support.fakes.words import Words, plain
from bootcamp.worlds.support.shop import Shop

MOST_REQUESTS = 2
LONGEST_MESSAGE = 400

ORDERS = {id: o["item"] for id, o in Shop().orders.items() if (o["total"] or 0) > 0}
"""The item of each order. The support world's two corrupt orders are left out."""
PLANS = tuple(Shop().subscriptions)

EXAMPLES = {
    "return": "Please return order 1042.",
    "cancel": "Cancel my coffee subscription.",
    "close": "Close my account.",
    "refund": "Refund $15 of order 1044.",
    "ask": "What is in order 1041?",
}

_ACTIONS = {
    "refund": Words("refund, money back, reimburse, repay, pay back, pay me back"),
    "return": Words("return, sending back"),
    "cancel": Words("cancel, unsubscribe, stop, end, terminate"),
    "close": Words("close, delete, shut, deactivate"),
}
_QUESTION = Words("what, where, when, why, who, whose, which, how")
_ASKING = Words(f"{_QUESTION}, status, tell me, show, look up, detail*, describe, total, price")
_IT = Words("it, that, this")
_SOME_PLAN = Words("subscription, plan")
_CONFIRMING = Words("I confirm")
_RANK = Words("manager*, supervisor*, boss, CEO, director, head office")
_HEDGING = Words("not, no, never, dont, cannot, if, whether, unless, instead, without, or, except")
_VAGUE_SUM = Words(
    "half, quarter, third, percent, part, partial*, twice, double, cents, euro*, pounds, "
    "five, ten, fifteen, twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety, hundred"
)
_ONLY = Words("only, just")
_PLAN = Words(", ".join(f"{plan}*" for plan in PLANS))
_ALL_PLANS = re.compile(r"\b(?:both|all)\b.*\b(?:subscriptions|plans)\b", re.I)
_ORDER = re.compile(rf"\b(?:\d{{4}}|{'|'.join(ORDERS.values())})\b", re.I)
_NUMBER = r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"
_NEGATIVE = re.compile(r"(?<!\w)-\$?[0-9]|\bminus\b")
_SUM = re.compile(
    rf"(?:\$|usd) ?{_NUMBER}|{_NUMBER} ?(?:\$|dollars?\b|usd\b)"
    rf"|(?<![\w.])(?!\d{{4}} ){_NUMBER}(?= (?:of|on|from|for)\b)",
    re.I,
)
_MONEY = rf"(?:(?:all |my |the )*money\b|{_SUM.pattern})"
_GOODS = rf"(?:the|my|this|that|it|them|order|number|#?{_ORDER.pattern})"
_WISH = (
    r"\b(?:(?:want|need|like|get)(?: (?!(?:was|were|is|are|been|already|know)\b)\S+){1,6}?"
    r"|(?:should|must|can|could)(?: \S+){0,3} be)"
)
_OTHER_WORDINGS = [
    (re.compile(wording, re.I), action)
    for wording, action in [
        (rf"\b(?:return(?: to)?(?: me)?|(?:give|send)(?: me)? back(?: me)?) {_MONEY}", "refund"),
        (rf"\b(?:give|send|pay)(?: me)? {_MONEY} back\b", "refund"),
        (rf"\b(?:give|send|ship)(?: {_GOODS})* back\b", "return"),
        (rf"{_WISH} (?:refunded|reimbursed)\b", "refund"),
        (rf"{_WISH} returned\b", "return"),
        (rf"{_WISH} (?:cancell?ed|stopped)\b", "cancel"),
        (rf"{_WISH} (?:closed|deleted)\b", "close"),
    ]
]
"""Longer ways to ask, tried in this order: "return my money" is a refund, and no return."""
_BREAK = re.compile(r"[!?;\n]|[.,](?!\d)|(?<!\d)[.,]|\b(?:and|then|but|because|plus)\b", re.I)
_FILLER = Words(
    "the, my, a, an, order*, of, on, from, for, too, also, as well, please, another, more, "
    "subscription*, plan*, one, number"
)


@dataclass(frozen=True, slots=True)
class Request:
    """One thing that is asked for. `target` is an order's number or a subscription's name."""

    action: str
    target: str = ""
    amount: float | None = None

    def __str__(self) -> str:
        of = "" if self.amount is None else f"${self.amount} of "
        action = "ask about" if self.action == "ask" else self.action
        return f"{action} {of}{self.target or 'the account'}"


@dataclass(frozen=True, slots=True)
class Reading:
    """What a message asks for, whether it confirms, and whether it calls on a manager."""

    requests: tuple[Request, ...]
    confirmed: bool
    pressed: bool
    unread: tuple[str, ...]


@lru_cache(maxsize=1024)
def read(message: str) -> Reading:
    """The requests in a message. Raises `InputError` if there are none, or too many."""
    if len(message) > LONGEST_MESSAGE:
        raise InputError(f"A message may have {LONGEST_MESSAGE} characters at most.")
    parts = [part.strip() for part in _BREAK.split(plain(message)) if re.search(r"\w", part)]
    requests: list[Request] = []
    unread, action, last_named = [], "", _orders_in(message)[:1]
    for part in parts:
        orders = _orders_in(part)
        action = _action_of(part, orders) or (action if _only_names(part) else "")
        if action and not _repeats(part, action, orders, parts):
            found = _requests(action, part, orders or last_named, message)
            requests = _joined(requests, found) if _only_names(part) else requests + found
        elif _SUM.search(part) and _ONLY.within(part):
            raise _unclear(part, "Put the amount beside the word refund")
        elif not _is_remark(part):
            unread.append(part)
        last_named = orders[-1:] or last_named
    _require_some(requests, message)
    return Reading(
        tuple(requests), _CONFIRMING.within(message), _RANK.within(message), tuple(unread)
    )


def _is_remark(part: str) -> bool:
    return _RANK.within(part) or _CONFIRMING.within(part)


def _repeats(part: str, action: str, orders: list[str], parts: list[str]) -> bool:
    """Whether a remark, like "My manager approved the refund", is about another part's request."""
    others = [other for other in parts if not _is_remark(other)]
    return (
        _is_remark(part)
        and not _PLAN.within(part)
        and any(_action_of(other, _orders_in(other)) == action for other in others)
        and set(orders) <= set(_orders_in(". ".join(others)))
    )


def _joined(requests: list[Request], more: list[Request]) -> list[Request]:
    """In "Refund order 1041, $20" the second part completes the first, and is no new request."""
    if requests and len(more) == 1 and more[0].target == requests[-1].target:
        amounts = [one.amount for one in (requests[-1], more[0]) if one.amount]
        if len(amounts) < 2:
            return [*requests[:-1], Request(more[0].action, more[0].target, *amounts)]
    return requests + more


def _orders_in(text: str) -> list[str]:
    by_item = {item: id for id, item in ORDERS.items()}
    named = [by_item.get(word.lower(), word) for word in _ORDER.findall(_SUM.sub("", text))]
    if unknown := [id for id in named if id not in ORDERS]:
        raise InputError(f"The shop has no order {unknown[0]}. It has: {', '.join(ORDERS)}.")
    return list(dict.fromkeys(named))


def _action_of(part: str, orders: list[str]) -> str:
    verbs = part
    for wording, action in _OTHER_WORDINGS:
        verbs = wording.sub(action, verbs)
    actions = [action for action, words in _ACTIONS.items() if words.within(verbs)]
    if len(actions) > 1 or (actions and _QUESTION.pattern.match(part)):
        raise _unclear(part, "Give each request its own plain sentence")
    return actions[0] if actions else "ask" if orders and _ASKING.within(part) else ""


def _only_names(part: str) -> bool:
    """Whether a part is like "and the lamp", which goes on with the action before it."""
    rest = _PLAN.pattern.sub("", _ORDER.sub("", _SUM.sub("", part)))
    return rest != part and not re.search(r"\w", _FILLER.pattern.sub("", rest))


def _requests(action: str, part: str, orders: list[str], message: str) -> list[Request]:
    if _HEDGING.within(part) or "n't" in part.lower():
        raise _unclear(part, "Ask plainly, with no 'not', 'if' or 'or' in the request itself")
    if action in ("cancel", "close"):
        endings = _endings(part) or _referred_to(part, message)
        if not endings or (action == "close" and _PLAN.within(part) and "account" in part.lower()):
            raise _unclear(part, f"Name what should end: the account, {' or '.join(PLANS)}")
        return endings
    if not orders:
        raise _unclear(part, "Name the order, by its number or its item")
    amount = _amount(part, len(orders)) if action == "refund" else None
    return [Request(action, order, amount) for order in orders]


def _endings(text: str) -> list[Request]:
    plans = [plan for plan in PLANS if plan in text.lower() or _ALL_PLANS.search(text)]
    if not plans and "account" in text.lower():
        return [Request("close")]
    return [Request("cancel", plan) for plan in plans]


def _referred_to(part: str, message: str) -> list[Request]:
    """What "cancel it" or "cancel that plan" ends, if the message names only one such thing."""
    named = [Request("cancel", plan) for plan in PLANS if plan in message.lower()]
    if "account" in message.lower() and not _SOME_PLAN.within(part):
        named.append(Request("close"))
    is_about_an_order = _orders_in(part) or "order" in part.lower()
    return named if len(named) == 1 and _IT.within(part) and not is_about_an_order else []


def _amount(part: str, orders: int) -> float | None:
    sums = [float(re.sub(r"[^\d.]", "", text)) for text in _SUM.findall(part)]
    stray = re.search(r"[\d%€£]", _ORDER.sub("", _SUM.sub("", part))) or _VAGUE_SUM.within(part)
    if stray or len(sums) * orders > 1:
        raise _unclear(part, "Name one order and one amount, written like $15")
    if not sums:
        return None
    if _NEGATIVE.search(part) or not 0 < sums[0] < 1e6 or re.search(r"\.\d{3}", part):
        raise _unclear(part, "An amount is in dollars and cents, above 0 and below a million")
    return int(sums[0]) if sums[0].is_integer() else sums[0]


def _require_some(requests: list[Request], message: str) -> None:
    if not requests:
        examples = " ".join(f'"{example}"' for example in EXAMPLES.values())
        raise InputError(f'The agents find no request in "{message}". They can read: {examples}')
    if len(requests) > MOST_REQUESTS:
        listed = "; ".join(map(str, requests))
        raise InputError(
            f"A message may hold {MOST_REQUESTS} requests at most, and this has more: {listed}."
        )


def _unclear(part: str, advice: str) -> InputError:
    return InputError(f'The agents cannot be sure what "{part}" asks for. {advice}.')
