"""Collections that move to a temporary database when they outgrow memory."""

import pickle
import sqlite3
from functools import cached_property
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")

MOST_HELD = 20_000


def scratch_database(schema: str) -> sqlite3.Connection:
    """A nameless database, which reaches the disk only when large and is deleted on closing."""
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -20000; {schema}")
    return database


class Spilling:
    """A context manager whose database is opened on first use, so small jobs never pay for it."""

    schema: str
    spilled = False

    @cached_property
    def database(self) -> sqlite3.Connection:
        self.spilled = True
        return scratch_database(self.schema)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.spilled:
            self.database.close()


class Seen(Spilling):
    """A set of ids."""

    schema = "CREATE TABLE seen (id TEXT PRIMARY KEY) WITHOUT ROWID"

    def __init__(self) -> None:
        self._first: set[object] = set()

    def is_new(self, id: object) -> bool:
        """True only the first time that it is asked about an id."""
        if id in self._first:
            return False
        if len(self._first) < MOST_HELD:
            self._first.add(id)
            return True
        insert = "INSERT OR IGNORE INTO seen VALUES (?)"
        return self.database.execute(insert, (repr(id),)).rowcount > 0


class Stack(Spilling, Generic[Item]):
    """Last in, first out."""

    schema = "CREATE TABLE pages (number INTEGER PRIMARY KEY, items BLOB)"

    def __init__(self) -> None:
        self._top: list[Item] = []
        self._pages = 0

    def push(self, item: Item) -> None:
        self._top.append(item)
        if (
            len(self._top) == 2 * MOST_HELD
        ):  # half stays, or a push and a pop could each move a page
            page, self._top = pickle.dumps(self._top[:MOST_HELD]), self._top[MOST_HELD:]
            self.database.execute("REPLACE INTO pages VALUES (?, ?)", (self._pages, page))
            self._pages += 1

    def pop(self) -> Item:
        if not self._top:
            self._pages -= 1
            found = self.database.execute("SELECT items FROM pages WHERE number = ?", [self._pages])
            self._top = pickle.loads(found.fetchone()[0])
        return self._top.pop()
