"""Traces from OTLP, where a trace's spans can lie anywhere in the file and in any order."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from bootcamp.traces.events import Event
from bootcamp.traces.formats.chat import parsed
from bootcamp.traces.formats.native import check_event
from bootcamp.traces.formats.otlp.conventions import to_event
from bootcamp.traces.formats.otlp.spans import Span, spans_of
from bootcamp.traces.formats.records import Record, TraceStream, read_as
from bootcamp.traces.spilling import scratch_database

OWN_TRACE = "bootcamp.trace"
"""The resource attribute in which an export keeps a trace's own id and `meta`."""

STARTED = "start_unix_nano"
"""The key in `meta` for the moment from which `start_ms` counts."""

NS_PER_MS = 1_000_000

# An exporter that retries sends a span twice; the unique index keeps the first.
_SCHEMA = """
    CREATE TABLE traces (id TEXT PRIMARY KEY, about BLOB);
    CREATE TABLE spans (trace TEXT, id TEXT, start INTEGER, event BLOB, UNIQUE (trace, id));
    CREATE INDEX in_order ON spans (trace, start);
"""


def read(records: Iterable[Record]) -> Iterator[TraceStream]:
    """Sorts spans into traces in a temporary database."""
    with closing(scratch_database(_SCHEMA)) as store:
        for record in records:
            with read_as("OTLP span", record):
                for span in spans_of(record.value):
                    _keep(store, span, record)
        for trace, about in store.execute("SELECT id, about FROM traces ORDER BY rowid"):
            yield _trace(store, trace, *marshal.loads(about))


def _keep(store: sqlite3.Connection, span: Span, record: Record) -> None:
    event = to_event(span)
    if span.end >= span.start > 0:
        event["duration_ms"] = _ms(span.end - span.start)
    row = (span.trace, span.id, span.start, marshal.dumps(check_event(event)))
    store.execute("INSERT OR IGNORE INTO spans VALUES (?, ?, ?, ?)", row)
    if not store.execute("SELECT 1 FROM traces WHERE id = ?", (span.trace,)).fetchone():
        own = parsed(span.resource.get(OWN_TRACE)) or {"meta": {"resource": span.resource}}
        about = (str(own.get("id", span.trace)), dict(own["meta"]), record.place)
        store.execute("INSERT INTO traces VALUES (?, ?)", (span.trace, marshal.dumps(about)))


def _trace(
    store: sqlite3.Connection, trace: str, id: str, meta: dict[str, Any], place: str
) -> TraceStream:
    earliest = "SELECT min(start) FROM spans WHERE trace = ? AND start > 0"
    (origin,) = store.execute(earliest, (trace,)).fetchone()
    meta = {**meta, STARTED: origin} if origin else meta
    return TraceStream(id, _events(store, trace, origin), meta, place)


def _events(store: sqlite3.Connection, trace: str, origin: int) -> Iterator[Event]:
    in_order = "SELECT start, event FROM spans WHERE trace = ? ORDER BY start, rowid"
    for start, packed in store.execute(in_order, (trace,)):
        event: Event = marshal.loads(packed)
        yield {**event, "start_ms": _ms(start - origin)} if start > 0 else event


def _ms(nanoseconds: int) -> float:
    return round(nanoseconds / NS_PER_MS, 3)
