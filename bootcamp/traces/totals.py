"""What a run used, counting each call once however many wrappers recorded it.

A framework, its model class and the provider's client may each open a span for one model call,
and an agent's span may repeat the sum of those below it. The innermost record is the one to
trust. A model call inside a tool or an agent is a new call, even below another model call.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from bootcamp.traces.events import Event
from bootcamp.traces.tree import ANY_TRACE, is_orphan, walk

_STARTS_NEW_CALLS = ("tool_call", "agent")
_CALLS = ("llm_call", *_STARTS_NEW_CALLS)
_DECIMALS = 9
_SUMMED = ("input_tokens", "output_tokens", "cost")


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


def totals(trace: Iterable[Event], subject: str = ANY_TRACE) -> Totals:
    """The totals of a trace, or of any events. `subject` names the trace in an error."""
    events = list(trace)
    orphans = 0
    span = _Span({})  # stands above the roots, and ends with the sums of them all
    above: list[_Span] = []
    for position, depth in walk(events, subject):
        while len(above) > depth:
            span = span.close_into(above.pop())
        above.append(span)
        span = _Span(events[position])
        orphans += is_orphan(events[position], depth)
    while above:
        span = span.close_into(above.pop())
    model_calls, tool_calls = len(calls(events, "llm_call")), len(calls(events, "tool_call"))
    errors = sum(bool(event.get("error")) for event in events)
    read, written, cost = (same + new for same, new in zip(span.same, span.new, strict=True))
    usage = round(read), round(written), round(cost, _DECIMALS)
    return Totals(1, len(events), orphans, model_calls, tool_calls, *usage, errors)


def calls(trace: Iterable[Event], kind: str) -> list[Event]:
    """The `llm_call` or `tool_call` events that `totals` counts, in order: no wrapper is listed."""
    events = list(trace)
    wrappers = set()
    nearest: list[int | None] = [None]  # for each depth, the position of the call around it
    for position, depth in walk(events):
        event, outer = events[position], nearest[depth]
        is_call = event.get("kind") in _CALLS
        if is_call and outer is not None and _call_of(events[outer]) == _call_of(event):
            wrappers.add(outer)
        nearest[depth + 1 :] = [position if is_call else outer]
    return [e for n, e in enumerate(events) if e.get("kind") == kind and n not in wrappers]


def with_reasoning(usage: dict[str, Any], read: float, written: float, total: Any) -> float:
    """All of a call's output tokens. OpenAI's count holds its reasoning; others leave that out."""
    if isinstance(total, int) and total > read + written:
        return total - read
    match usage:
        case {"completion_tokens_details": {"reasoning_tokens": int(thought)}} if thought > written:
            return written + thought
    return written


def _call_of(event: Event) -> tuple[object, object]:
    return event.get("kind"), event.get("tool")


class _Span:
    """A span whose children are being added up.

    `same` sums the figures that inner spans give for this span's own call, and `new` those of the
    new calls inside it.
    """

    __slots__ = ("kind", "new", "own", "same")

    def __init__(self, event: Event) -> None:
        self.kind = event.get("kind")
        self.own = [event.get(name) for name in _SUMMED]
        self.same: list[float] = [0] * len(_SUMMED)
        self.new: list[float] = [0] * len(_SUMMED)

    def close_into(self, parent: _Span) -> _Span:
        """Add this span's sums to its parent's. Its own figure counts if none inside it has one."""
        kind = self.kind
        destination = parent.new if kind in _STARTS_NEW_CALLS else parent.same
        for n, own in enumerate(self.own):
            same, new = self.same[n], self.new[n]
            if own and not same and (kind == "llm_call" or not new):
                same = own
            destination[n] += same
            parent.new[n] += new
        return parent
