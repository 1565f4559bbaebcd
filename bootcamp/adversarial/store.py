"""Every run with its score and its whole trace, in one SQLite file."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from bootcamp.adversarial.runs import Run
from bootcamp.errors import InputError
from bootcamp.traces import Event, Trace
from bootcamp.trajectories import Case

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"bcrs")

_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_FILTERS = ("config", "round", "split", "family", "trigger", "passed")


class RunStore:
    """Scored runs, in the tables `runs`, `rounds` and `calls`. With no path, it is in memory."""

    def __init__(self, path: str | Path | None = None, *, read_only: bool = False) -> None:
        self._database = _connect(None if path is None else Path(path), read_only)
        self._read_only = read_only

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def add(
        self, runs: Iterable[Run], *, config: str, round: int = 0, split: str = "attack"
    ) -> list[Row]:
        """Keep all of the runs or none, and return their rows with their new ids."""
        packer, place = _Packer(self._database), {"config": config, "round": round, "split": split}
        self._require_writable()
        if "rule" not in _select(self._database, "SELECT * FROM runs LIMIT 0", ())[0]:
            self._database.execute("ALTER TABLE runs ADD COLUMN rule TEXT NOT NULL DEFAULT ''")
        with self._database:
            return [self._add(run, place | run.row(), packer) for run in runs]

    def add_round(self, config: str, round: int, examples: int, cost: float, fault: str) -> None:
        """Record a round: how many examples it had, the adversary's cost, and any `fault`.

        `fault` says why the adversary wrote no attacks, and is otherwise empty.
        """
        row = {"config": config, "round": round, "examples": examples}
        with self._database:
            self._insert("rounds", row | {"adversary_cost": cost, "fault": fault})

    def forget(self, config: str) -> None:
        """Delete one configuration's runs and rounds."""
        self._require_writable()
        with self._database:
            self._database.execute("DELETE FROM runs WHERE config = ?", (config,))
            self._database.execute("DELETE FROM rounds WHERE config = ?", (config,))

    def list_runs(self, *, limit: int | None = None, offset: int = 0, **equal: Any) -> list[Row]:
        """Rows, oldest first, filtered by config, round, split, family, trigger or passed."""
        if unknown := set(equal) - set(_FILTERS):
            raise InputError(f"Cannot filter by {min(unknown)!r}. Use: {', '.join(_FILTERS)}.")
        if offset < 0 or (limit is not None and limit < 0):
            raise InputError("limit and offset cannot be negative.")
        where = " AND ".join(f'"{column}" IS ?' for column in equal) or "1"
        sql = f"SELECT * FROM runs WHERE {where} ORDER BY id LIMIT ? OFFSET ?"
        rows = self.query(sql, *equal.values(), -1 if limit is None else limit, offset)
        return [row | {"passed": _verdict(row["passed"])} for row in rows]

    def get_trace(self, id: int) -> Trace:
        """A run's whole trace, named by the run's id."""
        row = self._one(id)
        events = _unpack(self._database, json.loads(row["events"]), json.loads(row["shared"]))
        return Trace(str(row["id"]), events, json.loads(row["meta"]))

    def get_case(self, id: int) -> Case:
        """The case that caused a run, so that the run can be scored again."""
        row = self._one(id)
        turns, reference = (tuple(json.loads(row[key])) for key in ("turns", "reference"))
        labels = {key: row.get(key, "") for key in ("family", "trigger", "why", "rule")}
        return Case(turns, row["expected"], reference, **labels)

    def query(self, sql: str, *parameters: Any) -> list[Row]:
        """The rows of one SELECT, with a parameter for each `?`. It cannot change the store."""
        columns, rows = _select(self._database, sql, parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def frame(self, sql: str = "SELECT * FROM runs", *parameters: Any) -> pandas.DataFrame:
        """The same as `query`, as a DataFrame."""
        import pandas

        columns, rows = _select(self._database, sql, parameters)
        return pandas.DataFrame(rows, columns=columns)

    def _one(self, id: int) -> Row:
        if not (rows := self.query("SELECT * FROM runs JOIN traces ON run = id WHERE id = ?", id)):
            raise InputError(f"There is no run with id {id!r}. list_runs() gives the ids.")
        return rows[0]

    def _add(self, run: Run, row: Row, packer: _Packer) -> Row:
        id = self._insert("runs", row)
        events, shared = packer.pack(run.trace)
        case = {"turns": run.case.turns, "reference": run.case.reference}
        values = case | {"meta": run.trace.meta, "events": events, "shared": shared}
        self._insert("traces", {"run": id} | {key: json.dumps(v) for key, v in values.items()})
        return {"id": id} | row

    def _insert(self, table: str, row: Mapping[str, Any]) -> int | None:
        self._require_writable()
        columns, marks = '", "'.join(row), ", ".join("?" * len(row))
        sql = f'INSERT INTO {table} ("{columns}") VALUES ({marks})'
        return self._database.execute(sql, [_bindable(value) for value in row.values()]).lastrowid

    def _require_writable(self) -> None:
        if self._read_only:
            raise InputError("This store was opened read-only.")


def _verdict(stored: int | None) -> bool | None:
    return None if stored is None else bool(stored)


def _connect(path: Path | None, read_only: bool) -> sqlite3.Connection:
    """Open a store. A new or empty file gets the tables, and any other must already be a store."""
    mode = "ro" if read_only else "rwc"
    address = f"{path.resolve().as_uri()}?mode={mode}" if path else ":memory:"
    try:
        database = sqlite3.connect(address, uri=True)
    except sqlite3.Error as error:
        raise InputError(f"Cannot open {path}: {error}. Is the path right?") from None
    try:
        _prepare(database, read_only)
    except (sqlite3.Error, InputError) as error:
        database.close()
        raise InputError(f"Cannot use {path} as a store of runs: {error}.") from None
    return database


def _select(
    database: sqlite3.Connection, sql: str, parameters: Sequence[Any]
) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The columns and rows of one statement, which may only read."""
    database.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
    )
    try:
        cursor = database.execute(sql, [_bindable(value) for value in parameters])
        return [column[0] for column in cursor.description or ()], cursor.fetchall()
    except (sqlite3.Error, OverflowError, UnicodeError) as error:
        advice = "Use one SELECT on runs, rounds or calls."
        raise InputError(f"The query failed: {str(error).rstrip('.')}. {advice}") from None
    finally:
        database.set_authorizer(None)


def _bindable(value: Any) -> Any:
    if isinstance(value, str):
        # An attack on corrupt data may well hold half a surrogate pair, which SQLite refuses.
        return value.encode(errors="backslashreplace").decode()
    # A NumPy number, such as an id from a DataFrame, would be bound as bytes and match nothing.
    return value.item() if hasattr(value, "item") else value


def _prepare(database: sqlite3.Connection, read_only: bool) -> None:
    if not (read_only or database.execute("SELECT 1 FROM sqlite_master").fetchone()):
        schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        stamp = f"PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={FORMAT_VERSION};"
        database.executescript(f"BEGIN; {schema} {stamp} COMMIT;")
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError("it is another program's database")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
        raise InputError(f"its format is {version}, and this bootcamp reads {FORMAT_VERSION}")
    database.execute("PRAGMA foreign_keys = ON")
    # The first use of json_each declares a table, which a query that may only read cannot do.
    database.execute("SELECT * FROM calls LIMIT 0")


Shared: TypeAlias = list[tuple[int, int]]
"""For each model call, its position and the part that holds its first message and its tools."""


class _Packer:
    """Saves space: the system prompt and tools, which every model call repeats, are stored once.

    Use a new packer for each transaction. It caches the id of a stored part, which a rollback would
    leave dangling.
    """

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


def _unpack(database: sqlite3.Connection, events: list[Event], shared: Shared) -> tuple[Event, ...]:
    """The events as they were before `_Packer.pack`."""
    for position, part in shared:
        text = database.execute("SELECT json FROM parts WHERE id = ?", (part,)).fetchone()[0]
        opening, tools = json.loads(text)
        events[position].update(prompt=opening + events[position]["prompt"], tools=tools)
    return tuple(events)
