"""The tree that `id` and `parent` make of events. Nothing recurses, so any depth works."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bootcamp.errors import InputError
from bootcamp.traces.events import Event

NO_ID = (None, "")
ANY_TRACE = "This trace"


class Node(NamedTuple):
    """An event's position in its trace, and how many ancestors it has."""

    position: int
    depth: int


def walk(events: Sequence[Event], subject: str = ANY_TRACE) -> Iterator[Node]:
    """Each event, followed by its children. One whose parent is missing counts as a root."""
    positions = {e["id"]: n for n, e in enumerate(events) if e.get("id") not in NO_ID}
    children: dict[int | None, list[int]] = {}
    for position in reversed(range(len(events))):
        children.setdefault(positions.get(events[position].get("parent")), []).append(position)
    waiting = [Node(position, 0) for position in children.pop(None, ())]
    while waiting:
        yield (node := waiting.pop())
        if below := children.pop(node.position, None):
            waiting += [Node(position, node.depth + 1) for position in below]
    if unreached := [position for below in children.values() for position in below]:
        raise cycle_error(
            subject,
            min(unreached),
            len(unreached),
            parent_of=lambda position: positions[events[position]["parent"]],
            name_of=lambda position: repr(events[position]["id"]),
        )


def is_orphan(event: Event, depth: int) -> bool:
    """Whether an event is a root only because its parent is missing."""
    return depth == 0 and event.get("parent") not in NO_ID


def cycle_error(
    subject: str,
    start: int,
    unreached: int,
    parent_of: Callable[[int], int],
    name_of: Callable[[int], str],
) -> InputError:
    """Names the cycle above `start`, one of the `unreached` positions that no root leads to."""
    for _ in range(unreached):  # enough steps to be inside the cycle
        start = parent_of(start)
    first = position = start
    while (position := parent_of(position)) != start:
        first = min(first, position)
    cycle = [first]
    while len(cycle) <= 5 and (position := parent_of(cycle[-1])) != first:
        cycle.append(position)
    names = [name_of(position) for position in cycle]
    shown = " -> ".join([*names[:4], "..."] if len(names) > 5 else names)
    return InputError(
        f"{subject} has a cycle of parents: {shown} -> {names[0]}. No span can be its own ancestor."
    )
