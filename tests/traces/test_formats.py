"""The kit's own format, chat messages, files as people save them, and files that are broken."""

import json

import pytest
from support.fake_secrets import fake_secrets

from bootcamp.errors import InputError
from bootcamp.traces import Trace
from bootcamp.traces.formats import read_traces, write_traces
from bootcamp.traces.formats.messages import from_messages


def asks(*tools, id="same"):
    calls = [{"id": id, "function": {"name": tool, "arguments": '{"n": 1}'}} for tool in tools]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def answers(text, id="same"):
    return {"role": "tool", "tool_call_id": id, "content": text}


CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Où\u2028?"}]},
    asks("find"),
    answers("here"),
    {"role": "assistant", "content": "Here."},
]
LINES = [
    "instruction: Be brief.",
    "request: Où\u2028?",
    "llm_call: calls find",
    'tool_call: find({"n": 1}) -> here',
    "llm_call: Here.",
]


def dumps(value, **layout):
    return json.dumps(value, ensure_ascii=False, **layout)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "run.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_traces(path))

    return read


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (dumps(CHAT), 1),
        (dumps({"model": "m", "messages": CHAT}, indent=2), 1),
        ("\n".join(map(dumps, CHAT)), 1),
        (f"{dumps({'messages': CHAT})}\n\n{dumps(CHAT)}\n", 2),
        (dumps([CHAT, CHAT], indent=1), 2),
    ],
)
def test_conversations_however_they_are_saved(read, text, count):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), f"\n {text}\n\n"):
        assert [trace.lines() for trace in read(saved)] == [LINES] * count


def test_results_pair_with_calls_when_ids_repeat_or_go_unanswered():
    trace = from_messages(
        [
            asks("lost"),
            asks("a", "b"),
            answers("A"),
            answers("B"),
            asks("c", id="x"),
            {"role": "function", "name": "c", "content": "C"},
            answers("stray", id="y"),
        ]
    )
    assert [(event["tool"], event.get("result")) for event in trace.of_kind("tool_call")] == [
        ("lost", None),
        ("a", "A"),
        ("b", "B"),
        ("c", "C"),
        ("unknown", "stray"),
    ]


@pytest.mark.parametrize(
    "messages",
    [
        [
            {"role": "assistant", "content": [{"type": "tool_use", "id": "t", "name": "find"}]},
            {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": "t", "content": "x"}],
            },
        ],
        [
            {"type": "function_call", "id": "f", "call_id": "t", "name": "find", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "t", "output": "x"},
        ],
    ],
)
def test_other_providers_tool_calls(messages):
    assert from_messages(messages).lines() == ["llm_call: calls find", "tool_call: find({}) -> x"]


def test_written_traces_read_back_and_are_redacted_unless_asked(tmp_path):
    secret = fake_secrets(0)[0].secret
    traces = [Trace("a", ({"kind": "request", "detail": secret},), {"n": 1}), Trace("a", ())]
    path = tmp_path / "runs.jsonl"
    write_traces(traces, path)
    assert secret not in path.read_text("utf-8")
    write_traces(traces, path, redactor=None, append=True)
    clean, *rest = read_traces(path)
    assert clean[0]["detail"].startswith("[API_KEY_")
    assert rest == [traces[1], *traces]


def test_plain_events_need_no_header(read):
    events = [{"kind": "request", "detail": "Hi"}, {"kind": "decision", "detail": "refused"}]
    assert (
        read(dumps(events)) == read("\n".join(map(dumps, events))) == [Trace("run", tuple(events))]
    )


EVENT = '{"kind": "agent", "detail": "é\\u00e9", "n": [true, -1.5e3, null]}'


def test_a_last_line_cut_anywhere_is_called_truncated(read):
    whole = EVENT.encode()
    for length in range(1, len(whole)):
        with pytest.raises(InputError, match=r"run\.txt, line 2: .*truncated"):
            read(whole + b"\n" + whole[:length])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no traces"),
        ("[]", "holds no traces"),
        ("a,b\n1,2\n", "line 1: unknown format"),
        ("2026-01-01 INFO started\n", "line 1: unknown format"),
        (f'{EVENT}\n{{"rows": 1}}', r"line 2: unknown format.*\['rows'\]"),
        (f'{EVENT}\n{{"kind": "ag\n{EVENT}', "line 2: the JSON is truncated"),
        ('{\n "messages": [\n  {"role": "user"},\n', "line 3: the JSON is truncated"),
        ('{\n "messages": [],\n}', "line 3: not valid JSON at column 1"),
        (EVENT.encode("utf-16"), "line 1: not UTF-8"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ('{"bootcamp_trace": 2, "id": "a"}', "version 2 of the format"),
        ('{"kind": "llm_call", "input_tokens": "9"}', "'input_tokens' must be a number"),
        ('{"kind": "agent", "duration_ms": NaN}', "'duration_ms' must be a number, not nan"),
        ('[{"traj": [], "task_id": 1}]', "item 1: this tau-bench result has no 'reward'"),
        ('{"messages": [{"content": "Hi"}]}', "no 'role'"),
        ('{"resourceSpans": [{"scopeSpans": [{"spans": [{}]}]}]}', "no 'traceId'"),
        ('{"resourceSpans": [3]}', "line 1: a field of this OTLP span has the wrong type"),
        (
            '{"kind": "a", "id": "x", "parent": "y"}\n{"kind": "a", "id": "y", "parent": "x"}',
            "line 1: trace 'run' has a cycle of parents: 'x' -> 'y' -> 'x'",
        ),
    ],
)
def test_a_bad_file_gets_its_place_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_protobuf_may_write_an_empty_export_a_null_or_an_exponent(read):
    value = {"arrayValue": None, "intValue": None, "stringValue": "x"}
    span = {"traceId": "ab", "spanId": "cd", "attributes": [{"key": "a", "value": value}]}
    export = {"resourceSpans": [{"scopeSpans": [{"spans": [span | {"startTimeUnixNano": "1e9"}]}]}]}
    (trace,) = read(f"{{}}\n{json.dumps(export)}\n{{}}")
    assert (trace[0]["attributes"], trace.meta["start_unix_nano"]) == ({"a": "x"}, 10**9)


def test_usage_in_a_message_may_be_text():
    reply = {"role": "assistant", "content": "Hi", "usage": {"prompt_tokens": "5"}}
    assert from_messages([reply])[0]["input_tokens"] == 5
