"""The tree that `id` and `parent` make of events. Nothing recurses, so any depth works."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from bootcamp.errors import InputError
from bootcamp.traces.events import Event


class Node(NamedTuple):
    """An event's position in its trace, its parent's position, and how many ancestors it has."""

    position: int
    parent: int | None
    depth: int


def walk(events: Sequence[Event]) -> Iterator[Node]:
    """Each event, followed by its children. One whose parent is missing counts as a root."""
    positions = {e["id"]: n for n, e in enumerate(events) if e.get("id") not in (None, "")}
    children: dict[int | None, list[int]] = {}
    for position in reversed(range(len(events))):
        children.setdefault(positions.get(events[position].get("parent")), []).append(position)
    waiting = [Node(position, None, 0) for position in children.pop(None, ())]
    while waiting:
        yield (node := waiting.pop())
        below = children.pop(node.position, ())
        waiting += [Node(position, node.position, node.depth + 1) for position in below]
    if children:
        refuse_cycles({e["id"]: e.get("parent") for e in events if "id" in e}, "This trace")


def refuse_cycles(parents: Mapping[Any, Any], subject: str) -> None:
    """Raise InputError if following parents from some id leads back to it."""
    reached_from: dict[Any, Any] = {}
    for start in parents:
        path, current = [], start
        while current in parents and current not in reached_from:
            reached_from[current] = start
            path.append(current)
            current = parents[current]
        if current in path:
            cycle = [repr(id) for id in path[path.index(current) :]]
            shown = [*cycle[:4], "...", cycle[0]] if len(cycle) > 5 else [*cycle, cycle[0]]
            raise InputError(
                f"{subject} has a cycle of parents: {' -> '.join(shown)}. "
                "No span can be its own ancestor."
            )
