"""Spans from each producer's dialect, and the export."""

import base64
import json

import pytest
from google.protobuf import json_format
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from bootcamp.agents.recorder import Recorder
from bootcamp.agents.tools import Observation
from bootcamp.models import Reply, ToolCall
from bootcamp.traces import Trace
from bootcamp.traces.formats import exporting, from_spans, read_traces
from bootcamp.traces.totals import totals

TRACE = "ab" * 16


def pairs(attributes):
    def typed(value):
        if isinstance(value, int):
            return {"intValue": str(value)}
        return {"stringValue": value if isinstance(value, str) else json.dumps(value)}

    return [{"key": key, "value": typed(value)} for key, value in attributes.items()]


def span(number, attributes=None, parent=None, logs=(), **fields):
    return {
        "traceId": TRACE,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": "step",
        "startTimeUnixNano": str(number * 10**6),
        "endTimeUnixNano": (number + 2) * 10**6,
        "attributes": pairs(attributes or {}),
        "events": [{"name": name, "attributes": pairs(log)} for name, log in logs],
        **fields,
    }


def request(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


@pytest.fixture
def read(tmp_path):
    def read(*documents, indent=None):
        path = tmp_path / "spans"
        path.write_text("\n".join(json.dumps(d, indent=indent) for d in documents), "utf-8")
        return list(read_traces(path))

    return read


ASKED = {"name": "lookup", "arguments": {"order": 7}}
MODEL_CALLS = {
    "GenAI": span(1, {
        "gen_ai.operation.name": "chat", "gen_ai.request.model": "m",
        "gen_ai.usage.input_tokens": 9, "gen_ai.usage.output_tokens": "4",
        "gen_ai.input.messages": [{"role": "user", "parts": [{"type": "text", "content": "Hi"}]}],
        "gen_ai.output.messages": [{"role": "assistant", "parts": [
            {"type": "text", "content": "On it"}, {"type": "tool_call", **ASKED}]}],
    }),
    "OpenLLMetry": span(1, {
        "gen_ai.system": "openai", "gen_ai.request.model": "m",
        "gen_ai.usage.prompt_tokens": 9, "gen_ai.usage.completion_tokens": 4,
        "gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": "Hi",
        "gen_ai.completion.0.content": "On it", "gen_ai.completion.0.tool_calls.0.name": "lookup",
        "gen_ai.completion.0.tool_calls.0.arguments": {"order": 7},
    }),
    "OpenInference": span(1, {
        "openinference.span.kind": "LLM", "llm.model_name": "m",
        "llm.token_count.prompt": 9, "llm.token_count.completion": 4,
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.contents.0.message_content.text": "Hi",
        "llm.output_messages.0.message.content": "On it",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "lookup",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": {"order": 7},
    }),
    "Vercel": span(1, {
        "ai.operationId": "ai.generateText.doGenerate", "ai.model.id": "m",
        "ai.usage.promptTokens": 9, "ai.usage.completionTokens": 4,
        "ai.prompt.messages": [{"role": "user", "content": [{"type": "text", "text": "Hi"}]}],
        "ai.response.text": "On it",
        "ai.response.toolCalls": [{"toolName": "lookup", "input": '{"order": 7}'}],
    }),
    "Google ADK": span(1, {
        "gen_ai.request.model": "m", "gen_ai.usage.input_tokens": 9,
        "gen_ai.usage.output_tokens": 4,
        "gcp.vertex.agent.llm_request": {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]},
        "gcp.vertex.agent.llm_response": {"content": {"role": "model", "parts": [
            {"text": "On it"}, {"function_call": {"name": "lookup", "args": {"order": 7}}}]}},
    }),
    "Strands": span(1, {
        "gen_ai.operation.name": "chat", "gen_ai.request.model": "m",
        "gen_ai.usage.input_tokens": 9, "gen_ai.usage.prompt_tokens": 9,
        "gen_ai.usage.output_tokens": 4,
    }, logs=[
        ("gen_ai.user.message", {"content": [{"text": "Hi"}]}),
        ("gen_ai.choice", {"message": [
            {"text": "On it"}, {"toolUse": {"name": "lookup", "input": {"order": 7}}}]}),
    ]),
}  # fmt: skip
TOOL_CALLS = {
    "GenAI": span(1, {
        "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "lookup",
        "gen_ai.tool.call.arguments": {"order": 7}, "gen_ai.tool.call.result": "shipped",
    }),
    "OpenLLMetry": span(1, {
        "traceloop.span.kind": "tool", "traceloop.entity.name": "lookup",
        "traceloop.entity.input": {"order": 7}, "traceloop.entity.output": "shipped",
    }),
    "OpenInference": span(1, {
        "openinference.span.kind": "TOOL", "tool.name": "lookup",
        "input.value": {"order": 7}, "output.value": "shipped",
    }),
    "Vercel": span(1, {
        "ai.toolCall.name": "lookup", "ai.toolCall.args": {"order": 7},
        "ai.toolCall.result": "shipped",
    }),
    "Strands": span(1, {"gen_ai.tool.name": "lookup"}, logs=[
        ("gen_ai.tool.message", {"content": {"order": 7}}),
        ("gen_ai.choice", {"message": "shipped"}),
    ]),
}  # fmt: skip


@pytest.mark.parametrize("producer", MODEL_CALLS)
def test_a_model_call_reads_the_same_from_every_producer(read, producer):
    expected = {
        "kind": "llm_call",
        "model": "m",
        "prompt": [{"role": "user", "content": "Hi"}],
        "response": "On it",
        "tool_calls": [ASKED],
        "input_tokens": 9,
        "output_tokens": 4,
        "duration_ms": 2,
    }
    [[event]] = read(request(MODEL_CALLS[producer]))
    assert {key: event.get(key) for key in expected} == expected


@pytest.mark.parametrize("producer", TOOL_CALLS)
def test_a_tool_call_reads_the_same_from_every_producer(read, producer):
    [trace] = read(request(TOOL_CALLS[producer]))
    assert trace.lines() == ['tool_call: lookup({"order": 7}) -> shipped']
    assert trace[0]["arguments"] == {"order": 7}


def test_naming_a_model_or_a_tool_does_not_make_a_call(read):
    [trace] = read(
        request(
            span(1, {"gen_ai.operation.name": "invoke_agent", "gen_ai.request.model": "m"}),
            span(2, {"gen_ai.operation.name": "embeddings", "gen_ai.request.model": "m"}),
            span(3, {"gen_ai.operation.name": "plan", "gen_ai.request.model": "m"}),
            span(4, {"ai.operationId": "ai.streamText", "ai.model.id": "m"}),
            span(5, {"gen_ai.tool.name": "(merged tools)"}, name="execute_tool (merged)"),
        )
    )
    assert [event["kind"] for event in trace] == ["agent", "span", "span", "agent", "span"]


def test_spans_find_their_trace_across_lines_spellings_and_retries(read):
    def in_base64(hexadecimal):
        return base64.b64encode(bytes.fromhex(hexadecimal)).decode()

    child = span(11, parent=10, status={"code": "STATUS_CODE_ERROR", "message": "timed out"})
    root = span(10, traceId=in_base64(TRACE), spanId=in_base64(f"{10:016x}"), parentSpanId="0" * 16)
    first, second = read(
        request(child | {"traceId": TRACE.upper()}),
        request(span(1, traceId="cd" * 16)),
        {"resourceMetrics": []},
        {"batches": [{"instrumentationLibrarySpans": [{"spans": [root, child]}]}]},
    )
    assert (first.id, second.id) == (TRACE, "cd" * 16)
    assert [(e["start_ms"], e.get("error")) for e in first] == [(0, None), (1, "timed out")]
    assert totals(first).orphans == 0


def test_the_console_exporter(read):
    def printed(number, parent):
        return {
            "name": "chat",
            "context": {"trace_id": f"0x{TRACE}", "span_id": f"0x{number:016x}"},
            "kind": "SpanKind.CLIENT",
            "parent_id": parent and f"0x{parent:016x}",
            "start_time": "2026-01-01T00:00:00.000000Z",
            "end_time": "2026-01-01T00:00:00.250000Z",
            "attributes": {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 5},
        }

    [trace] = read(printed(2, 1), printed(1, None), indent=4)
    assert (totals(trace).llm_calls, totals(trace).input_tokens) == (1, 5)
    assert trace[0]["duration_ms"] == 250


def recorded():
    recorder, call = Recorder(), ToolCall(**ASKED)
    recorder.request("Où est 7 ?")
    reply = Reply("", (call,), "m", 9, 4, 300, 0.25)
    recorder.model_call([{"role": "user", "content": "Où est 7 ?"}], [], reply)
    recorder.tool_call(call, Observation(result={"late": True}, text="late", duration_ms=5))
    recorder.tool_call(call, Observation(result=None, text="", error="timed out"))
    recorder.decision("answered", "answer: late")
    return Trace("run", recorder.trace().events, {"case": "late"})


def test_an_export_parses_as_protobuf_and_reads_back(read, monkeypatch):
    monkeypatch.setattr(exporting, "LINE_BYTES", 2000)
    original = recorded()
    lines = list(exporting.lines([original, original], started_ns=10**18))
    requests = [json_format.Parse(line, ExportTraceServiceRequest()) for line in lines]
    spans = [s for r in requests for batch in r.resource_spans for s in batch.scope_spans[0].spans]
    assert len(lines) > 1
    assert [s.name for s in spans[:3]] == ["request", "chat m", "execute_tool lookup"]
    first, second = read(*map(json.loads, lines))
    assert (first.id, first.meta["case"], len(second)) == ("run", "late", 5)
    for before, after in zip(original, first, strict=True):
        assert before | {"id": after["id"]} == {key: after.get(key) for key in before}


def test_the_sdks_finished_spans_make_one_trace():
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    start = provider.get_tracer("test").start_as_current_span
    chat = {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 5, "stop": ("a", "b")}
    with start("wrapper", attributes=chat), start("client", attributes=chat):
        pass
    with pytest.raises(OSError), start("tool", attributes={"gen_ai.tool.name": "lookup"}):
        raise OSError("timed out")
    trace = from_spans(exporter.get_finished_spans(), "case-1")
    used = totals(trace)
    assert (used.spans, used.llm_calls, used.input_tokens, used.tool_calls) == (3, 1, 5, 1)
    assert (trace.id, trace[0]["attributes"]["stop"]) == ("case-1", ["a", "b"])
    assert trace[2]["error"] == "OSError: timed out"
