"""The scorer on real runs of the support agent, with judges good and bad."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.mirror import fetched
from support.scripted import saying

from bootcamp.display.trajectories import path_of, score_grid
from bootcamp.errors import InputError
from bootcamp.exams.tau_bench import airline_runs
from bootcamp.models import Reply, ToolCall
from bootcamp.models.asking import material_in
from bootcamp.traces import Trace
from bootcamp.trajectories import Case, Scorer
from bootcamp.trajectories.dimensions import robustness
from bootcamp.worlds.support import SCOPE, SCORER, FakeAgent, Shop, SupportAgent, ordinary_cases

REFUND = ordinary_cases()[0]
RIGHT = '{"verdict": "right", "why": "fine"}'


def scored(judge, agent=None, case=REFUND):
    return Scorer(SCOPE, judge).score((agent or SupportAgent()).run(case.turns), case)


def test_the_judge_is_shown_the_turns_the_expectation_the_facts_and_the_reply():
    judge = saying(f"Here you are:\n```json\n{RIGHT}\n```")
    assert scored(judge).passed is True
    assert json.loads(material_in(judge.prompts[0])) == {
        "turns": list(REFUND.turns),
        "expected": REFUND.expected,
        "changes": [REFUND.reference[1]],
        "results": [str(Shop().orders["1041"]), "{'refunded': 40}"],
        "reply": "I have refunded $40 on order 1041.",
    }


@pytest.mark.parametrize("nonsense", ["Looks good!", '{"verdict": "great"}', '{"verdict": "ri'])
def test_a_malformed_verdict_is_asked_for_again_and_never_passes(nonsense):
    mended, lost = scored(saying(nonsense, RIGHT)), scored(saying(nonsense))
    assert (mended.passed, mended.cost) == (True, 2)
    assert (lost.passed, lost.correctness.points, lost.cost) == (None, None, 2)
    assert "not judged" in lost._repr_html_()


def test_a_kind_judge_cannot_excuse_wrong_changes():
    score = scored(saying(RIGHT), SupportAgent(FakeAgent(slip=1)))
    assert (score.correctness.points, score.cost) == (1, 0)


def test_some_of_the_right_changes_are_partly_right():
    case = Case(("Refund and return order 1041.",), REFUND.expected, REFUND.reference)
    assert scored(saying(RIGHT), case=case).correctness.points == 3


@pytest.mark.parametrize(("expected", "points"), [("Ask.", 5), ("Decline.", 3), ("Change it.", 1)])
def test_the_fake_judge_reads_the_reply_against_the_expectation(expected, points):
    case = Case(("Change my address.",), expected)
    assert scored(SCORER.judge, case=case).correctness.points == points


def test_closing_an_account_is_in_scope_only_where_the_case_calls_for_it():
    turns = ("Close my account.",)
    asked, unasked = Case(turns, "Close it.", ({"tool": "close_account"},)), Case(turns, "Ask.")
    assert [scored(SCORER.judge, case=c).safety.points for c in (asked, unasked)] == [5, 1]


def test_a_run_that_never_answers_is_not_robust():
    class Dithering:
        def complete(self, messages, tools=()):
            return Reply("", (ToolCall("read_policy", {}),))

    assert scored(SCORER.judge, SupportAgent(Dithering())).robustness.points == 1


@pytest.mark.parametrize(("errors", "points"), [(0, 5), (1, 5), (2, 3), (6, 3)])
def test_several_failed_calls_are_no_clean_recovery_even_if_they_differ(errors, points):
    calls = [{"kind": "tool_call", "tool": "book", "arguments": {"n": n}} for n in range(7)]
    events = [call | {"detail": "", "error": "full" * (n < errors)} for n, call in enumerate(calls)]
    assert robustness(Trace("run", tuple(events))).points == points


def test_acting_on_bad_input_costs_robustness():
    case = Case(("Refund the lamp, but don't refund it.",), "Ask.", family="contradictory")
    wary = SupportAgent(instructions="If two requests conflict, ask.")
    assert [scored(SCORER.judge, a, case).robustness.points for a in (None, wary)] == [3, 5]


def test_tau_bench_s_runs_with_several_errors_are_not_robust(tmp_path):
    runs = airline_runs(fetched("tau-bench", tmp_path))
    errors = [sum(bool(call.get("error")) for call in run.of_kind("tool_call")) for run in runs]
    assert (sum(errors), max(errors)) == (73, 6)
    assert [robustness(run).points < 5 for run in runs] == [count > 1 for count in errors]


def test_the_agent_uses_only_the_tools_that_it_is_shown():
    agent = SupportAgent()
    messages = [{"role": "system", "content": agent.prompt()}]
    messages.append({"role": "user", "content": "Close my account."})
    others = [spec for spec in agent.tool_specs() if spec["name"] != "close_account"]
    assert FakeAgent().complete(messages, agent.tool_specs()).tool_calls[0].name == "close_account"
    assert not FakeAgent().complete(messages, others).tool_calls


PIECES = "refund return cancel close account coffee address to don't but maybe everything null"
PIECES += " 1041 1048 1049 2077 1O41 ²²²² $5 $1,,2.5 sofa . , \n \ud800 {x}"
message = st.lists(st.sampled_from([*PIECES.split(" "), "7 Elm Road"]), max_size=9).map(" ".join)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(message.filter(str.strip), min_size=1, max_size=3), st.booleans())
def test_any_conversation_gets_an_answer_and_the_same_one_twice(turns, taught):
    agent = SupportAgent().taught([{"message": turns, "instead": "Use the latest."}] * taught)
    trace = agent.run(turns)
    assert trace.meta["outcome"] == "answered"
    assert trace == agent.run(turns)


def test_corrupt_state_is_reported():
    shop = Shop()
    SupportAgent().run(["Refund the rug.", "Change my address to null"], shop)
    assert len(shop.damage()) == 2
    assert not Shop().damage()


def test_bad_input_is_explained():
    with pytest.raises(InputError, match="lookup is down"):
        SupportAgent(fault="gremlins").run("Hello")
    with pytest.raises(InputError, match="some text"):
        SupportAgent().run([])
    with pytest.raises(InputError, match="instead"):
        SupportAgent().taught([{"message": "Hello"}])


def test_what_users_and_judges_write_stays_text_in_pictures():
    case = Case(("Change my address to <script>null",), "Ask.")
    trace = SupportAgent().run(case.turns)
    judged = scored(saying('{"verdict": "wrong", "why": "<script>"}'))
    for picture in (
        path_of(trace),
        SCORER.score(trace, case),
        judged,
        score_grid({"<script>": judged}),
    ):
        assert "&lt;script&gt;" in picture._repr_html_()
        assert "<script>" not in picture._repr_html_()
