"""Finding what a trace has lost. A lost event raises no error, so the others must point to it."""

from collections.abc import Iterable, Iterator

from bootcamp.traces.events import Event
from bootcamp.traces.tree import NO_ID

_MOST_LOST = 100


def missing_numbers(events: Iterable[Event]) -> list[int]:
    """The `seq` numbers that a run used and its trace lacks.

    A run numbers its events from 1 and ends in a `decision`. Without that event at least one more
    followed the highest number, though nothing says how many.
    """
    return list(each_missing_number(events))


def each_missing_number(events: Iterable[Event]) -> Iterator[int]:
    """The same, holding only a byte for each number."""
    seen, ended = bytearray(1), False
    for event in events:
        if "seq" in event:
            number = max(event["seq"], 0)
            seen += bytes(max(0, number + 1 - len(seen)))
            seen[number] = True
            ended |= event.get("kind") == "decision"
    yield from (number for number in range(1, len(seen)) if not seen[number])
    if not ended:
        yield len(seen)


def counts_events(highest: int, present: int) -> bool:
    """Someone else's `seq` may be a clock, or a counter for the whole log, and prove no gap."""
    return 0 < highest <= present + _MOST_LOST


def orphans(events: Iterable[Event]) -> list[Event]:
    """The events whose `parent` is not in the trace."""
    present = list(events)
    ids = {event.get("id") for event in present}
    return [e for e in present if e.get("parent") not in NO_ID and e["parent"] not in ids]


def describe_gaps(events: Iterable[Event]) -> list[str]:
    """A sentence for each event known to be lost, from its number or from its children."""
    present = list(events)
    highest = max((event.get("seq", 0) for event in present), default=0)
    numbers = missing_numbers(present) if counts_events(highest, len(present)) else []
    parents = dict.fromkeys(event["parent"] for event in orphans(present))
    return list(gap_sentences(numbers, parents))


def gap_sentences(numbers: Iterable[int], parents: Iterable[object]) -> Iterator[str]:
    yield from (f"Event {number} is missing." for number in numbers)
    yield from (f"Event {parent!r} is named as a parent, but is missing." for parent in parents)
