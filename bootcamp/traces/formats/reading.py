"""Reading any trace file, whose format is told by its content and never by its name."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from bootcamp.errors import InputError
from bootcamp.traces.documents import read_documents
from bootcamp.traces.events import Event, Trace
from bootcamp.traces.formats import messages, native, tau_bench
from bootcamp.traces.formats.otlp import importing, spans
from bootcamp.traces.formats.records import Record, TraceStream
from bootcamp.traces.large_tree import LargeTree

Reader: TypeAlias = Callable[[Iterable[Record]], Iterator[TraceStream]]

_FORMATS: tuple[tuple[Callable[[Any], bool], Reader], ...] = (
    (native.is_line, native.read),
    (spans.is_export, importing.read),
    (tau_bench.is_result, tau_bench.read),
    (messages.is_conversation, messages.read_conversations),
    (messages.is_message, messages.read_messages),
)
_SHOWN = 5


def read_traces(path: str | PathLike[str]) -> Iterator[Trace]:
    """Each trace in a file. Only one is in memory at a time, if the file is JSON Lines."""
    return (stream.whole() for stream in stream_traces(path))


def stream_traces(path: str | PathLike[str], *, check_cycles: bool = True) -> Iterator[TraceStream]:
    """The same, an event at a time, for a trace that may itself be too large to hold.

    A caller that walks each tree meets any cycle itself, and can spare the check.
    """
    empty = True
    for read, records in groupby(_records(Path(path)), _reader_of):
        for stream in read(records):
            empty = False
            yield stream._replace(events=_without_cycles(stream)) if check_cycles else stream
    if empty:
        raise InputError(f"{path} holds no traces.")


def _records(path: Path) -> Iterator[Record]:
    for line, _, value, blank in read_documents(path):
        if isinstance(value, list) and not messages.is_conversation(value):
            yield from (Record(item, path, line, n) for n, item in enumerate(value, start=1))
        elif not blank and value != {}:  # protobuf's JSON for an export of nothing
            yield Record(value, path, line)


def _reader_of(record: Record) -> Reader:
    for recognises, read in _FORMATS:
        if recognises(record.value):
            return read
    found = "a value that is not an object"
    if isinstance(record.value, dict):
        found = f"an object with the keys {[key[:30] for key in list(record.value)[:_SHOWN]]}"
    raise InputError(
        f"{record.place}: unknown format. Found {found}, not the kit's JSON Lines, OTLP JSON, "
        "chat messages or tau-bench results."
    )


def _without_cycles(stream: TraceStream) -> Iterator[Event]:
    with LargeTree(stream.subject) as tree:
        for event in stream.events:
            if "id" in event:
                tree.add({"id": event["id"], "parent": event.get("parent")})
            yield event
        deque(tree, maxlen=0)
