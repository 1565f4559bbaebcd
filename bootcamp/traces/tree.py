"""The tree that `id` and `parent` make of events. Nothing recurses, so any depth works."""

from collections.abc import Iterator, Sequence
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
        parents = {position: positions[events[position]["parent"]] for position in unreached}
        names = [repr(events[position]["id"]) for position in _cycle(parents)]
        shown = " -> ".join([*names[:4], "..."] if len(names) > 5 else names)
        raise InputError(
            f"{subject} has a cycle of parents: {shown} -> {names[0]}. "
            "No span can be its own ancestor."
        )


def is_orphan(event: Event, depth: int) -> bool:
    """Whether an event is a root only because its parent is missing."""
    return depth == 0 and event.get("parent") not in NO_ID


def _cycle(parents: dict[int, int]) -> list[int]:
    """A cycle among positions that no root leads to, starting from its earliest member."""
    visited: dict[int, int] = {}
    position = min(parents)
    while position not in visited:
        visited[position] = len(visited)
        position = parents[position]
    cycle = list(visited)[visited[position] :]
    first = cycle.index(min(cycle))
    return cycle[first:] + cycle[:first]
