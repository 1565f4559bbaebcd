"""Spans as Jaeger, Langfuse and the OpenAI Agents SDK export them, renamed to a common form."""

from collections.abc import Iterable, Iterator
from typing import Any

from bootcamp.errors import InputError
from bootcamp.traces.formats.chat import as_text, first_of, parsed, usage_of
from bootcamp.traces.formats.otlp import nanoseconds
from bootcamp.traces.formats.spans import Span, read_spans
from bootcamp.traces.records import Record, TraceStream

_AGENTS_OPERATIONS = {
    **dict.fromkeys(("generation", "response"), "chat"),
    **dict.fromkeys(
        ("function", "handoff"), "execute_tool"
    ),  # a model hands over by calling a tool
    "agent": "invoke_agent",
    **dict.fromkeys(("custom", "task", "turn", "guardrail", "mcp_tools"), "span"),
    **dict.fromkeys(("transcription", "speech", "speech_group"), "span"),
}


def is_jaeger(value: Any) -> bool:
    return any("traceID" in item and "spans" in item for item in _items(value))


def read_jaeger(records: Iterable[Record]) -> Iterator[TraceStream]:
    return read_spans(records, "Jaeger span", _jaeger_spans)


def is_langfuse(value: Any) -> bool:
    """A trace with its observations, or observations alone."""
    return any(isinstance(i.get("observations"), list) or _is_observation(i) for i in _items(value))


def read_langfuse(records: Iterable[Record]) -> Iterator[TraceStream]:
    return read_spans(records, "Langfuse observation", _langfuse_spans)


def is_openai_agents(value: Any) -> bool:
    return any(item.get("object") in ("trace", "trace.span") for item in _items(value))


def read_openai_agents(records: Iterable[Record]) -> Iterator[TraceStream]:
    return read_spans(records, "span of the Agents SDK", _agents_spans)


def _items(value: Any) -> list[dict[str, Any]]:
    """An object, or the objects that it lists under `data`, as all three services' APIs do."""
    if not isinstance(value, dict):
        return []
    listed = value["data"] if isinstance(value.get("data"), list) else [value]
    return [item for item in listed if isinstance(item, dict)]


def _jaeger_spans(document: dict[str, Any]) -> Iterator[Span]:
    for trace in _items(document):
        parents = _jaeger_parents(trace["spans"])
        for span in trace["spans"]:
            tags = _tags(span.get("tags"))
            logs = [_tags(log.get("fields")) for log in span.get("logs") or ()]
            process = (trace.get("processes") or {}).get(span.get("processID")) or {}
            failed = tags.get("error") in (True, "true") or tags.get("otel.status_code") == "ERROR"
            yield Span(
                trace=span["traceID"],
                id=span["spanID"],
                parent=parents[span["spanID"]],
                name=span["operationName"],
                start=span["startTime"] * 1000,
                end=(span["startTime"] + span["duration"]) * 1000,
                error=str(tags.get("otel.status_description") or "failed") if failed else None,
                attributes=tags,
                logs=[(str(log.get("event")), log) for log in logs],
                resource={"service.name": process.get("serviceName"), **_tags(process.get("tags"))},
            )


def _jaeger_parents(spans: list[dict[str, Any]]) -> dict[str, str | None]:
    """A span that only follows one of the same name stands beside it, so neither is a wrapper."""
    names = {span["spanID"]: span["operationName"] for span in spans}
    parents: dict[str, str | None] = {}
    for span in sorted(spans, key=lambda span: span["startTime"]):
        links = [ref for ref in span.get("references") or () if ref["traceID"] == span["traceID"]]
        link: Any = min(links, key=lambda ref: ref["refType"] != "CHILD_OF", default={})
        parent = link.get("spanID")
        if link.get("refType") == "FOLLOWS_FROM" and names.get(parent) == span["operationName"]:
            parent = parents.get(link["spanID"])
        parents[span["spanID"]] = parent
    return parents


def _tags(tags: Any) -> dict[str, Any]:
    return {tag["key"]: tag.get("value") for tag in tags or ()}


def _is_observation(item: dict[str, Any]) -> bool:
    return "type" in item and (
        {"traceId", "startTime"} <= {*item} or {"trace_id", "start_time"} <= {*item}
    )


def _langfuse_spans(document: dict[str, Any]) -> Iterator[Span]:
    for item in _items(document):
        trace = item.get("trace") or item
        for seen in item.get("observations", [item]):
            if not isinstance(seen, dict):
                raise InputError(
                    "this trace lists only its observations' ids. Export them in full."
                )
            # The API writes `startTime`, and the Python SDK and batch exports write `start_time`.
            fields = {name.replace("_", "").lower(): value for name, value in seen.items()}
            cost = first_of(parsed(fields.get("costdetails")) or {}, "total")
            attributes = {
                "langfuse.observation.type": fields["type"],
                "langfuse.observation.input": fields.get("input"),
                "langfuse.observation.output": fields.get("output"),
                "langfuse.observation.model.name": first_of(fields, "model", "providedmodelname"),
                "langfuse.observation.usage_details": _tokens(fields) or None,
                "gen_ai.usage.cost": cost
                or first_of(fields, "totalcost", "calculatedtotalcost")
                or None,
            }
            failed = fields.get("level") == "ERROR"
            yield Span(
                trace=fields.get("traceid") or trace["id"],
                id=fields["id"],
                parent=fields.get("parentobservationid") or None,
                name=fields.get("name") or "",
                start=nanoseconds(fields["starttime"]),
                end=nanoseconds(fields.get("endtime")),
                error=fields.get("statusmessage") or "failed" if failed else None,
                attributes={name: value for name, value in attributes.items() if value is not None},
                logs=[],
                resource={},
            )


def _tokens(fields: dict[str, Any]) -> Any:
    """Langfuse has had three ways to write usage, and can also count characters or seconds."""
    older = fields.get("usage") or {}
    if (older.get("unit") or fields.get("unit") or "TOKENS") != "TOKENS":
        return None
    oldest = {"input": fields.get("prompttokens"), "output": fields.get("completiontokens")}
    counts = (
        {side: n for side, n in one.items() if n and side != "unit"} for one in (older, oldest)
    )
    return parsed(fields.get("usagedetails")) or next(filter(None, counts), None)


def _agents_spans(document: dict[str, Any]) -> Iterator[Span]:
    for span in (item for item in _items(document) if item["object"] == "trace.span"):
        data, error = span["span_data"], span.get("error")
        if (kind := data["type"]) not in _AGENTS_OPERATIONS:
            raise InputError(f"unknown format. Found a span of type {kind!r:.40}.")
        name = f"transfer_to_{data['to_agent']}" if kind == "handoff" else data.get("name") or kind
        attributes = {
            "gen_ai.operation.name": _AGENTS_OPERATIONS[kind],
            "gen_ai.request.model": data.get("model"),
            "input.value": data.get("input"),
            "output.value": data.get("output"),
            **{f"gen_ai.usage.{key}": n for key, n in usage_of(data.get("usage")).items()},
        }
        cause = (error.get("data") or {}).get("error") or error["message"] if error else None
        yield Span(
            trace=span["trace_id"],
            id=span["id"],
            parent=span.get("parent_id"),
            name=name,
            start=nanoseconds(span.get("started_at")),
            end=nanoseconds(span.get("ended_at")),
            error=as_text(cause) if cause else None,
            attributes={key: value for key, value in attributes.items() if value is not None},
            logs=[],
            resource={},
        )
