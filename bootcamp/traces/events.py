"""An event is a plain dict tied to no provider; a trace is one run's events, in order.

Every event has `kind` and `detail`, a line for people to read. The usual kinds are `request`,
`retrieve`, `llm_call`, `tool_call`, `decision` and `agent` (a span that wraps others). Where an
event has more to say, it uses these keys, with JSON values:

    id, parent                   its place in the tree of spans
    start_ms, duration_ms        its time, from the start of the trace
    model, prompt, response      a model call: name and version, every message, the reply's text
    tools                        the tool definitions that the model was shown
    input_tokens, output_tokens, cost
    tool, arguments, result      a tool call and its raw result
    error                        what went wrong, if anything did
    index, result_index          the numbers that a file gave to its message and to a tool's result
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from bootcamp.errors import InputError

Event: TypeAlias = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Trace:
    """One run. `meta` holds what is true of all of it, such as its case or its reward."""

    id: str
    events: tuple[Event, ...]
    meta: dict[str, Any] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Event]:
        return iter(self.events)

    def __len__(self) -> int:
        return len(self.events)

    def __getitem__(self, position: int) -> Event:
        return self.events[position]

    def of_kind(self, kind: str) -> list[Event]:
        """The events of one kind, in order."""
        return [event for event in self.events if event.get("kind") == kind]

    def without(self, dropped: str | int) -> Trace:
        """A copy that has lost every event of a kind, or the event at a position."""
        lost = self.of_kind(dropped) if isinstance(dropped, str) else [self.events[dropped]]
        if not lost:
            kinds = ", ".join(dict.fromkeys(str(event.get("kind")) for event in self.events))
            raise InputError(f"This trace has no {dropped!r} event. Its kinds are: {kinds}.")
        identities = {id(event) for event in lost}
        return replace(self, events=tuple(e for e in self.events if id(e) not in identities))

    def lines(self) -> list[str]:
        """Each event as the line that the timeline shows."""
        return [f"{event.get('kind', '?')}: {event.get('detail', '')}" for event in self.events]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        from bootcamp.traces.pictures import timeline

        return timeline(self)._repr_html_()
