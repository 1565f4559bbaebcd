"""Reading any trace file, whose format is told by its content and never by its name."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from bootcamp.errors import InputError
from bootcamp.traces.events import Trace
from bootcamp.traces.formats import eval_logs, messages, native, otlp, platforms
from bootcamp.traces.records import (
    LARGEST,
    Document,
    Record,
    TraceStream,
    read_documents,
    too_large,
)
from bootcamp.traces.tree import walk

Reader: TypeAlias = Callable[[Iterable[Record]], Iterator[TraceStream]]

_FORMATS: tuple[tuple[Callable[[Any], bool], Reader], ...] = (
    (native.is_line, native.read),
    (otlp.is_export, otlp.read),
    (eval_logs.is_tau_bench, eval_logs.read_tau_bench),
    (platforms.is_jaeger, platforms.read_jaeger),
    (platforms.is_langfuse, platforms.read_langfuse),
    (platforms.is_openai_agents, platforms.read_openai_agents),
    (eval_logs.is_inspect, eval_logs.read_inspect),
    (eval_logs.is_saved_run, eval_logs.read_saved_run),
    (messages.is_conversation, messages.read_conversations),
    (messages.is_message, messages.read_messages),
)
_SHOWN = 5


def read_traces(path: str | PathLike[str]) -> Iterator[Trace]:
    """Each trace in a file. Raises InputError, with the place and the cause, for a bad file."""
    for stream in stream_traces(path):
        trace = Trace(stream.id, tuple(stream.events), stream.meta)
        deque(walk(trace.events, stream.subject), maxlen=0)  # refuses a cycle of parents
        yield trace


def stream_traces(path: str | PathLike[str]) -> Iterator[TraceStream]:
    """Like `read_traces`, but the kit's own format is read an event at a time, as it is used."""
    held, empty = 0, True

    def records() -> Iterator[Record]:
        nonlocal held
        for document in read_documents(Path(path)):
            if (held := held + len(document.text)) > LARGEST:
                raise too_large(Path(path), document.line)
            yield from _records(document, Path(path))

    for read, group in groupby(records(), _reader_of):
        for stream in read(group):
            yield stream
            held, empty = 0, False
    if empty:
        raise InputError(f"{path} holds no traces.")


def _records(document: Document, path: Path) -> Iterator[Record]:
    line, _, value, blank = document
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
        f"{record.place}: unknown format. Found {found}. This kit reads its own traces and saved "
        "runs, OTLP JSON, chat messages, and the files of Jaeger, Langfuse, MLflow, Inspect, "
        "pydantic-ai, the OpenAI Agents SDK and tau-bench."
    )
