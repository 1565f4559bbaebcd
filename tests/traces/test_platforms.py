"""Jaeger's and Langfuse's files, in the shapes that their schemas allow."""

import json

import pytest

from bootcamp.traces.formats import read_traces
from bootcamp.traces.totals import totals


def used(tmp_path, document):
    (path := tmp_path / "file.json").write_text(json.dumps(document))
    (total,) = map(totals, read_traces(path))
    return total.llm_calls, total.input_tokens, total.output_tokens


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        ({"usageDetails": {"input": 10, "input_cached_tokens": 90, "output": 5}}, (100, 5)),
        ({"usage": {"input": 10, "output": 5, "unit": "TOKENS"}}, (10, 5)),
        ({"promptTokens": 10, "completionTokens": 5}, (10, 5)),
        ({"usage": {"input": 900, "output": 400, "unit": "CHARACTERS"}}, (0, 0)),
    ],
)
def test_langfuse_usage_is_read_in_each_spelling_and_only_in_tokens(tmp_path, usage, tokens):
    seen = {"id": "g", "traceId": "t", "type": "GENERATION", "startTime": "2025-01-01T00:00:00Z"}
    assert used(tmp_path, {"data": [seen | usage]}) == (1, *tokens)


@pytest.mark.parametrize(("link", "calls"), [("CHILD_OF", 1), ("FOLLOWS_FROM", 3)])
def test_a_call_that_follows_another_is_not_wrapped_by_it(tmp_path, link, calls):
    tags = {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 10}
    spans = [
        {"traceID": "t", "spanID": f"s{n}", "operationName": "chat", "startTime": n, "duration": 1}
        | {"references": [{"refType": link, "traceID": "t", "spanID": f"s{n - 1}"}] * bool(n)}
        | {"tags": [{"key": key, "value": value} for key, value in tags.items()]}
        for n in range(3)
    ]
    assert used(tmp_path, {"traceID": "t", "spans": spans}) == (calls, 10 * calls, 0)
