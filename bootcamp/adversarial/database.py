"""Opening the store's SQLite file, and reading from it with a query that someone else wrote."""

import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"bcrs")

_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}


def connect(path: Path | None, read_only: bool) -> sqlite3.Connection:
    """A new or empty file is given the tables. Any other file must already be a store."""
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


def select(
    database: sqlite3.Connection, sql: str, parameters: Sequence[Any]
) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The columns and rows of one statement, which may only read."""
    database.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
    )
    try:
        cursor = database.execute(sql, bindable(parameters))
        return [column[0] for column in cursor.description or ()], cursor.fetchall()
    except (sqlite3.Error, OverflowError, UnicodeError) as error:
        advice = "Use one SELECT on runs, rounds or calls."
        raise InputError(f"The query failed: {str(error).rstrip('.')}. {advice}") from None
    finally:
        database.set_authorizer(None)


def bindable(values: Iterable[Any]) -> list[Any]:
    """The values as SQLite understands them."""
    return [_bindable(value) for value in values]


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
