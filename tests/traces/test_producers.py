"""Files that real SDKs wrote, against what their provider counted. See samples/make.py."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest
from support.mirror import shared_data
from typer.testing import CliRunner

from bootcamp.cli.app import app
from bootcamp.errors import InputError
from bootcamp.traces.formats import exporting, read_traces
from bootcamp.traces.formats.messages import from_messages
from bootcamp.traces.runs import conversation, goal, passed
from bootcamp.traces.totals import Totals, totals

SAMPLES = Path(__file__).parent / "samples"
SERVED = json.loads((SAMPLES / "served.json").read_text("utf-8"))
QUESTION = "How is the weather in Paris and Atlantis?"


def trace(*arguments):
    return CliRunner().invoke(app, ["trace", *map(str, arguments)], catch_exceptions=False).stdout


def total_of(path):
    return asdict(sum(map(totals, read_traces(path)), Totals()))


def saved(tmp_path, *values):
    (tmp_path / "file").write_text("\n".join(map(json.dumps, values)), "utf-8")
    return tmp_path / "file"


def spans(**attributes):
    span = {"traceId": "ab", "spanId": "cd", "attributes": attributes}
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


@pytest.mark.parametrize("name", SERVED)
def test_totals_are_the_providers_and_survive_redaction_and_export(name, tmp_path):
    expected = dict(SERVED[name])
    if name == "openai_agents.items.json":  # the items hold no usage
        expected |= {"input_tokens": 0, "output_tokens": 0}
    total = total_of(SAMPLES / name)
    assert {key: total[key] for key in expected} == expected
    trace("redact", SAMPLES / name, "-o", tmp_path / "clean")
    trace("convert", SAMPLES / name, "--to", "otlp", "-o", tmp_path / "otlp")
    assert total_of(tmp_path / "clean") == total_of(tmp_path / "otlp") == total
    assert "_KEY_" not in (tmp_path / "clean").read_text("utf-8")  # ids are not taken for keys


@pytest.mark.parametrize("name", SERVED)
def test_the_goal_the_answer_and_the_failed_tool_are_read(name):
    runs = list(read_traces(SAMPLES / name))
    steps = [step for run in runs for step in conversation(run)]
    assert QUESTION in map(goal, runs)
    assert steps[-1]["response"] == "Paris is sunny."
    failed = [step for step in steps if step.get("error")]
    assert {step["arguments"]["city"] for step in failed} == (
        {"Atlantis"} if "tool_calls" in SERVED[name] else set()
    )


def test_show_picks_the_failed_samples_and_gives_their_goal():
    heading, second, *_ = lines = trace("show", SAMPLES / "inspect.eval", "--failed").splitlines()
    assert heading.startswith("Trace rainy-epoch-1: ") and heading.endswith("FAILED")
    assert (second, sum(line.startswith("Trace") for line in lines)) == (f"Goal: {QUESTION}", 1)


def test_a_saved_run(tmp_path):
    result = {"case": "a", "fingerprint": "f", "trial": 1, "passed": False, "reason": "not 5"}
    lines = [{"bootcamp_run": 1}, {"case": "a", "fingerprint": "f", "trial": 0, "constants": []}]
    lines += [result | {"question": "2+3?", "answer": "6"}, result | {"trial": 2, "passed": True}]
    assert trace("show", saved(tmp_path, *lines), "--failed").splitlines() == [
        "Trace a-trial-1: 2 spans, 0 model calls, 0 tool calls, FAILED",
        "Goal: 2+3?",
        "Reason: not 5",
        "  request: 2+3?",
        "  decision: 6",
    ]


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        (
            {
                "input_tokens": 10,
                "cache_read_input_tokens": 1000,
                "cache_creation_input_tokens": 200,
            },
            (1210, 0),
        ),
        ({"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 1015}, (10, 1005)),
    ],
)
def test_cached_and_reasoning_tokens_count(usage, tokens):
    used = totals(from_messages([{"role": "assistant", "content": "Hi", "usage": usage}]))
    assert (used.input_tokens, used.output_tokens) == tokens


def test_openinferences_plain_completions(tmp_path):
    said = {"llm.prompts.0.prompt.text": "2+3=", "llm.choices.0.completion.text": "5"}
    [[event]] = read_traces(saved(tmp_path, spans(**said, **{"openinference.span.kind": "LLM"})))
    assert (event["prompt"], event["response"]) == ([{"role": "user", "content": "2+3="}], "5")


def test_an_export_has_the_attributes_that_the_conventions_require():
    (line,) = exporting.lines(read_traces(SAMPLES / "openinference.anthropic.json"), 0)
    span = json.loads(line)["resourceSpans"][0]["scopeSpans"][0]["spans"][0]
    attributes = {pair["key"]: pair["value"].get("stringValue") for pair in span["attributes"]}
    assert attributes["gen_ai.provider.name"] == "anthropic"
    assert json.loads(attributes["gen_ai.tool.definitions"])[0]["type"] == "function"


@pytest.mark.parametrize(
    ("value", "named"),
    [
        (spans(**{"acme.prompt_tokens": 5}), "acme.prompt_tokens"),
        ([{"role": "assistant", "content": [{"type": "hologram"}]}], "hologram"),
        ({"messages": [{"type": "utterance", "words": "Hi"}]}, "utterance"),
        ({"kind": "Pod", "spec": {}}, "spec"),
        ({"object": "trace.span", "span_data": {"type": "dream"}}, "dream"),
    ],
)
def test_what_is_not_recognised_is_refused_by_name(tmp_path, value, named):
    with pytest.raises(InputError, match=f"unknown format.*{named}"):
        total_of(saved(tmp_path, value))


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("helm_2.json", {"spans": 72, "llm_calls": 1, "input_tokens": 1822, "output_tokens": 43}),
        (
            "openai-agents-2025-09-30.json",
            {"spans": 5, "llm_calls": 2, "tool_calls": 1, "input_tokens": 140, "output_tokens": 44},
        ),
        ("gpt-4o-airline.json", {"errors": 73}),
    ],
)
def test_public_files(name, figures):
    path = next(shared_data().rglob(name))
    assert total_of(path).items() >= figures.items()
    assert goal(next(read_traces(path)))


def test_agentrx_keeps_every_messages_index():
    path = next(shared_data().rglob("tau_dataset_full.json"))
    runs = list(read_traces(path))
    assert (len(runs), sum(map(passed, runs))) == (100, 73)
    for run, given in zip(runs, json.loads(path.read_bytes()), strict=True):
        kept = {event.get(key) for event in run for key in ("index", "result_index")} - {None}
        assert kept == {message["index"] for message in given["traj"]}


def test_inspects_edited_reply_counts_once_and_its_scorer_is_no_part_of_the_conversation(tmp_path):
    sample = json.loads((SAMPLES / "inspect.json").read_bytes())["samples"][0]
    sample["messages"][-1]["content"] = "edited, as the react agent does"
    scorer = next(e["id"] for e in sample["events"] if e.get("type") == "scorer")
    *_, last = (event for event in sample["events"] if event["event"] == "model")
    sample["events"].append(last | {"span_id": scorer})
    (run,) = read_traces(saved(tmp_path, sample))
    kinds = [step["kind"] for step in conversation(run)]
    assert kinds == ["request", "llm_call", "tool_call", "tool_call", "llm_call"]
    assert totals(run).llm_calls == 3
