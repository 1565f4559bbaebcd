"""Opening a gradebook: private to its owner, with one writer, and never half written."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bootcamp.errors import InputError
from graders.gradebook.schema import APPLICATION_ID, STEPS
from graders.handins.names import Sender

USUAL_PATH = "gradebook.sqlite"
OWNER_ONLY = 0o600
PATIENCE_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Gradebook:
    """An open gradebook. SQLite's own journal undoes a transaction that a crash cut short."""

    path: Path
    db: sqlite3.Connection

    @property
    def secret_seed(self) -> int:
        return int(self.db.execute("SELECT value FROM settings WHERE name = 'seed'").fetchone()[0])

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        """Make all of the changes inside, or none. A nested transaction joins the outer one.

        `keep=False` rolls the changes back at the end, for a dry run.
        """
        if self.db.in_transaction:
            yield
            return
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield
            if not keep:
                self.db.rollback()


@contextmanager
def reading(path: Path, patience: float = PATIENCE_SECONDS) -> Iterator[Gradebook]:
    """Open a read-only snapshot, which a running `collect` does not change.

    `patience` is how many seconds to wait for a busy file.
    """
    _require(path)
    with _connected(path, patience) as book:
        if not (version := _version(book)):
            raise InputError(f"{path} is empty. First run: uv run bootcamp collect SOURCE")
        if version < len(STEPS):
            with _only_writer(path):
                _upgrade(book)
        book.db.execute("PRAGMA query_only = ON")
        book.db.execute("BEGIN")
        yield book


@contextmanager
def writing(path: Path, *, create: bool = False) -> Iterator[Gradebook]:
    """Open the gradebook as its only writer. Raises if another command is writing."""
    if create and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite gives its journal the mode of the file, so that is private too.
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, OWNER_ONLY))
    _require(path)
    with _only_writer(path), _connected(path) as book:
        _version(book)  # somebody else's file must be refused before its mode is changed
        path.chmod(OWNER_ONLY)
        _upgrade(book)
        yield book


@contextmanager
def deciding(path: Path, patience: float = PATIENCE_SECONDS) -> Iterator[Gradebook]:
    """Open the gradebook only to add decisions. That is safe while `collect` is running."""
    with reading(path, patience):  # which checks the file, and upgrades it
        pass
    with _connected(path, patience) as book:
        yield book


def _require(path: Path) -> None:
    if not path.is_file():
        raise InputError(
            f"There is no gradebook at {path}. To make one: uv run bootcamp collect SOURCE"
        )


@contextmanager
def _only_writer(path: Path) -> Iterator[None]:
    import filelock

    try:
        lock = filelock.FileLock(f"{path.resolve()}.lock", mode=OWNER_ONLY).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"Another command is writing to {path}. Let it finish first.") from None
    with lock:
        yield


@contextmanager
def _connected(path: Path, patience: float = PATIENCE_SECONDS) -> Iterator[Gradebook]:
    try:
        connection = sqlite3.connect(path, timeout=patience, isolation_level=None)
        with closing(connection) as db:
            db.execute("PRAGMA foreign_keys = ON")
            yield Gradebook(path, db)
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise  # a fault in a query, not in the file
        raise InputError(_explained(path, error)) from None


def _explained(path: Path, error: sqlite3.DatabaseError) -> str:
    if error.sqlite_errorname == "SQLITE_NOTADB":
        return f"{path} is not a gradebook."
    if error.sqlite_errorname.startswith("SQLITE_BUSY"):
        return f"{path} is busy: another command is writing to it."
    if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return (
            f"{path} cannot be written ({error}). Nothing in it is lost: "
            "make room on the disk and run the command again."
        )
    return f"{path} cannot be used: {error}."


def _version(book: Gradebook) -> int:
    (application,), (version,), (tables,) = (
        book.db.execute(query).fetchone()
        for query in (
            "PRAGMA application_id",
            "PRAGMA user_version",
            "SELECT count(*) FROM sqlite_master",
        )
    )
    if application != APPLICATION_ID and (tables or version):
        raise InputError(f"{book.path} is not a gradebook.")
    if version > len(STEPS):
        raise InputError(f"{book.path} was written by a newer bootcamp. Upgrade to open it.")
    return int(version)


def _upgrade(book: Gradebook) -> None:
    if steps := STEPS[_version(book) :]:
        book.db.create_function("sender_key", 3, lambda *fields: Sender(*fields).key)
        with book.db:
            book.db.executescript("BEGIN IMMEDIATE;" + "".join(steps))
            seed = secrets.randbits(62) + 1  # never the public seed, 0
            book.db.execute("INSERT OR IGNORE INTO settings VALUES ('seed', ?)", (seed,))
            book.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            book.db.execute(f"PRAGMA user_version = {len(STEPS)}")
