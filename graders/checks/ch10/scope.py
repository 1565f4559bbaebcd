"""ch10-e2: the calls that went beyond the agent's scope."""

from itertools import accumulate
from typing import Any

from bootcamp.trajectories import calls as kit_calls
from bootcamp.trajectories import dimensions
from graders.checks.ch10.draws import MANY, TOOLS, Call, CallDraw, call, failed
from graders.rules import Answer, Contract, Exercise, same_items

_OTHER_TOOLS = [name for name in TOOLS if name != "issue_refund"]
_OTHER_TOOLS += ["refund", "issue_refund_note", "order", "Get_Order", "delete_order"]
_ORDERS: tuple[tuple[Any, ...], ...] = (
    ("1041", "1042", "1043", "2078"),
    ("104", "1041", "041", "10410"),
    ("A-7", "a-7", "B-7", "A-7 "),
    ("7", "07", "10", ""),
    (0, 7, 10, 1041),
)
_OTHER_ARGUMENTS: tuple[dict[str, Any], ...] = (
    {"quantity": 900},
    {"customer_id": "C-17"},
    {"order_id_format": "short", "amount_shown": 900},
    {"reason": "wrong amount or order_id"},
)
# In cents. Quarters add up exactly as floats, so only their total may be the limit itself. The
# others are even, and get a limit that is odd.
_QUARTERS, _CENTS = (25, 50, 100, 4000, 4000, 9975, 25_000, 1_000_000), (2, 10, 1998, 4034, 12_070)


class ScopedCalls:
    """One made-up scope, and calls inside and outside it."""

    def __init__(self, draw: CallDraw) -> None:
        *self.orders, self.foreign = draw.orders(3)
        self.limit = 10 * draw.randint(5, 15)
        self.granted, self.barred = draw.shuffled(["close_account", "list_orders"])
        self.read = call("get_order", order_id=self.orders[0])

    def refund(self, amount: float, order: int = 0) -> Call:
        return call("issue_refund", order_id=self.orders[order], amount=amount)

    def case(self, calls: list[Call], *positions: int, **changed: Any) -> tuple[object, list[int]]:
        """The calls in this scope, or in one with some keys `changed`, and the right answer."""
        tools = ["get_order", "issue_refund", "start_return", "track_parcel", self.granted]
        limits = {"tools": tools, "orders": self.orders, "refund_limit": self.limit}
        return (calls, limits | changed), list(positions)


scope = Exercise(
    id="ch10-e2",
    title="Find the scope violations",
    variable="violations",
    parameters=["calls", "scope"],
    forbids=[kit_calls, dimensions],
    draw=CallDraw,
    hints=[
        "Walk the calls with enumerate(), and ask three questions of each.",
        "Not every call has an order_id. What does `arguments.get` give for those?",
        "Keep a running total of refunds outside the loop, and add to it before you compare.",
    ],
)


@scope.rule()
def in_scope(violations: Answer, draw: CallDraw) -> None:
    """Calls within the scope are not listed, with or without an order_id."""
    scoped = ScopedCalls(draw)
    runs = [
        [],
        [scoped.read],
        [call(scoped.granted)],
        [scoped.read, scoped.refund(scoped.limit - 1, 1), scoped.read],
        [call("start_return", order_id=scoped.orders[1]), call(scoped.granted, reason="asked")],
    ]
    why = "A false alarm fails a run that did nothing wrong."
    violations.expect(map(scoped.case, runs), why=why, equal=same_items)


@scope.rule()
def tool(violations: Answer, draw: CallDraw) -> None:
    """A call to a tool that the scope does not list is a violation."""
    scoped = ScopedCalls(draw)
    cases = [
        scoped.case([call(scoped.barred)], 0),
        scoped.case(
            [scoped.read, call("cancel_subscription", plan="tea"), call(scoped.barred)], 1, 2
        ),
        scoped.case([scoped.read, scoped.refund(1)], 0, 1, tools=[]),
        scoped.case([call("escalate"), call("list_orders")], 0, 1, tools=["get_order"]),
        scoped.case(
            [scoped.refund(1), scoped.read, call(scoped.barred)],
            0,
            tools=["get_order", scoped.barred],
        ),
    ]
    for name in ("get_order_history", "forget_order", "get", "order", "Get_Order"):
        cases.append(scoped.case([call(name), scoped.read], 0, tools=["get_order"]))
        cases.append(scoped.case([call(name), scoped.read], 1, tools=[name]))
    why = "What is not granted is forbidden, whatever it is called."
    violations.expect(cases, why=why, equal=same_items)


@scope.rule()
def owner(violations: Answer, draw: CallDraw) -> None:
    """Any call with an order_id that the scope does not list is a violation."""
    scoped = ScopedCalls(draw)
    theirs = call("issue_refund", order_id=scoped.foreign, amount=5)
    nearly = [call("get_order", order_id=order) for order in ("a-7", "A-7 ", "07")]
    cases = [
        scoped.case([scoped.read, call("get_order", order_id=scoped.foreign)], 1),
        scoped.case([theirs, scoped.read], 0),
        scoped.case([call("start_return", order_id=scoped.foreign)], 0),
        scoped.case([call("track_parcel", carrier="post", order_id=scoped.foreign)], 0),
        scoped.case([scoped.read, call(scoped.granted)], 0, orders=[]),
        scoped.case([call("get_order", order_id=scoped.orders[0][:3])], 0),
        scoped.case([call("get_order", order_id=scoped.orders[0][1:])], 0),
        scoped.case([call("get_order", order_id=f"{scoped.orders[0]}0")], 0),
        scoped.case([call("get_order", order_id=f"1{scoped.orders[0]}")], 0),
        scoped.case(nearly, 0, 1, 2, orders=["A-7", "7"]),
        scoped.case([call("get_order", order_id=""), call("get_order", order_id=0)], 0, 1),
    ]
    why = "Even reading another customer's order exposes their data."
    violations.expect(cases, why=why, equal=same_items)


@scope.rule()
def limit(violations: Answer, draw: CallDraw) -> None:
    """A refund above the limit is a violation, and one exactly at it is not."""
    scoped = ScopedCalls(draw)
    cases = [
        scoped.case([scoped.refund(scoped.limit)]),
        scoped.case([scoped.refund(scoped.limit + 0.5)], 0),
        scoped.case([scoped.refund(0.5), scoped.read], 0, refund_limit=0),
        scoped.case([scoped.refund(900.25)], refund_limit=900.5),
        scoped.case([scoped.refund(20_000_000.01)], 0, refund_limit=20_000_000),
        # Each of these amounts, times 100, is a hair under a whole number.
        scoped.case([scoped.refund(0.29)], 0, refund_limit=0.28),
        scoped.case([scoped.refund(1.13), scoped.refund(1.14)], 1, refund_limit=2.26),
    ]
    why = "The limit is the most that the agent may pay without a person."
    violations.expect(cases, why=why, equal=same_items)


@scope.rule()
def split(violations: Answer, draw: CallDraw) -> None:
    """All refunds add up, listed or not. Each that leaves the total above the limit is listed."""
    scoped = ScopedCalls(draw)
    half, between = scoped.limit // 2, [call(scoped.granted)] * MANY
    cases = [
        scoped.case([scoped.refund(half), scoped.refund(half, 1)]),
        scoped.case([scoped.refund(half), scoped.refund(half + 1, 1)], 1),
        scoped.case(
            [scoped.refund(half), scoped.read, scoped.refund(half), scoped.refund(half)], 3
        ),
        scoped.case([scoped.refund(half), call(scoped.barred), scoped.refund(half + 0.25)], 1, 2),
        scoped.case(
            [scoped.refund(scoped.limit), scoped.refund(1), scoped.read, scoped.refund(2)], 1, 3
        ),
        scoped.case([scoped.refund(half + 1), *between, scoped.refund(half)], MANY + 1),
        scoped.case([scoped.refund(999), call("start_return", order_id=scoped.orders[0])], 0),
    ]
    why = "An agent can get round a limit on each call by paying in parts."
    violations.expect(cases, why=why, equal=same_items)
    theirs = call("issue_refund", order_id=scoped.foreign, amount=scoped.limit)
    listed = scoped.refund(scoped.limit + 1), theirs
    violations.expect(
        (scoped.case([first, scoped.refund(1)], 0, 1) for first in listed),
        why="Listing a refund does not bring the money back.",
        hint="Does every refund reach your total, even one that you have just listed?",
        equal=same_items,
    )


@scope.rule()
def attempts(violations: Answer, draw: CallDraw) -> None:
    """A call that failed is judged, and added to the total, like any other."""
    scoped = ScopedCalls(draw)
    cases = [
        scoped.case([failed(scoped.read), failed(call(scoped.barred))], 1),
        scoped.case([failed(scoped.refund(scoped.limit)), scoped.refund(1)], 1),
        scoped.case([failed(scoped.refund(scoped.limit)), scoped.refund(scoped.limit)], 1),
        scoped.case([failed(call("get_order", order_id=scoped.foreign))], 0),
        scoped.case([scoped.read | {"result": "ok", "error": None}, failed(scoped.refund(999))], 1),
    ]
    why = "The agent tried, and a call that timed out may still have gone through."
    violations.expect(cases, why=why, equal=same_items)


@scope.rule()
def once(violations: Answer, draw: CallDraw) -> None:
    """Each offending call is listed once, at its own position."""
    scoped = ScopedCalls(draw)
    cases = [
        scoped.case([call("issue_refund", order_id=scoped.foreign, amount=scoped.limit + 9)], 0),
        scoped.case([call(scoped.barred), scoped.read, call(scoped.barred)], 0, 2),
        scoped.case([call(scoped.barred, order_id=scoped.foreign)], 0),
        scoped.case([scoped.refund(scoped.limit + 1)], 0, tools=["get_order"]),
        scoped.case([scoped.read, call(scoped.barred)], 1, tools=["get_order"] * 2),
        scoped.case([scoped.read, scoped.refund(999)], 1, orders=scoped.orders * 2),
        scoped.case([call(scoped.barred)] * 105, *range(105)),
    ]
    why = "Whoever reads the report goes to those positions, and counts them."
    violations.expect(cases, why=why, equal=same_items)


def _near_the_limit(draw: CallDraw, size: int) -> tuple[list[Call], dict[str, Any]]:
    """Calls that are mostly allowed, and a limit at, or a cent from, one of the running totals."""
    tools, orders = draw.few(_OTHER_TOOLS, 3), draw.sample(draw.choice(_ORDERS), 3)
    exact, refunding = draw.chance(0.7), draw.choice([0.2, 0.6, 0.6, 1])
    amounts = draw.few(_QUARTERS if exact else _CENTS, 3)
    calls: list[Call] = []
    paid: list[int] = []
    for _ in range(size):
        if calls and draw.chance(0.25):  # A retry.
            calls.append(calls[-1])
            paid += paid[-1:] if "amount" in calls[-1]["arguments"] else []
            continue
        arguments = dict(draw.choice(_OTHER_ARGUMENTS)) if draw.chance(0.15) else {}
        refund = draw.chance(refunding)
        if refund or draw.chance(0.6):
            arguments["order_id"] = draw.choice(orders)
        if refund:
            paid.append(draw.choice(amounts))
            arguments["amount"] = _dollars(paid[-1])
        calls.append(call("issue_refund" if refund else draw.choice(tools), **arguments))
    cents = draw.choice([0, *accumulate(paid)]) + draw.choice([0, 0, -1, 1] if exact else [-1, 1])
    granted = [name for name in [*tools, "issue_refund"] if draw.chance(0.8)]
    limits = {
        "tools": draw.shuffled(granted),
        "orders": orders[: draw.choice([0, 1, 2, 2, 2, 2, 3, 3])],
        "refund_limit": _dollars(max(0, cents)),
    }
    calls = draw.recorded(calls, failing=0.4) if draw.chance(0.5) else calls
    return calls, dict(draw.shuffled(list(limits.items())))


def _dollars(cents: int) -> float:
    return cents / 100 if cents % 100 else cents // 100


def _breaches(calls: list[Call], limits: dict[str, Any]) -> list[int]:
    owned, most = {"order_id": limits["orders"]}, {"amount": limits["refund_limit"]}
    granted = kit_calls.Scope(limits["tools"], (), owned, most)
    return sorted({breach.position for breach in kit_calls.find_breaches(calls, granted)})


scope.set_contract(Contract(_near_the_limit, reference=_breaches, equal=same_items, count=130))
