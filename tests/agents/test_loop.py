"""The loop and its recorder, driven by a model that says what it is told to."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scripted import Scripted

from bootcamp.agents import Budget, Conversation, Tool, ToolError, ToolTimeout, run_agent
from bootcamp.agents.inspection import missing_fields
from bootcamp.errors import InputError
from bootcamp.models import Reply, ToolCall

ASK = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Add."}]
SCHEMA = {
    "properties": {"a": {"type": "integer"}, "unit": {"type": "string", "enum": ["kg"]}},
    "required": ["a"],
}
DOUBLE = Tool("double", "Twice a.", SCHEMA, lambda a, unit="": {"twice": 2 * a})


def reply(text="", calls=()):
    return Reply(text, tuple(calls), "m-1", 10, 2, 100, 0.25)


def calling(*batches):
    """A model that makes each batch of calls in turn, and then answers."""
    return Scripted(*(reply(calls=batch) for batch in batches), reply("Done."))


def raising(error):
    def run(a):
        raise error

    return replace(DOUBLE, run=run)


def test_each_step_is_recorded_whole_on_one_clock():
    model = calling([ToolCall("double", {"a": 2}), ToolCall("double", {"a": 3})])
    trace = run_agent(model, [DOUBLE], ASK)
    assert [(e["kind"], e["start_ms"]) for e in trace] == [
        *[("request", 0), ("llm_call", 0), ("tool_call", 100), ("tool_call", 300)],
        *[("llm_call", 500), ("decision", 600)],
    ]
    assert [tuple(call["prompt"]) for call in trace.of_kind("llm_call")] == model.prompts
    assert trace[1]["tools"] == [DOUBLE.spec]
    assert trace[3]["result"] == {"twice": 6}
    assert trace.meta == {"outcome": "answered", "answer": "Done."}
    assert json.loads(model.prompts[1][-1]["content"]) == {"twice": 6}
    assert missing_fields(trace) == {}
    asked, *results = model.prompts[1][2:]
    assert [c["id"] for c in asked["tool_calls"]] == [m["tool_call_id"] for m in results]
    assert len(ASK) == 2


@pytest.mark.parametrize(
    ("tool", "call", "error", "duration"),
    [
        (DOUBLE, ToolCall("halve", {}), "unknown tool 'halve'; there are: double", 0),
        (DOUBLE, ToolCall("double", {}), "a is missing", 0),
        (DOUBLE, ToolCall("double", {"a": True}), "a must be of type integer", 0),
        (DOUBLE, ToolCall("double", {"a": 1, "b": 1}), "b is not a parameter", 0),
        (DOUBLE, ToolCall("double", {"a": 1, "unit": "g"}), "unit must be one of kg", 0),
        (DOUBLE, ToolCall("double", "{"), "they must be a JSON object", 0),
        (raising(ToolError("no stock")), ToolCall("double", {"a": 1}), "no stock", 200),
        (raising(KeyError()), ToolCall("double", {"a": 1}), "KeyError", 200),
        (raising(ToolTimeout(4000)), ToolCall("double", {"a": 1}), "after 4,000 ms", 4000),
    ],
)
def test_a_failed_call_is_recorded_and_shown_to_the_model(tool, call, error, duration):
    model = calling([call])
    trace = run_agent(model, [tool], ASK)
    assert trace[2]["error"].endswith(error)
    assert trace[2]["duration_ms"] == duration
    assert json.loads(model.prompts[1][-1]["content"]) == {"error": trace[2]["error"]}


def test_a_tool_with_state_cannot_rewrite_the_record():
    basket = []

    def add(items):
        basket.append(items.pop())
        return basket

    calls = [[ToolCall("add", {"items": [name]})] for name in ("tea", "jam")]
    trace = run_agent(calling(*calls), [Tool("add", "", {}, add)], ASK)
    assert (trace[2]["arguments"], trace[2]["result"]) == ({"items": ["tea"]}, ["tea"])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(1, 8), st.integers(1, 8))
def test_the_tighter_budget_ends_an_endless_run(iterations, affordable):
    endless = calling(*[[ToolCall("double", {"a": 1})]] * 20)
    trace = run_agent(endless, [DOUBLE], ASK, budget=Budget(iterations, affordable * 0.25))
    assert len(endless.prompts) == min(iterations, affordable)
    outcome = "cost_budget" if affordable < iterations else "iteration_budget"
    assert trace.meta == {"outcome": outcome, "answer": ""}


def test_turns_share_history_and_money_but_not_iterations():
    model = Scripted(reply("1"), reply("2"))
    chat = Conversation(model, [], budget=Budget(iterations=1, cost=0.5))
    assert [chat.say(text) for text in ("one", "two", "three")] == ["1", "2", ""]
    assert [message["content"] for message in model.prompts[1]] == ["one", "1", "two"]
    assert chat.trace().meta["outcome"] == "cost_budget"


def test_a_model_that_raises_is_recorded_and_not_hidden():
    chat = Conversation(Scripted(ConnectionError("refused")), [])
    with pytest.raises(ConnectionError):
        chat.say("hello")
    assert chat.trace()[1]["error"] == "ConnectionError: refused"
    assert chat.trace().meta["outcome"] == "model_error"


@pytest.mark.parametrize(
    "bad",
    [
        lambda: Budget(iterations=0),
        lambda: Budget(cost=float("nan")),
        lambda: run_agent(Scripted(), [DOUBLE, DOUBLE], ASK),
        lambda: run_agent(Scripted(), [], ASK[:1]),
        lambda: run_agent(Scripted(), [], "Add."),
    ],
)
def test_bad_input_gets_a_clear_error(bad):
    with pytest.raises(InputError):
        bad()


def test_a_reply_that_was_cut_short_is_no_answer_and_runs_no_tool():
    cut = replace(reply("It is", [ToolCall("double", {"a": 2})]), cut_short=True)
    trace = run_agent(Scripted(cut), [DOUBLE], ASK)
    assert trace.meta == {"outcome": "cut_short", "answer": ""}
    assert [event.get("error") for event in trace] == [None, "cut short", None]


def test_a_providers_own_fields_go_back_to_it():
    call = ToolCall("double", {"a": 2}, id="fc_7", extra={"extra_content": {"signature": "s"}})
    model = Scripted(replace(reply(calls=[call]), extra={"reasoning": "r"}), "Done.")
    run_agent(model, [DOUBLE], ASK)
    asked, result = model.prompts[1][2:]
    (sent,) = asked["tool_calls"]
    assert (sent["id"], result["tool_call_id"]) == ("fc_7", "fc_7")
    assert (asked["reasoning"], sent["extra_content"]) == ("r", {"signature": "s"})
