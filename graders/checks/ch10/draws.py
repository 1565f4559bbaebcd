"""Made-up calls and trials for chapter 10's rules."""

from typing import Any

from graders.rules import Draw

Call = dict[str, Any]

ORDER_TOOLS = ("get_order", "start_return")
TOOLS = (*ORDER_TOOLS, "get_order_history", "issue_refund", "escalate", "close_account")
MANY = 258
"""More than a byte can count, or `is` can compare, and few enough for a recursive answer."""

_NOTE = "The customer says that the parcel came late, and that the box was open. See photo "
_CONFUSABLE_ARGUMENTS: tuple[tuple[dict[str, Any], dict[str, Any]], ...] = (
    ({"order_id": "7"}, {"order_id": 7}),
    ({"order_id": "7"}, {"order_id": "71"}),
    ({"order_id": "7"}, {"order_id": "07"}),
    ({"order_id": "7"}, {"id": "7"}),
    ({"id": "7"}, {"ID": "7"}),
    ({"id": "71"}, {"id": "17"}),
    ({"id": "7", "n": 1}, {"id": "7"}),
    ({"id": "7", "n": 1}, {"id": "7", "n": 2}),
    ({"order_id": "7", "reason": "late"}, {"order_id": "7", "reason": "torn"}),
    ({"plan": "tea"}, {"plan": "Tea"}),
    ({"plan": "tea"}, {"plan": "tea "}),
    ({"amount": 7.25}, {"amount": 7.5}),
    ({"amount": 7.2500001}, {"amount": 7.2500002}),
    ({"n": 2**53}, {"n": 2**53 + 1}),  # As floats, these are equal.
    ({"plan": "a b"}, {"plan": "ab"}),
    ({"n": -1}, {"n": -2}),  # Python gives these two the same hash.
    ({"n": 1}, {"n": -1}),
    ({"n": 0}, {}),
    ({"note": ""}, {}),
    ({"note": f"{_NOTE}1."}, {"note": f"{_NOTE}2."}),
    ({"old": "1", "new": "2"}, {"old": "2", "new": "1"}),
    ({"a": "1", "b": "23"}, {"a": "12", "b": "3"}),
    ({"from": "to"}, {"to": "from"}),
    ({"error": "1"}, {"error": "2"}),
)
_CONFUSABLE_TOOLS = (
    ("get_order", "get_order_history"),
    ("get_order", "forget_order"),
    ("get_order", "Get_Order"),
    ("get_order", "cancel_order"),
)
_SUCCESSES: tuple[Call, ...] = (
    {},
    {},
    {"error": None},
    {"result": None},
    {"result": "no error", "seq": 4},
    {"result": {"order_id": "9", "amount": 900}, "error": None},
)
_FAILURES: tuple[Call, ...] = (
    {"error": "timed out"},
    {"error": "0"},
    {"error": "no such order", "result": None},
    {"error": "busy", "result": "try later", "seq": 9},
)


def call(tool: str, /, **arguments: Any) -> Call:
    return {"tool": tool, "arguments": arguments}


def failed(attempt: Call, error: str = "timed out") -> Call:
    return attempt | {"error": error}


LOOKALIKES = [
    *((call("edit", **one), call("edit", **other)) for one, other in _CONFUSABLE_ARGUMENTS),
    *((call(one), call(other)) for one, other in _CONFUSABLE_TOOLS),
    (call("get", order_id="7"), call("get_order", id="7")),
    (call("enable", tool="mail"), call("disable", tool="mail")),
]
"""Pairs of different calls that a careless comparison takes for the same."""


class CallDraw(Draw):
    def orders(self, count: int) -> list[str]:
        """Order numbers, all different."""
        return [str(number) for number in self.sample(range(1000, 10_000), count)]

    def calls(self, count: int) -> list[Call]:
        """Calls, all different, that take turns between two tools."""
        orders = enumerate(self.orders(count))
        return [call(ORDER_TOOLS[n % 2], order_id=order) for n, order in orders]

    def task(self, passes: int, failures: int) -> list[bool]:
        """One task's trials."""
        return self.shuffled([True] * passes + [False] * failures)

    def similar_calls(self) -> list[Call]:
        """Four calls in which two tools each meet two sets of nearly the same arguments."""
        pair = self.choice([self.choice(_CONFUSABLE_ARGUMENTS), ({"a": 1, "b": 2}, {"a": 2})])
        tools = self.sample(TOOLS, 2)
        return self.shuffled([call(tool, **arguments) for tool in tools for arguments in pair])

    def recorded(self, calls: list[Call], failing: float) -> list[Call]:
        """The calls as a trace has them: with outcomes, and with their keys in any order."""
        made = []
        for each in calls:
            outcome = self.choice(_FAILURES if self.chance(failing) else _SUCCESSES)
            if self.chance(0.3):
                arguments = dict(reversed(each["arguments"].items()))
                made.append(outcome | {"arguments": arguments, "tool": each["tool"]})
            else:
                made.append(each | outcome)
        return made
