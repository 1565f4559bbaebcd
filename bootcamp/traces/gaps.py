"""Finding what a trace has lost. A lost event raises no error, so the others must point to it."""

from collections.abc import Iterable

from bootcamp.traces.events import Event
from bootcamp.traces.tree import NO_ID

_MOST_LOST = 100


def missing_numbers(events: Iterable[Event]) -> list[int]:
    """The `seq` numbers that a run used and its trace lacks.

    A run numbers its events from 1 and ends in a `decision`. Without that event at least one more
    followed the highest number, though nothing says how many.
    """
    numbered = [event for event in events if event.get("seq") is not None]
    seen = {event["seq"] for event in numbered}
    ended = any(event.get("kind") == "decision" for event in numbered)
    last = max([0, *seen]) + (not ended)
    return [number for number in range(1, last + 1) if number not in seen]


def orphans(events: Iterable[Event]) -> list[Event]:
    """The events whose `parent` is not in the trace."""
    present = list(events)
    ids = {event.get("id") for event in present}
    return [e for e in present if e.get("parent") not in NO_ID and e["parent"] not in ids]


def describe_gaps(events: Iterable[Event]) -> list[str]:
    """A sentence for each event known to be lost, from its number or from its children."""
    present = list(events)
    highest = max((event.get("seq") or 0 for event in present), default=0)
    # Another tool's `seq` may be a clock, or a counter for the whole log, and so prove no gap.
    numbers = missing_numbers(present) if 0 < highest <= len(present) + _MOST_LOST else []
    parents = dict.fromkeys(event["parent"] for event in orphans(present))
    return [
        *(f"Event {number} is missing." for number in numbers),
        *(f"Event {parent!r} is named as a parent, but is missing." for parent in parents),
    ]
