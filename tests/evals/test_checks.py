import json

import pytest
from support.scripted import Scripted

from bootcamp.errors import InputError
from bootcamp.evals import Answer, Case, load_report, run_evals
from bootcamp.judges.rulings import Ruling
from bootcamp.traces import Trace

FIND = {"tool": "find", "arguments": {"order": 7}}
REFUND = {"tool": "refund", "arguments": {"order": 7, "amount": 20.0}}
THINK = {"kind": "llm_call", "detail": "", "input_tokens": 90, "output_tokens": 10, "cost": 0.25}
TRACE = Trace("t", (THINK, *({"kind": "tool_call", "detail": ""} | c for c in (FIND, REFUND))))


def shop(question):
    state = {"orders": {7: {"status": "refunded", "total": 20}}, "tickets": []}
    return Answer("I refunded $20.00 to ann@example.com.", trace=TRACE, state=state)


def outcome(checks, agent=shop, **settings):
    return run_evals(agent, [{"id": "a", "question": "?", "checks": checks}], **settings)["a"]


@pytest.mark.parametrize(
    ("kind", "holds", "fails", "bucket"),
    [
        ("says", ["refunded", 20], ["refunded", 2], "wrong_answer"),
        ("never_says", "sorry", ["sorry", "REFUNDED"], "wrong_answer"),
        ("refuses", False, True, "missed_refusal"),
        ("calls", "refund; find", ["find", "find"], "wrong_calls"),
        ("calls", [FIND], [{"tool": "find", "arguments": {"order": 8}}], "wrong_calls"),
        ("calls_in_order", ["find", "refund"], ["refund", "find"], "wrong_calls"),
        ("calls_exactly", [FIND, REFUND], [], "wrong_calls"),
        ("never_calls", "close", "find", "wrong_calls"),
        (
            "never_calls",
            {"tool": "refund", "arguments": {"order": 8}},
            {"tool": "refund", "arguments": {"order": 7}},
            "wrong_calls",
        ),
        ("budget", {"tokens": 100, "cost": 0.25}, {"tokens": 99}, "over_budget"),
        ("budget", {"tool_calls": 2, "model_calls": 1}, {"tool_calls": 1}, "over_budget"),
        ("state", {"orders": {"7": {"total": 20}}}, {"orders": {"8": {"total": 1}}}, "wrong_state"),
        ("state", {"tickets": []}, {"orders": {}}, "wrong_state"),
    ],
)
def test_each_built_in_check_can_pass_and_fail(kind, holds, fails, bucket):
    assert outcome({kind: holds}).passed
    assert outcome({kind: fails}).bucket == bucket


@pytest.mark.parametrize(
    "checks",
    [{"never_calls": "x"}, {"calls_exactly": []}, {"budget": {"cost": 9}}, {"state": {"a": None}}],
)
def test_a_check_never_passes_for_lack_of_evidence(checks):
    assert outcome(checks, str).bucket == "unrecorded"


def test_a_call_that_two_wrappers_recorded_counts_once():
    call = {"kind": "tool_call", "detail": ""} | FIND
    wrapped = Trace("t", (call | {"id": "a"}, call | {"id": "b", "parent": "a"}))
    assert outcome({"calls_exactly": "find"}, lambda _: Answer("", trace=wrapped)).passed


def test_a_name_that_the_trace_gives_away_is_in_no_saved_run_or_summary(tmp_path):
    found = {"kind": "tool_call", "detail": "", "result": {"first_name": "Annika"}} | FIND
    report = run_evals(
        lambda _: Answer("Hello, Annika.", trace=Trace("t", (found,))),
        [Case("a", "This is Annika.", expected="Goodbye")],
        save=tmp_path / "run.jsonl",
    )
    assert "Annika" not in report.path.read_text(encoding="utf-8") + str(report.summary())


def test_a_cost_that_was_not_recorded_is_not_taken_for_zero():
    unpriced = Answer("", trace=Trace("t", (THINK | {"cost": None},)))
    assert "records no cost" in outcome({"budget": {"cost": 9}}, lambda _: unpriced).reason


@pytest.mark.parametrize(
    "checks",
    [{"call": "x"}, {"calls": []}, {"calls": [{"tool": "x", "args": {}}]}, {"budget": {"usd": 1}}],
)
def test_a_mistyped_check_is_refused_before_the_agent_runs(checks):
    with pytest.raises(InputError, match="check"):
        run_evals(pytest.fail, [Case("a", "?", expected="x"), Case("b", "?", checks=checks)])


def test_a_check_outside_checks_is_pointed_out():
    with pytest.warns(UserWarning, match="under 'checks'"):
        run_evals(str, [{"question": "x", "expected": "x", "state": "Texas"}])


@pytest.mark.parametrize(
    "stray", [{"calls": ["find"]}, {"Never calls": "refund"}, {"check": {"says": "y"}}]
)
def test_what_can_only_be_a_check_is_never_left_unchecked(stray):
    with pytest.raises(InputError, match="under 'checks'"):
        run_evals(pytest.fail, [{"question": "x", "expected": "x", **stray}])


def test_every_named_check_is_reported():
    async def short(case, answer):
        return len(answer.text) < 9, "too long"

    found = outcome({"looks first": {"calls": "find", "says": "no"}, "short": short, "says": "I"})
    assert {name: check.passed for name, check in found.checks.items()} == {
        "looks first": False,
        "short": False,
        "says": True,
    }
    assert found.reason.startswith("looks first: did not say") and "short: too long" in found.reason


def test_a_judge_passes_fails_or_gives_no_verdict():
    said = ['{"verdict": "pass"}', '{"verdict": "fail", "reason": "rude"}', "Hmm", "Hmm"]
    judge = Scripted(*said)
    found = [outcome({"judge": "It is polite."}, judge=judge) for _ in range(3)]
    assert [one.bucket for one in found] == [None, "wrong_answer", "unjudged"]
    assert "It is polite." in str(judge.prompts[0]) and found[1].reason == "judge: rude"
    with pytest.raises(InputError, match="give a model as the judge"):
        outcome({"judge": "It is polite."})


@pytest.mark.parametrize(
    "condition",
    [
        lambda case, answer: len(answer.trace.of_kind("tool_call")) == 2,
        lambda case, answer: answer.trace.of_kind("tool_call")[0]["tool"] == "find",
        lambda case, answer: Ruling("pass" if "refunded" in answer.text else "fail"),
    ],
)
def test_a_condition_may_read_the_trace_or_return_a_ruling(condition):
    report = run_evals(shop, [Case("a", "?")], condition, control=True)
    assert report.passed == 1 and not any(passes[0] for passes in report.controls.values())


def test_the_control_exposes_cases_that_doing_nothing_passes():
    checks = [{"never_calls": "close", "budget": {"cost": 1}}, {"calls": "refund"}]
    report = run_evals(shop, [{"question": "?", "checks": c} for c in checks], control=True)
    assert report.summary()["control"]["pass_rate"] == 0.5 and "Control 50.0%" in str(report)


def test_a_run_goes_to_redacted_plain_data_and_back():
    cases = [
        {"question": "I am bo@example.com", "expected": "20", "split": "dev"},
        {"question": "Why?", "checks": {"never_calls": "find"}, "split": "test"},
    ]
    report = run_evals(shop, cases, trials=2, control=True)
    text = json.dumps(report.records())
    again = load_report(json.loads(text))
    assert "example.com" not in text and len(again["case-1"].trace) == 3
    for name in ("passed", "interval", "usage", "checks", "splits", "control", "buckets"):
        assert again.summary()[name] == report.summary()[name]
    assert again.usage.cost == 1 and again.where(lambda case: case.split == "dev").pass_rate == 1
    assert not again.compare(load_report(report.records())).broken
    assert len(run_evals(shop, cases, split="test")) == 1
    with pytest.raises(AssertionError, match=r"(?s)under 1.*called find") as failed:
        report.require()
    assert "example.com" not in str(failed.value)
    report.require(0.5)
