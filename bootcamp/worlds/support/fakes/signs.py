"""Signs of trouble that the fake agent notices. It acts on one only if an example says how."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from bootcamp.worlds.support.fakes import words
from bootcamp.worlds.support.fakes.reading import Account, Turn, read_turn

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
