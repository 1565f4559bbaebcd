"""Traces as OTLP JSON with GenAI attributes: one export request on each line."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

from bootcamp.traces.events import Event, Trace
from bootcamp.traces.formats.chat import Message, as_text, calls_of, first_of, normalised
from bootcamp.traces.formats.spans import NS_PER_MS, OWN_FIELDS, OWN_TRACE, STARTED
from bootcamp.traces.records import TraceStream
from bootcamp.traces.tree import NO_ID

LINE_BYTES = 3_000_000  # stays under the 4 MiB that a Collector accepts by default over gRPC

_SPAN_FIELDS = ("id", "parent", "name", "start_ms", "duration_ms", "attributes")
_OPERATIONS = {
    "llm_call": "chat",
    "tool_call": "execute_tool",
    "retrieve": "retrieval",
    "agent": "invoke_agent",
}
_USAGE = {field: f"gen_ai.usage.{field}" for field in ("input_tokens", "output_tokens", "cost")}
_PROVIDER = (
    "gen_ai.provider.name",
    "gen_ai.system",
    "llm.provider",
    "llm.system",
    "mlflow.llm.provider",
)
_INTERNAL, _CLIENT, _ERROR = 1, 3, 2


def lines(traces: Iterable[Trace | TraceStream], started_ns: int) -> Iterator[str]:
    """`started_ns` dates the traces that do not say when they began."""
    batches: dict[str, list[str]] = {}
    size = 0
    for number, trace in enumerate(traces):
        resource = json.dumps(_resource(trace))
        for span in map(json.dumps, _spans(trace, f"{started_ns} {number}", started_ns)):
            size += len(span) + (0 if resource in batches else len(resource))
            batches.setdefault(resource, []).append(span)
            if size > LINE_BYTES:
                yield _request(batches)
                batches, size = {}, 0
    if batches:
        yield _request(batches)


def _request(batches: dict[str, list[str]]) -> str:
    """One export request. It is joined as text, since each span was already serialised for size."""
    batch = '{"resource": %s, "scopeSpans": [{"scope": {"name": "bootcamp"}, "spans": [%s]}]}'
    joined = ", ".join(batch % (resource, ", ".join(spans)) for resource, spans in batches.items())
    return f'{{"resourceSpans": [{joined}]}}\n'


def _resource(trace: Trace | TraceStream) -> dict[str, Any]:
    original = trace.meta.get("resource")
    attributes = {"service.name": "bootcamp", **(original if isinstance(original, dict) else {})}
    return {
        "attributes": _pairs(
            attributes | {OWN_TRACE: as_text({"id": trace.id, "meta": trace.meta})}
        )
    }


def _spans(trace: Trace | TraceStream, salt: str, started_ns: int) -> Iterator[dict[str, Any]]:
    origin = trace.meta[STARTED] if isinstance(trace.meta.get(STARTED), int) else started_ns
    trace_id, start = _hex_id(trace.id, 32, salt), origin
    seen: set[object] = {None}
    for position, event in enumerate(trace.events):
        if event.get("start_ms") is not None:
            start = origin + round(event["start_ms"] * NS_PER_MS)
        span_id = f"event {position}" if event.get("id") in seen else event["id"]
        seen.add(span_id)
        yield {"traceId": trace_id, "spanId": _hex_id(span_id, 16), **_span(event, start)}


def _span(event: Event, start: int) -> dict[str, Any]:
    kind = event.get("kind")
    label = [_OPERATIONS.get(str(kind), kind), event.get("tool") or event.get("model")]
    span = {
        "name": str(event.get("name") or " ".join(map(str, filter(None, label)))),
        "kind": _CLIENT if kind == "llm_call" else _INTERNAL,
        "startTimeUnixNano": str(start),
        "endTimeUnixNano": str(start + round((event.get("duration_ms") or 0) * NS_PER_MS)),
        "attributes": _pairs(_attributes(event)),
        "status": {"code": _ERROR, "message": as_text(event["error"])}
        if event.get("error")
        else {},
    }
    if event.get("parent") not in NO_ID:
        span["parentSpanId"] = _hex_id(event["parent"], 16)
    return span


def _attributes(event: Event) -> dict[str, Any]:
    """GenAI's names for what it has names for. What is left over travels as JSON."""
    rest = {key: value for key, value in event.items() if key not in _SPAN_FIELDS}
    named = {name: rest.pop(field, None) for field, name in _USAGE.items()}
    if event.get("kind") == "llm_call":
        named |= _model_call(rest)
    elif event.get("kind") == "tool_call":
        named |= _tool_call(rest)
    kept = event["attributes"] if isinstance(event.get("attributes"), dict) else {}
    if event.get("kind") in ("llm_call", "agent"):  # the conventions require a name
        provider = event.get("provider") or first_of(kept, *_PROVIDER)
        named["gen_ai.provider.name"] = provider or "unknown"
    return {
        "gen_ai.operation.name": _OPERATIONS.get(str(event.get("kind"))),
        **kept,
        **{name: value for name, value in named.items() if value is not None},
        OWN_FIELDS: as_text(rest),
    }


def _model_call(rest: Event) -> dict[str, Any]:
    named = {"gen_ai.request.model": rest.pop("model", None)}
    if isinstance(rest.get("prompt"), list):
        prompt = normalised(rest.pop("prompt"))
        named["gen_ai.input.messages"] = as_text([_with_parts(message) for message in prompt])
    if "response" in rest:
        reply = {"content": as_text(rest.pop("response")), "tool_calls": rest.pop("tool_calls", ())}
        said = _with_parts(normalised([reply], "assistant")[0])
        reason = "tool_call" if reply["tool_calls"] else "stop"
        named["gen_ai.output.messages"] = as_text([said | {"finish_reason": reason}])
    if rest.get("tools"):
        named["gen_ai.tool.definitions"] = as_text(
            [{"type": "function", **tool} for tool in rest.pop("tools")]
        )
    return named


def _tool_call(rest: Event) -> dict[str, Any]:
    named = {"gen_ai.tool.name": rest.pop("tool", None)}
    if "arguments" in rest:
        named["gen_ai.tool.call.arguments"] = as_text(rest.pop("arguments"))
    if "result" in rest:  # a result that is not text also stays in `rest`, to keep its type
        result = rest.pop("result") if isinstance(rest["result"], str) else rest["result"]
        named["gen_ai.tool.call.result"] = as_text(result)
    return named


def _with_parts(message: Message) -> dict[str, Any]:
    if message["role"] == "tool":
        about = {"id": message["tool_call_id"], "name": message.get("name")}
        parts = [{"type": "tool_call_response", **about, "response": message["content"]}]
    else:
        parts = [{"type": "text", "content": message["content"]}] if message["content"] else []
    for request, call in zip(message.get("tool_calls", ()), calls_of(message), strict=True):
        parts.append({"type": "tool_call", "id": request["id"], **call})
    return {"role": message["role"], "parts": parts}


def _hex_id(name: object, digits: int, salt: str = "") -> str:
    if re.fullmatch(f"[0-9a-f]{{{digits}}}", str(name)):
        return str(name)
    return sha256(ascii((salt, name)).encode()).hexdigest()[:digits]


def _pairs(attributes: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"key": k, "value": _typed(v)} for k, v in attributes.items() if v is not None]


def _typed(value: Any) -> dict[str, Any]:
    if isinstance(value, bool):
        return {"boolValue": value}
    if isinstance(value, int) and value.bit_length() < 64:
        return {"intValue": str(value)}
    if isinstance(value, float) and math.isfinite(value):
        return {"doubleValue": value}
    if isinstance(value, list):
        return {"arrayValue": {"values": [_typed(item) for item in value]}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": _pairs(value)}}
    return {"stringValue": as_text(value)}
