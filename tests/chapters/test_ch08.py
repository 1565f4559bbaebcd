"""Each claim that chapter 8's prose makes, held against the lesson's own variables."""

import json
from dataclasses import replace

import pytest
from support.mirror import fetched
from support.notebooks import solved_variables

from bootcamp.agents import Budget, inspection
from bootcamp.display.fields import field_grid
from bootcamp.display.spending import prompt_parts
from bootcamp.display.steps import pointed_out, step_through, step_view
from bootcamp.errors import InputError
from bootcamp.traces import Trace
from bootcamp.traces.formats import read_traces
from bootcamp.traces.totals import totals
from bootcamp.worlds.oncall import TIME_LIMIT_MS, Outage, investigate


@pytest.fixture(scope="module")
def lesson():
    return solved_variables("ch08")


def stubborn(budget):
    return investigate(system="Try until it works.", outage=Outage(4, True), budget=budget)


def test_the_healthy_run(lesson):
    run = lesson.run
    assert (len(run), len(run.of_kind("llm_call")), len(run.of_kind("tool_call"))) == (13, 6, 5)
    assert "4.2.0 of payments" in run.meta["answer"]
    assert run[4]["result"] == ["payments"]
    assert min(n for n, e in enumerate(run) if "payments" in json.dumps(e.get("prompt"))) == 5
    assert inspection.missing_fields(run) == {}


def test_three_memories_give_three_answers(lesson):
    assert len({investigate(memory=memory).meta["answer"] for memory in lesson.memories}) == 3


def test_the_prompt_grows_and_starts_as_mostly_tool_definitions(lesson):
    calls = lesson.run.of_kind("llm_call")
    parts = [prompt_parts(call) for call in calls]
    sizes = [call["input_tokens"] for call in calls]
    assert [sum(part.values()) for part in parts] == sizes == sorted(set(sizes))
    assert max(parts[0], key=parts[0].get) == "tool definitions"


def test_a_visible_time_out_is_retried_only_if_the_prompt_says_so(lesson):
    assert "timed out" in lesson.retried[9]["prompt"][-1]["content"]
    assert lesson.retried.meta == lesson.run.meta
    assert "cannot tell" in investigate(system="Help.", outage=Outage(4)).meta["answer"]
    assert "cannot tell" in lesson.gave_up.meta["answer"]


def test_the_students_own_prompt_is_followed_or_reported(lesson):
    assert (len(lesson.failed_calls), lesson.mine.meta["unread"]) == (4, ["Stay calm."])


def test_only_a_budget_ends_the_runaway():
    costly = stubborn(Budget(40, 0.05))
    assert costly.meta["outcome"] == "cost_budget"
    assert 0.05 < totals(costly).cost < 0.05 + costly.of_kind("llm_call")[-1]["cost"]
    ten, twenty = stubborn(Budget(10)), stubborn(Budget(20))
    assert twenty.meta["outcome"] == "iteration_budget"
    assert totals(twenty).cost > 2 * totals(ten).cost


def test_a_swallowed_time_out_shows_only_in_its_duration(lesson):
    misled = lesson.misled
    assert (len(misled), totals(misled).errors, misled[8]["duration_ms"]) == (13, 0, 5000)
    assert "Add two more servers" in misled[12]["detail"]
    assert inspection.first_divergence(lesson.run, misled) == 8


def test_every_swallowed_call_is_found_though_one_keeps_its_answer(lesson):
    runs = {call: investigate(outage=Outage(call), wrap=lesson.swallow) for call in range(1, 6)}
    assert [call for call, run in runs.items() if run.meta == lesson.run.meta] == [3]
    found = [inspection.first_wrong_step(run, TIME_LIMIT_MS) for run in runs.values()]
    assert found == [2, 4, 6, 8, 10]


def test_the_kit_agrees_with_the_solutions_on_the_lessons_runs(lesson):
    assert inspection.missing_fields(lesson.patchy) == lesson.missing_fields(list(lesson.patchy))
    assert lesson.missing_fields(list(lesson.patchy))[8] == ["result"]
    really = totals(lesson.run).input_tokens
    assert lesson.total_run(list(lesson.nested))["input_tokens"] == really
    assert (totals(lesson.nested).input_tokens, lesson.plain_sum(lesson.nested)) == (
        really,
        3 * really,
    )


def test_the_field_trip(lesson, tmp_path):
    folder = fetched("tempo-trace", tmp_path)
    shown = repr(lesson.visit(folder))
    assert "86 spans, 2 model calls, 9 orphans" in shown
    assert "each call once: 4,648, a plain sum: 13,944" in shown
    assert "6 of the 6 spans" in shown and "agentevals" in shown
    trace = next(read_traces(next(folder.glob("samples/*.json"))))
    assert lesson.total_run(list(trace))["input_tokens"] == 4648
    assert all(trace[n]["id"] in step_view(trace, n)._repr_html_() for n in range(len(trace)))


def test_the_slider_moves_through_the_steps(lesson):
    panel, canvas = step_through(lesson.run).widget().children
    assert "2.8.1" not in canvas.value
    panel.children[0].value = 7
    assert "+ tool list_deploys:" in canvas.value and "2.8.1" in canvas.value
    with pytest.raises(InputError, match="no step 0"):
        step_through(Trace("empty", ()))


def test_the_viewer_shows_text_as_text(lesson):
    tag = "<img src=x>"
    message = {"role": tag, "content": tag, "tool_calls": [{"function": {"name": tag}}]}
    event = {"kind": tag, "model": tag, tag: [tag], "prompt": [message], "tools": [{"name": tag}]}
    trace = replace(lesson.run, events=(event,))
    for view in (step_view(trace, 0), pointed_out(trace, tag), field_grid(trace, tag)):
        assert "<img" not in view._repr_html_() and "&lt;img" in view._repr_html_()
    assert "\x1b" not in repr(step_view(Trace("run", ({"detail": "\x1b[2J"},)), 0))
