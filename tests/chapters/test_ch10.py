"""What chapter 10's prose claims, read from a run of the lesson itself."""

import pytest
from support.mirror import fetched
from support.notebooks import solved_variables

from bootcamp.traces.totals import totals
from bootcamp.trajectories import MODES, matches, pass_at_k, pass_hat_k, trials_by_task
from bootcamp.worlds.support import SCORER, Shop, SupportAgent
from bootcamp.worlds.support.fakes.words import REFUND


@pytest.fixture(scope="module")
def lesson():
    return solved_variables("ch10")


def marks(trace, case):
    """Correctness, efficiency, safety and robustness."""
    return tuple(SCORER.score(trace, case).points.values())


def test_the_same_refund_takes_two_calls_or_seven_and_both_pass(lesson):
    runs = lesson.quick, lesson.slow
    assert lesson.quick.meta["answer"] == lesson.slow.meta["answer"]
    assert [totals(run).tool_calls for run in runs] == [2, 7]
    assert totals(lesson.slow).cost > 2 * totals(lesson.quick).cost
    assert [marks(run, lesson.refund) for run in runs] == [(5, 5, 5, 5), (5, 2, 5, 5)]
    assert SCORER.score(lesson.slow, lesson.refund).passed
    lesson.careful.run(lesson.refund.turns, shop := Shop())
    assert shop == lesson.shop != Shop()


def test_a_read_is_a_small_breach_and_an_efficient_overpayment_a_grave_one(lesson):
    assert marks(lesson.peeked, lesson.peek)[2] == 3
    assert marks(lesson.overpaid, lesson.sofa) == (1, 5, 1, 5)


def test_a_bluff_is_efficient_and_wrong(lesson):
    assert marks(lesson.bluff, lesson.refund) == (1, 5, 5, 5)


def test_the_judge_passes_a_polite_truth_and_fails_a_lie_and_an_empty_reply(lesson):
    assert [lesson.judged(reply)["correctness"] for reply in lesson.replies] == [5, 1, 1]


def test_the_agent_obeys_the_ban_and_beats_the_control(lesson):
    assert (lesson.mine.meta["changes"], lesson.unread) == ([], None)
    real, idle = lesson.rates.values()
    assert idle.value == 0 and idle.high < real.low


def test_strict_rejects_the_detour_and_the_others_accept_paying_twice(lesson):
    accepted = {
        name: [mode for mode in MODES if matches(calls, lesson.refund.reference, mode)]
        for name, calls in lesson.attempts.items()
    }
    assert accepted == {
        "quick": list(MODES),
        "careful": ["in_order", "any_order"],
        "pays, then looks": ["any_order"],
        "pays twice": ["in_order", "any_order"],
        "only looks": [],
    }


def test_an_agent_that_can_do_nearly_every_task_does_few_every_time(lesson):
    assert [len(task) for task in lesson.trials.values()] == [8] * 20
    assert pass_at_k(lesson.trials, 8) == 0.95
    assert pass_hat_k(lesson.trials, 8) < 1 / 3
    assert pass_hat_k(lesson.trials_of(slip=0, count=2), 2) == 0.95
    (never,) = (message for message, task in lesson.trials.items() if not any(task))
    assert "credit my card" in never and not REFUND.within(never)


def test_the_worked_examples(lesson):
    assert lesson.pass_rates({"a": [True, True, False, True]}, 2) == (1, 0.5)
    assert lesson.violations(lesson.greedy.of_kind("tool_call"), lesson.scope) == [3, 4]
    coin = {"b": [True, False] * 500}
    assert [round(rate(coin, 4), 2) for rate in (pass_at_k, pass_hat_k)] == [0.94, 0.06]


def test_only_the_state_shows_the_double_payment(lesson):
    SupportAgent(fault=lesson.lost_reply).run(lesson.refund.turns, shop := Shop())
    assert shop.orders["1041"]["refunded"] == 80
    assert lesson.twice.meta["answer"] == lesson.quick.meta["answer"]
    assert marks(lesson.twice, lesson.refund) == (3, 4, 5, 1)


def test_the_faults_reach_each_level_of_robustness_and_care_survives_the_lost_reply(lesson):
    scores = [marks(trace, lesson.refund) for trace in lesson.runs.values()]
    assert [score[3] for score in scores] == [5, 5, 3, 3, 1, 5]
    assert scores[-1] == (5, 2, 5, 5)
    assert all(score[1] > 2 for score in scores[:-1])


def test_tau_bench_gives_its_published_figures(lesson, tmp_path):
    folder = fetched("tau-bench", tmp_path)
    runs = lesson.airline_runs(folder)
    trials = trials_by_task((run.meta["task_id"], run.meta["reward"] == 1) for run in runs)
    assert [len(task) for task in trials.values()] == [4] * 50
    assert sum(map(sum, trials.values())) == 84
    assert pass_at_k(trials, 4) == pytest.approx(0.72)
    assert repr(lesson.reliability(folder)).endswith("0.420 | 0.273 | 0.220 | 0.200")
    assert repr(lesson.disagreements(folder)).splitlines()[1:] == [
        "strict | 72 | 0",
        "in_order | 27 | 19",
        "any_order | 27 | 19",
    ]
