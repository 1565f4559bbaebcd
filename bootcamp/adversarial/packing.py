"""Keep a trace whole in a fraction of the space, by storing once what its model calls repeat."""

import json
import sqlite3
from typing import Any, TypeAlias

from bootcamp.traces import Event, Trace

Shared: TypeAlias = list[tuple[int, int]]
"""For each model call, its position and the part that holds its first message and its tools."""


class Packer:
    """Use one for each transaction: it remembers a part that a rollback would remove."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._last: tuple[Any, int] = (None, 0)

    def pack(self, trace: Trace) -> tuple[list[Event], Shared]:
        """The events without their repeated parts, and where those belong."""
        events, shared = list(trace), []
        for position, event in enumerate(events):
            if isinstance(prompt := event.get("prompt"), list) and "tools" in event:
                shared.append((position, self._part([prompt[:1], event["tools"]])))
                events[position] = {**event, "prompt": prompt[1:], "tools": None}
        return events, shared

    def _part(self, value: Any) -> int:
        if value != self._last[0]:
            text = (json.dumps(value),)
            self._database.execute("INSERT OR IGNORE INTO parts (json) VALUES (?)", text)
            found = self._database.execute("SELECT id FROM parts WHERE json = ?", text).fetchone()
            self._last = value, found[0]
        return self._last[1]


def unpack(database: sqlite3.Connection, events: list[Event], shared: Shared) -> tuple[Event, ...]:
    """The events as they were before `Packer.pack`."""
    for position, part in shared:
        text = database.execute("SELECT json FROM parts WHERE id = ?", (part,)).fetchone()[0]
        opening, tools = json.loads(text)
        events[position].update(prompt=opening + events[position]["prompt"], tools=tools)
    return tuple(events)
