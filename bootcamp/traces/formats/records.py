"""What every format's reader takes in and gives out."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from bootcamp.errors import InputError
from bootcamp.traces.events import Event, Trace


class Record(NamedTuple):
    """A document, or one item of a document that is an array, and where it came from."""

    value: Any
    path: Path
    line: int
    item: int | None = None

    @property
    def place(self) -> str:
        item = "" if self.item is None else f", item {self.item}"
        return f"{self.path}, line {self.line}{item}"


class TraceStream(NamedTuple):
    """A trace whose events are read as they are asked for. Take them before the next trace."""

    id: str
    events: Iterable[Event]
    meta: dict[str, Any]
    place: str = ""

    @property
    def subject(self) -> str:
        """How an error names this trace."""
        return f"{self.place}: trace {self.id!r}"

    def whole(self) -> Trace:
        return Trace(self.id, tuple(self.events), self.meta)


@contextmanager
def read_as(what: str, record: Record) -> Iterator[None]:
    """Turn a value of the wrong shape, wherever in a record it is, into a message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from None
    except KeyError as error:
        raise InputError(f"{record.place}: this {what} has no {error} field.") from None
    except (AttributeError, TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = f"a field of this {what} has the wrong type or value ({error})"
        raise InputError(f"{record.place}: {cause}.") from None
