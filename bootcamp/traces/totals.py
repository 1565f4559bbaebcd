"""What a run used, counting each call once however many wrappers recorded it.

A framework, its model class and the provider's client may each open a span for one model call,
and an agent's span may repeat the sum of those below it. The innermost record is the one to
trust. A model call inside a tool or an agent is a new call, even below another model call.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields

from bootcamp.traces.events import Event
from bootcamp.traces.gaps import orphans
from bootcamp.traces.tree import Node, walk

_STARTS_NEW_CALLS = ("tool_call", "agent")
_DECIMALS = 9
_BATCH = 10_000
_NEEDED = ("kind", "id", "parent", "tool", "input_tokens", "output_tokens", "cost")


@dataclass(frozen=True, slots=True)
class Totals:
    """Counts for one trace, or added up over many. `orphans` are spans whose parent is missing."""

    traces: int = 0
    spans: int = 0
    orphans: int = 0
    llm_calls: int = 0
    tool_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    errors: int = 0

    def __add__(self, other: Totals) -> Totals:
        sums = (getattr(self, f.name) + getattr(other, f.name) for f in fields(self))
        return Totals(*(round(figure, _DECIMALS) for figure in sums))


def totals(trace: Iterable[Event]) -> Totals:
    """Totals of a trace, or of any stream of its events. Their text is not kept."""
    total, errors = Totals(traces=1), 0
    linked: list[Event] = []
    lone: list[Event] = []  # outside the tree, so they can be added up and let go
    for event in trace:
        kept = linked if "id" in event or "parent" in event else lone
        kept.append({key: event[key] for key in _NEEDED if key in event})
        errors += bool(event.get("error"))
        if len(lone) == _BATCH:
            total, lone = total + _count(lone), []
    return total + _count(linked + lone) + Totals(errors=errors)


def _count(events: list[Event]) -> Totals:
    nodes = list(walk(events))
    wrappers = _wrappers(events, nodes)
    kinds = [event.get("kind") for n, event in enumerate(events) if n not in wrappers]
    return Totals(
        spans=len(events),
        orphans=len(orphans(events)),
        llm_calls=kinds.count("llm_call"),
        tool_calls=kinds.count("tool_call"),
        input_tokens=round(_sum_once("input_tokens", events, nodes)),
        output_tokens=round(_sum_once("output_tokens", events, nodes)),
        cost=round(_sum_once("cost", events, nodes), _DECIMALS),
    )


def _wrappers(events: list[Event], nodes: list[Node]) -> set[int]:
    """The positions of calls that are recorded again further in."""
    wrappers = set()
    enclosing: dict[int | None, int] = {}
    for position, parent, _ in nodes:
        event, outer = events[position], enclosing.get(parent)
        if event.get("kind") in ("llm_call", *_STARTS_NEW_CALLS):
            enclosing[position] = position
            if outer is not None and _call(events[outer]) == _call(event):
                wrappers.add(outer)
        elif outer is not None:
            enclosing[position] = outer
    return wrappers


def _call(event: Event) -> tuple[object, object]:
    return event.get("kind"), event.get("tool")


def _sum_once(field: str, events: list[Event], nodes: list[Node]) -> float:
    """Add from the leaves up, taking a span's own figure only if nothing inside it has one."""
    same_call: dict[int | None, float] = {}
    new_calls: dict[int | None, float] = {}
    for position, parent, _ in reversed(nodes):
        kind, own = events[position].get("kind"), events[position].get(field) or 0
        same, new = same_call.pop(position, 0), new_calls.pop(position, 0)
        if not same and (kind == "llm_call" or not new):
            same = own
        if kind in _STARTS_NEW_CALLS:
            same, new = 0, same + new
        same_call[parent] = same_call.get(parent, 0) + same
        new_calls[parent] = new_calls.get(parent, 0) + new
    return same_call.get(None, 0) + new_calls.get(None, 0)
