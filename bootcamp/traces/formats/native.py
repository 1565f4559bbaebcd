"""The kit's JSON Lines: a header line for each trace, then a line for each of its events.

    {"bootcamp_trace": 1, "id": "run-1", "meta": {"case": "refund"}}
    {"kind": "request", "detail": "Where is order 7?"}

`bootcamp_trace` is the format's version. Files can be joined end to end.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, groupby
from os import PathLike
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from bootcamp.traces.events import Event, Trace
from bootcamp.traces.records import Record, TraceStream, read_as

VERSION = 1

_MARK = "bootcamp_trace"
_FOREIGN_KEYS = ("traceId", "trace_id", "context", "role", "parts", "messages")
_LARGEST = 1e18
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "seq": ((int,), "a whole number"),
    "tool_calls": ((list,), "a list"),
    **dict.fromkeys(("kind", "tool"), ((str,), "text")),
    **dict.fromkeys(("id", "parent"), ((str, int), "text or a whole number")),
    **dict.fromkeys(
        ("start_ms", "duration_ms", "input_tokens", "output_tokens", "cost"),
        ((int, float), "a number"),
    ),
}


@cache
def _one_redactor() -> Callable[[str], str]:
    """One key for the whole process. It is made late, since reading a trace has no use for it."""
    from bootcamp.redaction import Redactor

    return Redactor()


def _redacted(text: str) -> str:
    return _one_redactor()(text)


def write_traces(
    traces: Iterable[Trace],
    path: str | PathLike[str],
    *,
    redactor: Callable[[str], str] | None = _redacted,
    append: bool = False,
) -> None:
    """Save traces, redacted before anything reaches the disk unless `redactor` is None."""
    with Path(path).open("a" if append else "w", encoding="utf-8", newline="") as file:
        for trace in traces:
            text = "".join(lines([trace]))
            file.write(redactor(text) if redactor else text)


def lines(traces: Iterable[Trace | TraceStream]) -> Iterator[str]:
    """The file's lines, as they are: nothing is redacted."""
    for trace in traces:
        header = {_MARK: VERSION, "id": trace.id, "meta": trace.meta}
        for value in chain([header], trace.events):
            yield json.dumps(value, default=str) + "\n"


def is_line(value: Any) -> bool:
    """A header or an event. Spans and pydantic-ai's messages have a `kind` too."""
    if not isinstance(value, dict):
        return False
    if _MARK in value or "kind" not in value:
        return _MARK in value
    is_foreign = any(key in value for key in _FOREIGN_KEYS)
    return "detail" in value or (not is_foreign and str(value["kind"]).islower())


def read(records: Iterable[Record]) -> Iterator[TraceStream]:
    """Events that come before any header make a trace too, so a plain list of events is read."""
    headers = 0

    def trace_number(record: Record) -> int:
        nonlocal headers
        headers += _MARK in record.value
        return headers

    for _, group in groupby(records, trace_number):
        yield _trace(group)


def check_event(event: Event) -> Event:
    """The event, if the keys that the kit computes with hold what they should."""
    for key, (types, expected) in _TYPES.items():
        value = event.get(key)
        if value is None:
            continue
        if type(value) not in types or (float in types and not abs(value) < _LARGEST):  # or NaN
            raise InputError(f"an event's {key!r} must be {expected}, not {value!r:.40}.")
    return event


def _trace(records: Iterator[Record]) -> TraceStream:
    first = next(records)
    if _MARK not in first.value:
        return TraceStream("run", map(_event, chain([first], records)), {}, first.place)
    with read_as("header", first):
        if str(version := first.value[_MARK]) != str(VERSION):
            raise InputError(
                f"this trace is in version {version!r} of the format, and this kit reads "
                f"version {VERSION}. Upgrade the kit."
            )
        meta = dict(first.value.get("meta") or {})
        return TraceStream(str(first.value["id"]), map(_event, records), meta, first.place)


def _event(record: Record) -> Event:
    with read_as("event", record):
        return check_event(record.value)
