"""Reading OpenTelemetry's JSON (OTLP), and the spans that its Python SDK prints."""

import base64
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from bootcamp.traces.events import Trace
from bootcamp.traces.formats.chat import first_of
from bootcamp.traces.formats.span_content import Attributes
from bootcamp.traces.formats.spans import Span, SpanSorter, read_spans
from bootcamp.traces.records import Record, TraceStream

_RESOURCES = ("resourceSpans", "batches", "resource_spans")
_SCOPES = ("scopeSpans", "instrumentationLibrarySpans", "scope_spans")
_OTHER_SIGNALS = ("resourceMetrics", "resourceLogs")  # a Collector can write all to one file
_ERROR_CODES = (2, "2", "STATUS_CODE_ERROR", "ERROR")
_HEX = re.compile(r"(?:0x)?([0-9a-f]+)")
_BASE64_LENGTHS = (12, 24)
_EPOCH = datetime.fromtimestamp(0, UTC)


def is_export(value: Any) -> bool:
    """An OTLP document, MLflow's trace, or a span as the SDK's console exporter prints it."""
    if not isinstance(value, dict):
        return False
    keys = (*_RESOURCES, *_OTHER_SIGNALS)
    return (
        any(key in _unwrapped(value) for key in keys)
        or _is_console_span(value)
        or _mlflow_spans(value) is not None
    )


def read(records: Iterable[Record]) -> Iterator[TraceStream]:
    return read_spans(records, "OTLP span", spans_of)


def spans_of(document: dict[str, Any]) -> Iterator[Span]:
    if _is_console_span(document):
        ids = {"traceId": document["context"]["trace_id"], "spanId": document["context"]["span_id"]}
        yield _span(document | ids, _attributes(document.get("resource")))
    yield from (_span(span, {}) for span in _mlflow_spans(document) or ())
    for batch in first_of(_unwrapped(document), *_RESOURCES) or ():
        resource = _attributes(batch.get("resource"))
        for scope in first_of(batch, *_SCOPES) or ():
            yield from (_span(span, resource) for span in scope.get("spans") or ())


def _mlflow_spans(value: dict[str, Any]) -> Any:
    """The spans of MLflow's `Trace.to_json()`, which are OTLP's in another wrapper."""
    is_trace = "info" in value and isinstance(value.get("data"), dict)
    return value["data"].get("spans") if is_trace else None


def _is_console_span(value: dict[str, Any]) -> bool:
    return isinstance(value.get("context"), dict) and "span_id" in value["context"]


def _unwrapped(document: dict[str, Any]) -> dict[str, Any]:
    """Query APIs put the document under one more key."""
    inner = first_of(document, "trace", "result")
    return inner if isinstance(inner, dict) else document


def _span(span: dict[str, Any], resource: Attributes) -> Span:
    attributes = _attributes(span)
    logs = [(str(log.get("name")), _attributes(log)) for log in span.get("events") or ()]
    parent = _id(first_of(span, "parentSpanId", "parent_span_id", "parent_id") or "")
    return Span(
        trace=_id(span.get("trace_id") or span["traceId"]),
        id=_id(span.get("span_id") or span["spanId"]),
        parent=parent if parent.strip("0") else None,
        name=str(span.get("name", "")),
        start=nanoseconds(
            first_of(span, "startTimeUnixNano", "start_time_unix_nano", "start_time")
        ),
        end=nanoseconds(first_of(span, "endTimeUnixNano", "end_time_unix_nano", "end_time")),
        error=_error(span.get("status") or {}, attributes, logs),
        attributes=attributes,
        logs=logs,
        resource=resource,
    )


def _id(spelling: str) -> str:
    """Lower-case hex. OTLP prescribes hex, but protobuf's own JSON, and Tempo's, has base64."""
    digits = _HEX.fullmatch(spelling.lower())
    if len(spelling) in _BASE64_LENGTHS and spelling.endswith("="):
        with suppress(ValueError):
            return base64.urlsafe_b64decode(spelling).hex()
    return digits[1] if digits else spelling


def nanoseconds(value: Any) -> int:
    """A time since 1970, from a count of nanoseconds or from ISO 8601."""
    if isinstance(value, str) and ":" in value:
        moment = datetime.fromisoformat(value)
        since = moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH
        return since // timedelta(microseconds=1) * 1000
    return int(float(value) if isinstance(value, str) and "e" in value.lower() else value or 0)


def _error(
    status: dict[str, Any], attributes: Attributes, logs: list[tuple[str, Attributes]]
) -> str | None:
    if first_of(status, "code", "status_code") not in _ERROR_CODES:
        return None
    raised = next((log.get("exception.message") for name, log in logs if name == "exception"), None)
    message = first_of(status, "message", "description")
    return str(message or raised or attributes.get("error.type") or "failed")


def _attributes(holder: dict[str, Any] | None) -> Attributes:
    pairs = (holder or {}).get("attributes") or ()
    return dict(pairs) if isinstance(pairs, dict) else _mapping(pairs)


def _mapping(pairs: Any) -> Attributes:
    return {str(pair["key"]): _value(pair.get("value")) for pair in pairs}


def _value(typed: Any) -> Any:
    if not isinstance(typed, dict):
        return typed
    for kind, value in typed.items():
        if value is None:  # protobuf's JSON allows null for any field that is not set
            continue
        if kind in ("intValue", "int_value"):
            with suppress(ValueError):  # redaction leaves a placeholder where a PIN was
                return int(value)
        if kind in ("arrayValue", "array_value"):
            return [_value(item) for item in value.get("values") or ()]
        if kind in ("kvlistValue", "kvlist_value"):
            return _mapping(value.get("values") or ())
        if kind.lower().endswith("value"):
            return value
    return None


def from_spans(spans: Iterable[Any], id: str = "run", meta: dict[str, Any] | None = None) -> Trace:
    """One trace from the finished spans (`ReadableSpan`) of OpenTelemetry's Python SDK.

    They may come in any order, and from several of OpenTelemetry's traces.
    """
    sorter = SpanSorter()
    for span in spans:
        sorter.add(_finished_span(span))
    events = next((tuple(stream.events) for stream in sorter.traces()), ())
    return Trace(id, events, meta or {})


def _finished_span(span: Any) -> Span:
    def plain(attributes: Any) -> Attributes:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in (attributes or {}).items()}

    attributes = plain(span.attributes)
    logs = [(log.name, plain(log.attributes)) for log in span.events]
    status = {"code": span.status.status_code.name, "message": span.status.description}
    return Span(
        trace="",
        id=f"{span.context.span_id:016x}",
        parent=f"{span.parent.span_id:016x}" if span.parent else None,
        name=span.name,
        start=span.start_time or 0,
        end=span.end_time or 0,
        error=_error(status, attributes, logs),
        attributes=attributes,
        logs=logs,
        resource={},
    )
