"""What a span means, under each producer's names for the same things.

GenAI's current names come first, then its older ones and OpenLLMetry's, OpenInference's,
the Vercel AI SDK's (`ai.`), Google ADK's (`gcp.`) and pydantic-ai's early ones.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from bootcamp.errors import InputError
from bootcamp.traces.events import Event
from bootcamp.traces.formats import span_content
from bootcamp.traces.formats.chat import as_number, as_text, detail_of, first_of, parsed, usage_of
from bootcamp.traces.formats.native import check_event
from bootcamp.traces.formats.span_content import Attributes, Logs, take
from bootcamp.traces.records import Record, TraceStream, read_as

OWN_FIELDS = "bootcamp.event"
"""The attribute in which an export keeps what GenAI has no name for."""

OWN_TRACE = "bootcamp.trace"
"""The resource attribute in which an export keeps a trace's own id and `meta`."""

STARTED = "start_unix_nano"
"""The key in `meta` for the moment from which `start_ms` counts."""

NS_PER_MS = 1_000_000

_OPERATIONS = (
    "gen_ai.operation.name",
    "openinference.span.kind",
    "llm.request.type",
    "traceloop.span.kind",
    "ai.operationId",
    "mlflow.spanType",
    "langfuse.observation.type",
)
_WORDS_BY_KIND = {
    "llm_call": "chat generate_content text_completion completion llm dogenerate dostream "
    "chat_model generation",
    "tool_call": "execute_tool tool toolcall",
    "retrieve": "retrieval retriever",
    "agent": "invoke_agent invoke_workflow agent chain workflow agent_run "
    "generatetext streamtext generateobject streamobject",
    "span": "embeddings embedding embed embedmany doembed rerank reranker create_agent "
    "guardrail evaluator task execute_event_loop_cycle parser memory unknown span event",
}
_KINDS = {word: kind for kind, words in _WORDS_BY_KIND.items() for word in words.split()}
_MODEL = (
    "gen_ai.response.model",
    "gen_ai.request.model",
    "llm.model_name",
    "ai.model.id",
    "mlflow.llm.model",
    "langfuse.observation.model.name",
)
_TOOL = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name")
_NUMBERS = {
    "input_tokens": (
        *("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.usage.prompt_tokens"),
        *("llm.token_count.prompt", "ai.usage.inputTokens", "ai.usage.promptTokens"),
    ),
    "output_tokens": (
        *("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
        *("llm.usage.completion_tokens", "llm.token_count.completion"),
        *("ai.usage.outputTokens", "ai.usage.completionTokens"),
    ),
    "cost": ("gen_ai.usage.cost", "llm.cost.total", "operation.cost"),
}
_ARGUMENTS = (
    *(
        "gen_ai.tool.call.arguments",
        *span_content.ANY_INPUT,
        "traceloop.entity.input",
        "ai.toolCall.args",
    ),
    *("ai.toolCall.input", "gcp.vertex.agent.tool_call_args", "tool_arguments"),
)
_RESULT = (
    *(
        "gen_ai.tool.call.result",
        *span_content.ANY_OUTPUT,
        "traceloop.entity.output",
        "ai.toolCall.result",
    ),
    *("ai.toolCall.output", "gcp.vertex.agent.tool_response", "tool_response"),
)
_UNREAD_TOKENS = re.compile(
    r"(?i)(?<!max.)(?<!max)(?:prompt|input|completion|output).?tokens?|token.?usage|tokens.(?:in|out)"
)
_UNREAD_CALL = re.compile(rf"{_UNREAD_TOKENS.pattern}|(?:^|[._])(?:llm|prompts?|completions?)\b")
_NOT_A_CALL = "(merged"  # Google ADK's extra span over the results of parallel calls


class Span(NamedTuple):
    """Times are nanoseconds since 1970, or 0 if unknown. `logs` are the span's own events."""

    trace: str
    id: str
    parent: str | None
    name: str
    start: int
    end: int
    error: str | None
    attributes: Attributes
    logs: Logs
    resource: Attributes


class SpanSorter:
    """Sorts spans that come in any order into traces. A span that comes twice is kept once."""

    def __init__(self) -> None:
        self._headers: dict[str, TraceStream] = {}
        self._events: dict[str, dict[str, tuple[int, Event]]] = {}

    def add(self, span: Span, place: str = "") -> None:
        event = to_event(span)
        if span.end >= span.start > 0:
            event["duration_ms"] = _ms(span.end - span.start)
        if span.trace not in self._headers:
            own = parsed(span.resource.get(OWN_TRACE)) or {"meta": {"resource": span.resource}}
            id = str(own.get("id", span.trace))
            self._headers[span.trace] = TraceStream(id, (), dict(own["meta"]), place)
        events = self._events.setdefault(span.trace, {})
        events.setdefault(span.id, (span.start, check_event(event)))

    def traces(self) -> Iterator[TraceStream]:
        """Each trace, with its events in the order in which they began."""
        for trace, header in self._headers.items():
            timed = sorted(self._events[trace].values(), key=lambda pair: pair[0])
            origin = next((start for start, _ in timed if start > 0), 0)
            events = [e | {"start_ms": _ms(start - origin)} if start else e for start, e in timed]
            meta = header.meta | {STARTED: origin} if origin else header.meta
            yield header._replace(events=events, meta=meta)


def read_spans(
    records: Iterable[Record], what: str, spans_of: Callable[[Any], Iterable[Span]]
) -> Iterator[TraceStream]:
    """The traces of all the records, since a trace's spans can lie anywhere among them."""
    sorter = SpanSorter()
    for record in records:
        with read_as(what, record):
            for span in spans_of(record.value):
                sorter.add(span, record.place)
    for trace in sorter.traces():
        _refuse_unread_calls(trace)
        yield trace


def _refuse_unread_calls(trace: TraceStream) -> None:
    """Totals of zero would be wrong for spans that record a model under names not known here."""
    if any("input_tokens" in event or "output_tokens" in event for event in trace.events):
        return
    telling = _UNREAD_TOKENS if any(e["kind"] != "span" for e in trace.events) else _UNREAD_CALL
    names = {n for e in trace.events for n in e.get("attributes", ()) if telling.search(n)}
    if names:
        raise InputError(
            f"{trace.subject} is in an unknown format. Its spans seem to record model calls, under "
            f"names that this kit does not read: {', '.join(sorted(names)[:5]):.200}. Export it "
            "with OpenTelemetry's GenAI attributes, or OpenInference's."
        )


def _ms(nanoseconds: int) -> float:
    return round(nanoseconds / NS_PER_MS, 3)


def to_event(span: Span) -> Event:
    """The span as an event, but for its start. Attributes not used here stay in `attributes`."""
    span = span._replace(attributes=_decoded(span.attributes))
    rest = dict(span.attributes)
    own = parsed(rest.pop(OWN_FIELDS, None)) or {}
    kind = own.get("kind") or _kind(span)
    fields: Event = {"id": span.id, "parent": span.parent, "name": span.name, "error": span.error}
    fields |= {field: as_number(take(rest, *names)) for field, names in _NUMBERS.items()}
    fields |= {k: v for k, v in _usage_in_one_attribute(rest).items() if fields[k] is None}
    if kind == "llm_call":
        fields |= {"model": take(rest, *_MODEL), **span_content.model_call(rest, span.logs)}
    elif kind == "tool_call":
        fields |= _tool_call(span, rest)
    event = {"kind": kind, "detail": "", **{k: v for k, v in fields.items() if v is not None}}
    event |= {"detail": detail_of(event), **own}
    return {**event, "attributes": rest} if rest else event


def _decoded(attributes: Attributes) -> Attributes:
    """MLflow keeps each attribute as JSON, so that even its span's type is in quotes."""
    if not str(attributes.get("mlflow.spanType", "")).startswith('"'):
        return attributes
    decoded = dict(attributes)
    for name, value in attributes.items():
        with suppress(TypeError, ValueError):
            decoded[name] = json.loads(value)
    return decoded


def _usage_in_one_attribute(rest: Attributes) -> dict[str, Any]:
    mlflow = parsed(take(rest, "mlflow.chat.tokenUsage")) or {}
    usage = {name: as_number(mlflow.get(name)) for name in ("input_tokens", "output_tokens")}
    if details := parsed(take(rest, "langfuse.observation.usage_details")):
        usage = _langfuse_usage(details)
    cost = parsed(take(rest, "mlflow.llm.cost", "langfuse.observation.cost_details")) or {}
    return usage | {"cost": as_number(first_of(cost, "total_cost", "total"))}


def _langfuse_usage(details: dict[str, Any]) -> dict[str, Any]:
    """Langfuse lists cached and reasoning tokens apart. Its total shows if they are extra."""
    if "input" not in details and "output" not in details:
        return usage_of(details)
    counts = {name: as_number(count) or 0 for name, count in details.items()}
    read, written = (
        sum(count for name, count in counts.items() if re.search(side, name))
        for side in ("input|^prompt", "output|^completion")
    )
    if 0 < counts.get("total", 0) < read + written:
        read, written = counts.get("input", 0), counts.get("output", 0)
    return {"input_tokens": read, "output_tokens": written}


def _kind(span: Span) -> str:
    attributes = span.attributes
    if _NOT_A_CALL in span.name:
        return "span"
    for key in _OPERATIONS:
        if key in attributes and (kind := _KINDS.get(str(attributes[key]).lower().split(".")[-1])):
            return kind
    if first_of(attributes, *_TOOL[:-1]):
        return "tool_call"
    if "gen_ai.operation.name" in attributes:  # of a sort that is not listed, so no known call
        return "span"
    named = _KINDS.get(span.name.lower().partition(" ")[0].split(".")[-1])
    if named in ("agent", "span"):
        return named
    if "gen_ai.agent.tools" in attributes:
        return "agent"
    return "llm_call" if first_of(attributes, *_MODEL, *_NUMBERS["input_tokens"]) else "span"


def _tool_call(span: Span, rest: Attributes) -> dict[str, Any]:
    logged_arguments, logged_result = span_content.tool_exchange(rest, span.logs)
    arguments, result = take(rest, *_ARGUMENTS), take(rest, *_RESULT)
    return {
        "tool": as_text(take(rest, *_TOOL) or span.name.removeprefix("execute_tool ")),
        "arguments": parsed(logged_arguments if arguments is None else arguments),
        "result": logged_result if result is None else result,
    }
