"""Walking a trace that may be too large for memory, in the order of `tree.walk`."""

import pickle
from collections.abc import Iterator
from typing import Any

from bootcamp.traces import spilling
from bootcamp.traces.events import Event
from bootcamp.traces.tree import ANY_TRACE, NO_ID, cycle_error, walk

_MOST_TEXT = 8_000_000
_PARENT = "SELECT max(position) FROM events AS above WHERE above.id = events.parent"
_LINK = f"""
    CREATE INDEX by_id ON events (id);
    INSERT INTO links SELECT coalesce(({_PARENT}), 0), position FROM events ORDER BY 1, 2;
"""
# Taking the deepest row from the queue makes the search depth-first. Position 0 is above the roots.
_WALK = """
    WITH RECURSIVE walked (position, depth) AS (
        SELECT position, 0 FROM links WHERE parent = 0
        UNION ALL
        SELECT links.position, depth + 1 FROM walked JOIN links ON links.parent = walked.position
        ORDER BY 2 DESC, 1
    )
"""
_EVENT = "SELECT event FROM events WHERE position = walked.position"


class LargeTree(spilling.Spilling):
    """Add every event, then iterate for each event and its depth. A cycle raises InputError."""

    schema = """
        CREATE TABLE events (position INTEGER PRIMARY KEY, id TEXT, parent TEXT, event BLOB);
        CREATE TABLE links (parent INT, position INT, PRIMARY KEY (parent, position)) WITHOUT ROWID;
    """

    def __init__(self, subject: str = ANY_TRACE) -> None:
        self._subject = subject
        self._held: list[Event] = []
        self._text = 0
        self._linked = False

    def add(self, event: Event, text_length: int = 0) -> None:
        """Give `text_length` for an event that holds more than ids and figures."""
        self._held.append(event)
        self._text += text_length
        if len(self._held) >= spilling.MOST_HELD or self._text > _MOST_TEXT:
            self._spill()

    def __iter__(self) -> Iterator[tuple[Event, int]]:
        if self.spilled:
            return self._walk_database()
        return ((self._held[n], depth) for n, depth in walk(self._held, self._subject))

    def _spill(self) -> None:
        rows = ((_key(e.get("id")), _key(e.get("parent")), pickle.dumps(e)) for e in self._held)
        self.database.executemany("INSERT INTO events VALUES (NULL, ?, ?, ?)", rows)
        self._held, self._text = [], 0

    def _walk_database(self) -> Iterator[tuple[Event, int]]:
        if not self._linked:
            self._spill()
            self.database.executescript(_LINK)
            self._linked = True
        unreached = self._one("SELECT max(position) FROM events")
        for event, depth in self.database.execute(f"{_WALK} SELECT ({_EVENT}), depth FROM walked"):
            unreached -= 1
            yield pickle.loads(event), depth
        if unreached:
            outside = "position NOT IN (SELECT position FROM walked)"
            raise cycle_error(
                self._subject,
                self._one(f"{_WALK} SELECT min(position) FROM events WHERE {outside}"),
                unreached,
                lambda n: self._one(f"SELECT ({_PARENT}) FROM events WHERE position = ?", n),
                lambda n: self._one("SELECT id FROM events WHERE position = ?", n),
            )

    def _one(self, query: str, *values: int) -> Any:
        return self.database.execute(query, values).fetchone()[0]


def _key(id: object) -> str | None:
    """`repr` keeps 1 apart from "1", and fits any number or text into SQLite."""
    return None if id in NO_ID else repr(id)
