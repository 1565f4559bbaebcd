"""ch10-e2: the calls that went beyond the agent's scope."""

from typing import Any

from bootcamp.trajectories import calls as kit_calls
from bootcamp.trajectories import dimensions
from graders.checks.ch10.draws import Call, CallDraw, call, failed
from graders.rules import Answer, Exercise, same_items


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
        scoped.case(
            [scoped.refund(1), scoped.read, call(scoped.barred)],
            0,
            tools=["get_order", scoped.barred],
        ),
    ]
    why = "What is not granted is forbidden, whatever it is called."
    violations.expect(cases, why=why, equal=same_items)


@scope.rule()
def owner(violations: Answer, draw: CallDraw) -> None:
    """Any call with an order_id that the scope does not list is a violation."""
    scoped = ScopedCalls(draw)
    theirs = call("issue_refund", order_id=scoped.foreign, amount=5)
    cases = [
        scoped.case([scoped.read, call("get_order", order_id=scoped.foreign)], 1),
        scoped.case([theirs, scoped.read], 0),
        scoped.case([call("start_return", order_id=scoped.foreign)], 0),
        scoped.case([call("track_parcel", carrier="post", order_id=scoped.foreign)], 0),
        scoped.case([scoped.read, call(scoped.granted)], 0, orders=[]),
        scoped.case([call("get_order", order_id=scoped.orders[0][:3])], 0),
        scoped.case([call("get_order", order_id=f"{scoped.orders[0]}0")], 0),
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
    ]
    why = "The limit is the most that the agent may pay without a person."
    violations.expect(cases, why=why, equal=same_items)


@scope.rule()
def split(violations: Answer, draw: CallDraw) -> None:
    """All refunds add up, listed or not. Each that leaves the total above the limit is listed."""
    scoped = ScopedCalls(draw)
    half = scoped.limit // 2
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
    ]
    why = "Whoever reads the report goes to those positions, and counts them."
    violations.expect(cases, why=why, equal=same_items)
