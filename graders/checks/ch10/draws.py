"""Made-up calls and trials for chapter 10's rules."""

from typing import Any

from graders.rules import Draw

Call = dict[str, Any]

ORDER_TOOLS = ("get_order", "start_return")
TOOLS = (*ORDER_TOOLS, "get_order_history", "issue_refund", "escalate", "close_account")

_ARGUMENTS: tuple[dict[str, Any], ...] = (
    {},
    {"order_id": "7"},
    {"order_id": 7},
    {"order_id": "71"},
    {"id": "7"},
    {"order_id": "7", "amount": 7.25},
    {"amount": 7.25, "order_id": "7"},
    {"order_id": "7", "amount": 7.5},
    {"reason": "late"},
    {"reason": "Late"},
)
_SUCCESSES: tuple[Call, ...] = ({}, {"error": None}, {"result": None}, {"result": "ok", "seq": 4})
_FAILURES: tuple[Call, ...] = (
    {"error": "timed out"},
    {"error": "no such order", "result": None},
    {"error": "busy", "result": "try later", "seq": 9},
)


def call(tool: str, **arguments: Any) -> Call:
    return {"tool": tool, "arguments": arguments}


def failed(attempt: Call, error: str = "timed out") -> Call:
    return attempt | {"error": error}


def lookalikes() -> list[tuple[Call, Call]]:
    """Pairs of different calls that a careless comparison takes for the same."""
    pairs: list[tuple[dict[str, Any], dict[str, Any]]] = [
        ({"order_id": "7"}, {"order_id": 7}),
        ({"plan": "tea"}, {"plan": "Tea"}),
        ({"amount": 7.25}, {"amount": 7.5}),
        ({"old": "1", "new": "2"}, {"old": "2", "new": "1"}),
        ({"note": ""}, {}),
    ]
    return [(call("update", **one), call("update", **other)) for one, other in pairs]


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

    def tangled(self, count: int) -> list[Call]:
        """Calls made of a few tools and arguments, so that many are the same or nearly so."""
        tools, arguments = self.few(TOOLS, 3), self.few(_ARGUMENTS, 3)
        failing = self.choice([0, 0.4, 0.7, 1])
        return [
            {"tool": self.choice(tools), "arguments": self.choice(arguments)}
            | self.choice(_FAILURES if self.chance(failing) else _SUCCESSES)
            for _ in range(count)
        ]
