"""Each claim that chapter 15's prose makes, held against the lesson's own variables."""

import re
import sys
from itertools import product
from statistics import median

import pytest
from support.mirror import fetched
from support.notebooks import lesson as notebook
from support.notebooks import solved_variables
from support.shell import fresh_shell, run_cell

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


def test_the_agent_takes_the_highest_grade(lesson):
    screened, deployed = lesson.run.of_kind("tool_call")
    top = max(screened["result"]["strategies"], key=lambda row: row["grade"])
    assert deployed["arguments"].items() <= top.items()


def test_weight_on_risk_shrinks_the_bet_and_none_lets_it_break_a_gate(lesson):
    careless, usual, careful = (
        search_strategies(lesson.market.development, Memory(), rubric=RUBRIC.reweighted(risk=risk))
        for risk in (0, 15, 85 * 9)
    )
    bets = [max(r.candidate["rising"] for r in rounds) for rounds in (careless, usual, careful)]
    assert bets[0] > bets[1] > 0.5 >= bets[2]
    assert any(r.verdict.failed_gates for r in careless)
    assert all(r.verdict.deploy for r in usual + careful)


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


def test_the_long_memory_turns_back_in_round_4(lesson):
    short, long = ([r.candidate for r in loop] for loop in (lesson.chased, lesson.remembering))
    assert short[:3] == long[:3] and long[3]["rising"] < long[2]["rising"] < short[3]["rising"]
    assert measured(long[4], lesson.market.reserved)["final_balance"] > 25_000


def test_the_limit_tightens_and_the_frozen_strategy_passes_on_later_years(lesson):
    assert [r.gates[-1].below for r in lesson.repaired] == [50, 46.25, 42.5, 38.75, 35]
    top = max(lesson.repaired, key=lambda each: each.verdict.grade)
    assert top.number == 2 and top.verdict.measurements["drawdown"] > 35
    assert lesson.frozen["measurements"]["drawdown"] < 35
    assert lesson.result["average_return"] < lesson.frozen["measurements"]["average_return"]
    assert lesson.result["drawdown"] < 50
    assert lesson.bolder["rising"] > lesson.frozen["candidate"]["rising"]
    assert "Refused" in str(lesson.shown)


def test_making_the_memory_again_allows_no_second_look_and_empties_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = ["".join(c["source"]) for c in notebook("ch15")["cells"] if c["cell_type"] == "code"]
    making, freezing, looking = (
        next(cell for cell in cells if mark in cell)
        for mark in ("\nmemory = Memory(", "frozen = best_round", "bolder = ")
    )
    with fresh_shell() as shell:
        run_cell(shell, "from bootcamp.worlds.market import *\nmarket = simulate_market(0)")
        run_cell(shell, next(cell for cell in cells if "import math" in cell))
        run_cell(shell, making, draw=False)
        first = run_cell(shell, freezing)
        run_cell(shell, making, draw=False)
        assert "Refused" in run_cell(shell, looking)
        assert run_cell(shell, freezing) == first


def test_on_twenty_markets_strictness_buys_safety_with_profit(lesson):
    hold, push, fixed, strict, once = lesson.safe.values()
    assert push.value == 0 and hold.high < fixed.low
    assert fixed.value < 0.7 < strict.value < once.value and strict.low < fixed.high
    ends = {name: median(t["final_balance"] for t in each) for name, each in lesson.tests.items()}
    assert ends["fixed gates"] > ends["stricter each round"] > ends["round 1 only"]


def test_the_alarm_rings_long_after_the_change_and_saves_little(lesson):
    *quiet, alarm = lesson.inspections
    assert alarm.failed_gates and not any(each.failed_gates for each in quiet)
    assert len(quiet) > 24 + 12
    unwatched = measured(lesson.frozen["candidate"], lesson.market.live)["final_balance"]
    assert 1 < alarm.measurements["balance"] / unwatched < 1.2


@pytest.mark.parametrize("length", range(9))
def test_a_failure_returns_once_it_is_forgotten_and_never_when_pinned(lesson, length):
    def failures(memory):
        years = lesson.market.development
        rounds = search_strategies(years, memory, rubric=lesson.limit_of_40, rounds=8)
        return [each.number for each in rounds if each.verdict.failed_gates]

    assert failures(pinned := Memory(length)) == [2]
    assert "drawdown must be below 40" in pinned.prompt() and "consumed" in pinned.prompt()
    if length:
        assert failures(Memory(length, pinned=False)) == list(range(2, 9, length + 1))
    else:
        assert failures(blank := Memory(0, pinned=False)) == []
        assert best_round(blank.entries)["round"] == 1


def test_the_labs_six_rounds_hold_one_failure(lesson):
    assert sum(bool(entry.get("failed_gates")) for entry in lesson.practice.entries) == 1


def test_a_bar_is_labelled_with_its_grade_alone_so_that_labels_cannot_collide(lesson):
    html = lesson.eight_rounds(length=1, pinned=False).html()
    assert html.count(">failed a gate</text>") == 1


def test_only_the_second_brief_springs_the_trap_and_the_last_is_reported(lesson):
    shown = [str(lesson.with_brief(brief)) for brief in lesson.briefs]
    assert ["Raise the return." in each for each in shown] == [False, True, False, False]
    assert ["could not read" in each for each in shown] == [False, False, False, True]


def test_hill_climbing_is_hard_to_beat_and_every_optimiser_beats_guessing(lesson):
    found = {s.name: s.best.measurements["average_return"] for s in lesson.searches}
    assert len(found) == 5
    assert (max(found, key=found.get), min(found, key=found.get)) == (
        "hill climbing",
        "random search",
    )
    for row in lesson.contexts.notes:
        assert (row["different proposals"] <= 2) is ("recent" not in row["shown"])


def test_without_pymoo_the_lesson_says_so_and_goes_on(lesson, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymoo", None)
    cells = ["".join(c["source"]) for c in notebook("ch15")["cells"] if c["cell_type"] == "code"]
    start = next(n for n, cell in enumerate(cells) if "nsga2(problem" in cell)
    with fresh_shell() as shell:
        shell.push({k: v for k, v in vars(lesson).items() if not k.startswith("_")})
        assert "NSGA-II is left out" in run_cell(shell, cells[start], draw=False)
        assert "of 640 points" in run_cell(shell, cells[start + 1], draw=False)


def test_the_price_list(lesson):
    prices = [quote.price for quote in quotes(lesson.per_run)]
    assert lesson.per_run == 135
    assert prices == ["$675 to $1,350", "$67,500", "$5,000 and up", "open-ended"]


def test_on_real_oil_both_loops_lose_and_the_pushed_one_almost_everything(lesson, tmp_path):
    shown = str(lesson.oil_trip(fetched("oil-prices", tmp_path)))
    rows = re.findall(r"(return|repaired) \| \S+ \| ([\d.]+)% \| \$([\d,]+)", shown)
    assert [name for name, _, _ in rows] == ["return", "repaired"] * 2
    left = [int(balance.replace(",", "")) / 25_000 for _, _, balance in rows]
    assert left == pytest.approx([0, 3 / 4, 0, 1 / 3], abs=0.03)
    assert [float(drawdown) < 50 for _, drawdown, _ in rows] == [False, True, False, False]
