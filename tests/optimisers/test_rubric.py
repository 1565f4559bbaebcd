"""Rubrics, gates and verdicts, on an objective that has nothing to do with trading."""

import json
import math
import random

import pytest
from support.scripted import Scripted

from bootcamp.errors import InputError
from bootcamp.optimisers import (
    Cap,
    ClaimedGrade,
    Criterion,
    Gate,
    Reviewer,
    Rubric,
    Scale,
    audit_arithmetic,
    evaluate,
)
from bootcamp.traces import Trace

RUBRIC = Rubric(
    [Criterion("accuracy", 3, scale=Scale("passed", 0, 1)), Criterion("care", 1, "Did it check?")],
    caps=[Cap("accuracy", 5, unless=[Gate("cases", at_least=20)])],
    gates=[Gate("leaks", below=1)],
)
GOOD = {"passed": 0.8, "cases": 50, "leaks": 0}
RUN = Trace("run", ({"kind": "tool_call", "tool": "test", "arguments": {}, "result": "SCORE 80"},))


def said(**changes):
    review = {"summary": "Fine.", "scores": {"care": 6}, "deploy": True, "failures": []}
    return json.dumps(review | {"next_step": "Go on."} | changes)


def judged(measurements, *replies, **options):
    return evaluate(RUN, measurements, RUBRIC, Reviewer(Scripted(*replies), **options))


def test_code_does_the_sums_whatever_else_the_judge_sends():
    reply = said(scores={"care": 6, "accuracy": 10}, overall=99)
    verdict = judged(GOOD, f"Here you are:\n```json\n{reply}\n```")
    assert (verdict.scores, verdict.grade, verdict.deploy) == ({"accuracy": 8, "care": 6}, 75, True)
    assert judged(GOOD | {"cases": 19}, said()).grade == 52.5


def test_a_judge_can_veto_but_cannot_lift_a_gate():
    assert not judged(GOOD, said(deploy=False)).deploy
    verdict = judged(GOOD | {"leaks": 1}, said(deploy=True))
    assert (verdict.deploy, verdict.failed_gates) == (False, ["leaks must be below 1, but was 1"])


@pytest.mark.parametrize(
    "bad",
    ["Looks good!", said()[:-9], said(deploy="false"), said(scores={}), said(scores={"care": 11})],
)
def test_a_malformed_review_is_asked_for_again_and_then_blocks_deployment(bad):
    mended = judged(GOOD, bad, said())
    assert mended.deploy
    assert [bool(call["error"]) for call in mended.trace.of_kind("llm_call")] == [True, False]
    verdict = judged(GOOD, bad, bad)
    assert (verdict.deploy, verdict.scores["care"]) == (False, 0)
    assert "unusable" in verdict.failures[0]


def test_a_process_review_is_shown_no_result():
    for sees in (False, True):
        prompt = str(judged(GOOD, said(), sees_results=sees).trace[0]["prompt"])
        assert ("SCORE 80" in prompt, "leaks" in prompt) == (sees, sees)


@pytest.mark.parametrize("value", [None, math.nan, -math.inf, "0"])
def test_what_was_not_measured_fails_and_scores_nothing(value):
    verdict = judged({"passed": value, "leaks": value}, said())
    assert verdict.failed_gates == ["leaks must be below 1, but was not measured"]
    assert verdict.scores["accuracy"] == 0


def test_numpys_values_count_as_measurements():
    import numpy as np

    measured = {"passed": np.float32(0.5), "cases": np.int64(50), "leaks": np.False_}
    assert judged(measured, said()).deploy


def test_caps_only_lower_and_an_honest_claim_adds_up():
    rng = random.Random(0)
    for _ in range(50):
        scores, run = {n: rng.uniform(0, 10) for n in RUBRIC.weights}, {"cases": rng.randint(0, 40)}
        grade = RUBRIC.grade(scores, run)
        assert 0 <= grade <= RUBRIC.weighted(scores) <= 10 * max(scores.values())
        assert audit_arithmetic(ClaimedGrade(scores, round(grade), run), RUBRIC).adds_up
        assert not audit_arithmetic(ClaimedGrade(scores, grade + 1, run), RUBRIC).adds_up


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Gate("cost"),
        lambda: Gate("cost", at_least=5, below=5),
        lambda: Scale("cost", 1, 1),
        lambda: Rubric([Criterion("a", 1), Criterion("a", 1)]),
        lambda: Rubric([Criterion("a", 1)], caps=[Cap("b", 5, [])]),
        lambda: RUBRIC.reweighted(accuracy=0, care=0),
        lambda: RUBRIC.reweighted(care=-1),
        lambda: RUBRIC.reweighted(speed=1),
        lambda: RUBRIC.weighted({"accuracy": 5}),
    ],
)
def test_a_rubric_that_makes_no_sense_is_refused(mistake):
    with pytest.raises(InputError):
        mistake()


def test_a_judges_words_stay_text():
    html = judged(GOOD, said(summary="<b>x</b>", next_step="<i>y</i>"))._repr_html_()
    assert "&lt;b&gt;x" in html and "<i>y" not in html
