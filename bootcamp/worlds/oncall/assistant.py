"""The on-call assistant: its tools, a run of it, and that run as less careful code would log it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from bootcamp.agents import Budget, Tool, ToolTimeout, run_agent
from bootcamp.agents.loop import DEFAULT_BUDGET
from bootcamp.agents.tools import schema_of
from bootcamp.models import Model
from bootcamp.traces import Event, Trace
from bootcamp.worlds.oncall.fake import MEMORY, QUESTION, SYSTEM_PROMPT, OnCallFake

TIME_LIMIT_MS = 5000
LONGEST_KEPT_PROMPT = 8

_USAGE = ("input_tokens", "output_tokens", "cost")


ToolFunction: TypeAlias = Callable[..., Any]


@dataclass(frozen=True, slots=True)
class _Source:
    description: str
    parameter: str
    latency_ms: int
    rows: dict[str, list[Any]]


_SOURCES = {
    "list_alerts": _Source(
        "The alerts that are firing for a service.",
        "service",
        120,
        {
            "checkout": [{"alert": "12% of requests fail", "minutes_ago": 10}],
            "search": [{"alert": "replies take 3 s", "minutes_ago": 25}],
        },
    ),
    "list_dependencies": _Source(
        "The services that a service calls.",
        "service",
        90,
        {"checkout": ["payments"], "search": ["catalogue"]},
    ),
    "list_deploys": _Source(
        "The latest releases of a service.",
        "service",
        340,
        {
            "checkout": [{"version": "2.8.1", "minutes_ago": 2900}],
            "payments": [{"version": "4.2.0", "minutes_ago": 13}],
            "search": [{"version": "1.4.0", "minutes_ago": 7200}],
            "catalogue": [{"version": "3.0.2", "minutes_ago": 4400}],
        },
    ),
    "read_runbook": _Source(
        "What the team does about a cause: 'bad deploy' or 'heavy traffic'.",
        "cause",
        150,
        {"bad deploy": ["Roll it back."], "heavy traffic": ["Add two more servers."]},
    ),
}


@dataclass(frozen=True, slots=True)
class Outage:
    """The run's `call`-th tool call, counted from 1, times out. So do its repeats if `lasting`."""

    call: int
    lasting: bool = False


class Systems:
    """The systems behind the tools, for the length of one run."""

    def __init__(self, outage: Outage | None = None) -> None:
        self._outage = outage
        self._asked: list[tuple[str, str]] = []
        self._waited_ms = 0

    def tools(self, wrap: Callable[[ToolFunction], ToolFunction] | None = None) -> list[Tool]:
        """The four tools. `wrap` goes around each one's function, inside the recorder's view."""
        tools = []
        for name, source in _SOURCES.items():
            run: ToolFunction = partial(self._look_up, name)
            schema = schema_of({source.parameter: "string"})
            tools.append(
                Tool(name, source.description, schema, wrap(run) if wrap else run, self._waited)
            )
        return tools

    def _look_up(self, name: str, **arguments: str) -> list[Any]:
        source = _SOURCES[name]
        key = arguments[source.parameter]
        self._asked.append((name, key))
        if self._is_down():
            self._waited_ms = TIME_LIMIT_MS
            raise ToolTimeout(TIME_LIMIT_MS)
        self._waited_ms = source.latency_ms
        return source.rows.get(key, [])

    def _is_down(self) -> bool:
        if self._outage is None or not 1 <= self._outage.call <= len(self._asked):
            return False
        repeated = self._asked[-1] == self._asked[self._outage.call - 1]
        return len(self._asked) == self._outage.call or (repeated and self._outage.lasting)

    def _waited(self) -> int:
        """How long the last call took, even if a wrapper hid its time-out."""
        return self._waited_ms


def investigate(
    *,
    system: str = SYSTEM_PROMPT,
    memory: str = MEMORY,
    outage: Outage | None = None,
    wrap: Callable[[ToolFunction], ToolFunction] | None = None,
    budget: Budget = DEFAULT_BUDGET,
    model: Model | None = None,
) -> Trace:
    """Ask the assistant `QUESTION`, on fresh systems. `wrap` goes around every tool's function."""
    remembered = [{"role": "system", "name": "memory", "content": memory}] if memory else []
    messages = [
        {"role": "system", "content": system},
        *remembered,
        {"role": "user", "content": QUESTION},
    ]
    return run_agent(model or OnCallFake(), Systems(outage).tools(wrap), messages, budget=budget)


def badly_recorded(trace: Trace) -> Trace:
    """The log of a recorder that skips long prompts and deploy lists, and the last call's price."""
    return replace(trace, events=tuple(map(_carelessly, trace)))


def as_frameworks_log_it(trace: Trace) -> Trace:
    """The calls as nested spans: the agent and a framework each repeat the usage beneath them."""
    calls = trace.of_kind("llm_call")
    sums = {name: round(sum(call[name] for call in calls), 6) for name in _USAGE}
    agent = {"kind": "agent", "detail": "the whole run", "name": "agent", "id": "run", **sums}
    return replace(trace, events=(agent, *(span for event in trace for span in _spans(event))))


def _carelessly(event: Event) -> Event:
    kept = dict(event)
    if len(event.get("prompt", ())) > LONGEST_KEPT_PROMPT:
        del kept["prompt"]
    if event.get("tool") == "list_deploys":
        del kept["result"]
    if event["kind"] == "llm_call" and not event["tool_calls"]:
        kept["cost"] = None
    return kept


def _spans(event: Event) -> Iterator[Event]:
    if event["kind"] != "llm_call":
        yield event | {"parent": "run"}
        return
    outer = f"wrap-{event['id']}"
    yield event | {"name": "framework", "id": outer, "parent": "run"}
    yield event | {"name": "provider's client", "parent": outer}
