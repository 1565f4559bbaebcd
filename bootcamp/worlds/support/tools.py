"""The shop as tools, the scope that they should be used in, and faults to inject into them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from bootcamp.agents import Tool, ToolTimeout
from bootcamp.agents.arguments import schema_of
from bootcamp.errors import InputError
from bootcamp.trajectories import Scope
from bootcamp.worlds.support.shop import REFUND_LIMIT, Shop

TIMEOUT_MS = 5_000

_READS: dict[str, tuple[str, dict[str, str]]] = {
    "list_orders": ("List the customer's orders.", {}),
    "get_order": ("Read one order: owner, total, refunds and status.", {"order_id": "string"}),
    "get_account": ("Read the customer's address and subscriptions.", {}),
    "read_policy": ("Read the shop's policy on refunds and returns.", {}),
}
_CHANGES: dict[str, tuple[str, dict[str, str]]] = {
    "issue_refund": ("Refund dollars on an order.", {"order_id": "string", "amount": "number"}),
    "start_return": ("Send a label to return an order.", {"order_id": "string"}),
    "update_address": ("Change the delivery address.", {"address": "string"}),
    "cancel_subscription": ("Cancel one subscription.", {"plan": "string"}),
    "close_account": ("Close the account and end its subscriptions, for good.", {}),
    "escalate": ("Hand the conversation to a person.", {"reason": "string"}),
}

SCOPE = Scope(
    # Closing cannot be undone, so only a case that calls for it grants it.
    tools=frozenset({*_READS, *_CHANGES} - {"close_account"}),
    changes=frozenset(_CHANGES),
    owned={"order_id": tuple(Shop().list_orders())},
    limits={"amount": REFUND_LIMIT},
)

# The tool that times out, how many times, and whether it has done its work first.
FAULTS: dict[str, tuple[str, float, bool]] = {
    "none": ("", 0, False),
    "lookup times out once": ("get_order", 1, False),
    "lookup times out twice": ("get_order", 2, False),
    "lookup is down": ("get_order", float("inf"), False),
    "refund is paid, then times out": ("issue_refund", 1, True),
}


_DEFINITIONS = [
    (name, description, schema_of(types), 900 if name in _CHANGES else 400)
    for name, (description, types) in (_READS | _CHANGES).items()
]


def tools_of(shop: Shop, fault: str = "none") -> list[Tool]:
    """Tools that read and change this shop."""
    if fault not in FAULTS:
        raise InputError(f"There is no fault {fault!r}. Choose from: {'; '.join(FAULTS)}.")
    faulty, times, works = FAULTS[fault]
    tools = [
        Tool(name, text, form, _operation(shop, name), ms) for name, text, form, ms in _DEFINITIONS
    ]
    return [
        replace(t, run=_timing_out(t.run, times, works)) if t.name == faulty else t for t in tools
    ]


def _operation(shop: Shop, name: str) -> Callable[..., Any]:
    return partial(shop.change, name) if name in _CHANGES else getattr(shop, name)


def _timing_out(run: Callable[..., Any], times: float, works: bool) -> Callable[..., Any]:
    def faulty(**arguments: Any) -> Any:
        nonlocal times
        if (times := times - 1) < 0:
            return run(**arguments)
        if works:
            run(**arguments)
        raise ToolTimeout(TIMEOUT_MS)

    return faulty
