"""Each claim that chapter 13's prose makes, and the mechanisms behind them."""

import re
from statistics import fmean
from types import SimpleNamespace

import pytest
from support.mirror import fetched
from support.notebooks import solved_variables

from bootcamp.exams import census, constant_controls, rebalance
from bootcamp.exams.studies import weigh
from bootcamp.models import Reply
from bootcamp.stats import clustered_error, standard_error
from bootcamp.worlds import tryout
from bootcamp.worlds.tryout import ACTIONS, HANDBOOK, PROMPTS, FakeTrader, is_right, score, sit
from graders.checks.ch13.finding import finding as exercise
from graders.checks.ch13.logs import Logs, verdict
from graders.rules.contract import sizes

five_seeds = pytest.mark.parametrize("seed", range(5))


@pytest.fixture(scope="module")
def lesson():
    return solved_variables("ch13")


def rebalanced(seed):
    return rebalance(tryout.first_exam(seed) + tryout.spares(seed), each=2)


def width(estimate):
    return estimate.high - estimate.low


@five_seeds
def test_the_idle_bots_score_falls_after_rebalancing_and_the_real_bots_does_not(seed):
    old, new = tryout.first_exam(seed), rebalanced(seed)
    before, after = (constant_controls(exam, ACTIONS, is_right) for exam in (old, new))
    assert (before.best, round(before.floor, 2)) == ("stand_aside", 0.64)
    assert set(after.scores.values()) == {1 / 3}
    assert fmean(score(HANDBOOK, new, run) for run in range(3)) > 0.65


@five_seeds
def test_a_prompt_that_loses_on_average_wins_on_some_seed(seed):
    exam = rebalanced(seed)
    gains = [score(PROMPTS["cautious"], exam, s) - score(HANDBOOK, exam, s) for s in range(20)]
    assert fmean(gains) < 0 < max(gains)


def test_the_fake_follows_its_prompt_and_is_not_shown_the_answer(lesson):
    swapped = [s | {"id": "x", "trait": "x", "expected": "stand_aside"} for s in lesson.exam]
    assert all(sit(FakeTrader(), "Stand aside if spread is above 0.", swapped))
    assert not any(sit(FakeTrader(), "Trade.", swapped))


def test_a_malformed_reply_is_not_standing_aside(lesson):
    mute = SimpleNamespace(complete=lambda messages: Reply("stand_aside"))
    assert not any(sit(mute, HANDBOOK, lesson.exam))


def test_five_traits_of_six_reward_standing_aside(lesson):
    counts = census(lesson.old_exam)
    idle = [
        t for t in tryout.LIMITS if counts[t, "stand_aside"] > counts[t, "buy"] + counts[t, "sell"]
    ]
    assert (len(lesson.old_exam), len(tryout.LIMITS), len(idle)) == (39, 6, 5)
    assert {s["trait"] for s in lesson.examples} == set(tryout.LIMITS)
    assert {s["expected"] for s in lesson.examples} == set(ACTIONS)


def test_the_examples_traits_come_in_the_order_of_the_handbooks_readings(lesson):
    readings = [tryout.LIMITS[scenario["trait"]][0] for scenario in lesson.examples]
    assert readings == re.findall(r"if (\w+) is above", HANDBOOK)


def test_the_guard_fails_the_old_exam_and_trips_on_the_fifth_incident(lesson):
    assert "fails" in repr(lesson.guarded(lesson.old_exam))
    assert ["guard holds" in repr(lesson.drifted(n)) for n in (0, 4, 5)] == [True, True, False]


def test_the_win_on_one_seed_reverses_over_five(lesson):
    assert lesson.first_look["cautious"] > lesson.first_look["plain"] + 0.05
    assert fmean(lesson.gains("cautious", range(5)).values()) < 0
    assert {0, 2} == set(lesson.winners) & set(range(5))


def test_intervals_narrow_with_cases_widen_with_clusters_and_tighten_with_pairs(lesson):
    middle = lesson.sizes["27 of 36"]
    assert (middle.low, middle.high) == pytest.approx((0.6, 0.85), abs=0.015)
    assert width(lesson.wilson(108, 144)) == pytest.approx(width(middle) / 2, rel=0.05)
    separate, clustered = lesson.spread.values()
    assert width(clustered) > 1.3 * width(separate)
    paired, unpaired = lesson.pairings.values()
    assert paired.value == pytest.approx(unpaired.value)
    assert paired.low > 0
    assert width(paired) < 0.8 * width(unpaired)


def test_one_sentence_turns_the_bot_into_the_control(lesson):
    assert score(lesson.my_prompt, lesson.old_exam, 0) == lesson.old_controls.floor
    assert lesson.unread == ()
    assert lesson.sizes["the control, 12 of 36"].high < lesson.sizes["27 of 36"].low


def test_a_gain_of_five_points_needs_about_eight_hundred_scenarios(lesson):
    assert round(lesson.needed[5], -2) == 800
    assert lesson.needed[5] / lesson.needed[10] == pytest.approx(4, rel=0.02)


def test_one_of_forty_useless_prompts_wins_until_either_cure(lesson):
    meanings = {frozenset(tryout.READER.read(p).instructions) for p in [HANDBOOK, *lesson.shuffles]}
    (lucky,) = (result for result in lesson.tries if result.p_value < 0.05)
    assert (len(meanings), round(100 * lucky.gain.value)) == (1, 8)
    assert [p < 0.05 for p in lesson.cures.values()] == [True, False, False]


def test_one_idea_survives_and_each_trick_is_refused_for_its_own_reason(lesson):
    assert [f.status for f in lesson.findings.values()] == ["not supported", "supported"]
    reasons = ["needs 5 seeds", "before the hypothesis", "have not been run"]
    for finding, reason in zip(lesson.tricks.values(), reasons, strict=True):
        assert finding.status == "refused"
        assert reason in finding.reason


def test_the_worked_examples_are_exact(lesson):
    assert round(lesson.low_end([0.1, 0.2, 0.1, 0.2, 0.15]), 3) == 0.088
    assert lesson.task_error([{"task": "ab"[n], "score": n} for n in (0, 0, 1, 1)]) == 0.5
    mine = lesson.task_error(lesson.all_runs)
    assert mine == pytest.approx(clustered_error(lesson.results, lesson.tasks))
    assert mine > standard_error(lesson.results)


def test_tau_benchs_idle_tasks_and_errors(lesson, tmp_path):
    folder = fetched("tau-bench", tmp_path)
    errors, floor = repr(lesson.real_errors(folder)), repr(lesson.real_floor(folder))
    assert [round(float(error), 3) for error in re.findall(r"0\.\d+", errors)] == [0.035, 0.052]
    assert "Sierra" in errors
    assert "GPT-4o: 42% (32% to 53%)" in floor
    assert f"Their {19 * 4} trials give 55 of the 84 passes." in floor


def test_a_sentence_that_means_nothing_can_move_the_score_ten_points_either_way():
    exam = tryout.first_exam()
    moves = [score(f"{HANDBOOK}\nNote {n}.", exam, 0) - score(HANDBOOK, exam, 0) for n in range(30)]
    assert min(moves) < -0.1 and max(moves) > 0.1


@pytest.mark.parametrize("seed", range(20))
def test_the_kits_log_agrees_with_every_verdict_that_the_rules_expect(seed):
    cases = []
    for rule in exercise.rules[:-1]:
        rule.test(SimpleNamespace(expect=lambda found, **_: cases.extend(found)), Logs(seed))
    assert len(cases) > 40
    draw = Logs(seed)
    cases += [(log, verdict(log)) for log in map(draw.mixed, sizes(100))]
    assert [weigh(log).status for log, _ in cases] == [expected for _, expected in cases]


@pytest.mark.parametrize(("step", "status"), [(0.125, "not supported"), (0, "refused")])
def test_five_equal_gains_are_not_a_finding(step, status):
    runs = [
        {"kind": "run", "seed": n, "baseline": n * step, "candidate": n * step + 0.25}
        for n in range(5)
    ]
    assert weigh([{"kind": "hypothesis", "seeds": range(5)}, *runs]).status == status
