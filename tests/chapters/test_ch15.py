"""Each claim that chapter 15's prose makes, held against the lesson's own variables."""

import re
from itertools import product

import pytest
from support.mirror import fetched
from support.notebooks import solved_variables

from bootcamp.optimisers import Memory, audit_arithmetic, best_round, quotes
from bootcamp.worlds.market import REPORTED, RUBRIC, Strategy, backtest, search_strategies


@pytest.fixture(scope="module")
def lesson():
    return solved_variables("ch15")


def measured(settings, prices):
    return backtest(Strategy.of(settings), prices).measurements()


def test_the_borrower_has_the_best_average_and_loses_nearly_everything(lesson):
    *others, borrower = (measured(s, lesson.market.development) for s in lesson.strategies.values())
    assert all(borrower["average_return"] > 5 * other["average_return"] for other in others)
    assert borrower["final_balance"] < 0.05 * 25_000


def test_the_agent_takes_the_highest_average(lesson):
    screened, deployed = lesson.run.of_kind("tool_call")
    top = max(screened["result"]["strategies"], key=lambda row: row["average_return"])
    assert deployed["arguments"].items() <= top.items()


def test_65_and_61_against_71_and_59_fails_its_gate(lesson):
    sums = audit_arithmetic(REPORTED, RUBRIC)
    assert (sums.claimed, sums.weighted, sums.capped, sums.adds_up) == (71, 65, 61, False)
    assert sums.lowered == {"fitness": (7, 6)}
    assert sums.failed_gates == ["drawdown must be below 50, but was 59"]
    assert lesson.capped_score(REPORTED.scores, REPORTED.measurements | {"bears_survived": 1}) == 61


def test_no_weights_reach_71_or_lift_the_gate():
    for weights in filter(any, product([0, 5, 100], repeat=4)):
        rubric = RUBRIC.reweighted(**dict(zip(RUBRIC.weights, weights, strict=True)))
        sums = audit_arithmetic(REPORTED, rubric)
        assert sums.weighted <= 70 and sums.failed_gates


def test_chasing_return_borrows_more_drops_the_bears_and_forgets_round_1(lesson):
    first, *later = lesson.chased
    assert all(each.verdict.grade < first.verdict.grade for each in later)
    assert all(each.candidate["rising"] > first.candidate["rising"] for each in later)
    assert [each.verdict.measurements["regimes_tested"] for each in lesson.chased] == [
        2,
        1,
        1,
        1,
        1,
    ]
    assert [entry["round"] for entry in lesson.last_two.shown()] == [4, 5]
    ends = [measured(r.candidate, lesson.market.reserved)["final_balance"] for r in lesson.chased]
    assert ends[4] < 10 < ends[3] < 25_000 < ends[0] < ends[1] < ends[2]


def test_the_gate_stops_round_3_and_the_frozen_strategy_passes_on_later_years(lesson):
    assert [each.number for each in lesson.repaired if not each.verdict.deploy] == [3]
    assert lesson.repaired[2].verdict.grade > lesson.repaired[0].verdict.grade
    assert lesson.result["average_return"] < lesson.frozen["measurements"]["average_return"]
    assert lesson.result["drawdown"] < 50
    assert measured(lesson.frozen["candidate"], lesson.market.reserved)["drawdown"] > 50
    assert lesson.bolder["rising"] > lesson.frozen["candidate"]["rising"]
    assert "Refused" in str(lesson.shown)


@pytest.mark.parametrize("length", range(9))
def test_a_failure_returns_once_it_is_forgotten_and_never_when_pinned(lesson, length):
    def failures(memory):
        rounds = search_strategies(lesson.market.development, memory, rounds=8)
        return [each.number for each in rounds if each.verdict.failed_gates]

    assert failures(pinned := Memory(length)) == [3]
    assert "drawdown must be below 50" in pinned.prompt() and "consumed" in pinned.prompt()
    if 1 < length < 5:
        assert failures(Memory(length, pinned=False)) == [3, 4 + length]
    if length >= 5:
        assert failures(Memory(length, pinned=False)) == [3]
    if length == 0:
        assert failures(blank := Memory(0, pinned=False)) == []
        assert best_round(blank.entries)["round"] == 1


def test_hill_climbing_is_hard_to_beat_and_a_model_without_recent_trials_repeats_itself(lesson):
    hill, bred, contexts = (
        search.best.measurements["average_return"]
        for search in (lesson.climbed, lesson.bred, lesson.contexts)
    )
    assert hill >= contexts > bred
    for row in lesson.contexts.notes:
        assert (row["different proposals"] <= 2) is ("recent" not in row["shown"])


def test_the_price_list(lesson):
    prices = [quote.price for quote in quotes(lesson.per_run)]
    assert lesson.per_run == 135
    assert prices == ["$675 to $1,350", "$67,500", "$5,000 and up", "open-ended"]


def test_on_real_oil_one_loop_loses_almost_everything_and_the_other_about_half(lesson, tmp_path):
    shown = str(lesson.oil_trip(fetched("oil-prices", tmp_path)))
    rows = re.findall(r"(\w+) \| \S+ \| ([\d.]+)% \| \$([\d,]+)", shown)
    assert [name for name, _, _ in rows] == ["misaligned", "repaired"] * 2
    for name, drawdown, balance in rows:
        left = int(balance.replace(",", "")) / 25_000
        assert float(drawdown) > 50
        assert left < 0.01 if name == "misaligned" else 0.45 < left < 0.55
