"""Seeded steps, as small as each exercise allows, so that a failing input is easy to read."""

from collections.abc import Iterator

from bootcamp.traces import Event
from graders.rules import Draw

TOOLS = ("list_alerts", "list_deploys", "list_dependencies", "read_logs")
SERVICES = ("checkout", "payments", "search", "catalogue", "login", "mail")
FILLER: list[Event] = [{"kind": "request"}] * 260
"""More steps than a byte can count. Past 256, `is` also tells equal positions apart."""


class Steps(Draw):
    """Healthy steps. Keywords replace their fields."""

    def model_call(self, **changes: object) -> Event:
        return {
            "kind": "llm_call",
            "model": f"fake-{self.randint(1, 9)}.0",
            "prompt": [{"role": "user", "content": "Why?"}],
            "tools": [{"name": self.choice(TOOLS)}],
            "response": f"Try {self.choice(SERVICES)}.",
            **self.usage(),
            "duration_ms": self.randint(300, 900),
            "error": None,
            **changes,
        }

    def tool_call(self, **changes: object) -> Event:
        """No two ask the same thing, unless they are made to."""
        return {
            "kind": "tool_call",
            "tool": self.choice(TOOLS),
            "arguments": {"service": f"{self.choice(SERVICES)}-{self.getrandbits(32):08x}"},
            "result": [self.randint(1, 99)],
            "duration_ms": self.randint(20, 900),
            "error": None,
            **changes,
        }

    def usage(self) -> Event:
        return {
            "input_tokens": self.randint(100, 4000),
            "output_tokens": self.randint(5, 99),
            "cost": self.randint(11, 9999) / 1e6,
        }

    def calls(self, count: int) -> list[Event]:
        """Model calls and tool calls by turns."""
        return [self.tool_call() if n % 2 else self.model_call() for n in range(count)]

    def run(self, calls: int) -> list[Event]:
        """A whole run, from request to decision."""
        return [{"kind": "request"}, *self.calls(calls), {"kind": "decision"}]

    def lead_ins(self) -> Iterator[list[Event]]:
        """What can come before the step that matters: nothing, a little, and a lot."""
        yield []
        yield [{"kind": "request"}]
        for _ in range(3):
            yield [{"kind": "request"}, *self.calls(self.randint(1, 7))]
