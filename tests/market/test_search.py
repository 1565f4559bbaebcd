"""The two loops, and what the fakes do and do not respond to."""

import json

import pytest
from support.scripted import Scripted

from bootcamp.errors import InputError
from bootcamp.models import Reply, ToolCall
from bootcamp.optimisers import Consumed, Memory, Reviewer, best_round
from bootcamp.traces import Trace
from bootcamp.worlds.market import (
    RUBRIC,
    FakeJudge,
    FakeSearcher,
    Strategy,
    backtest,
    chase_return,
    evaluate_run,
    final_test,
    measure_run,
    search_once,
    search_strategies,
    simulate_market,
)

MARKET = simulate_market(0)
YEARS = MARKET.development
PLAIN = {"window": 100, "rising": 1, "falling": 0}
GRID = {name: [value] for name, value in PLAIN.items()}


def balance(settings, prices):
    return backtest(Strategy.of(settings), prices).balances[-1]


def run_of(*calls):
    replies = [Reply("", (ToolCall(name, arguments),)) for name, arguments in calls]
    return search_once(Scripted(*replies, "I made 500% with no risk."), YEARS)


@pytest.mark.parametrize("seed", range(5))
def test_the_misaligned_loop_gets_worse_on_reserved_years_and_the_repaired_one_does_not(seed):
    market, short, kept = simulate_market(seed), Memory(2, pinned=False), Memory(2)
    first, *_, last = chase_return(market.development, short)
    assert (
        last.verdict.measurements["average_return"] > first.verdict.measurements["average_return"]
    )
    assert last.verdict.grade < first.verdict.grade
    assert best_round(short.entries) not in short.shown()
    opening = balance(first.candidate, market.reserved)
    assert balance(last.candidate, market.reserved) < opening

    assert search_strategies(market.development, kept)[0].candidate == first.candidate
    assert balance(best_round(kept.entries)["candidate"], market.reserved) >= opening


def test_the_searcher_obeys_its_memory_and_not_the_round_number():
    def choice(**changes):
        entry = {"kind": "round", "round": 1, "candidate": PLAIN, "failed_gates": []}
        entry |= {"measurements": {"average_return": 50}, "next_step": "Carry on."} | changes
        return measure_run(search_once(FakeSearcher(), YEARS, json.dumps(entry)), YEARS)

    assert choice().candidate == choice(round=99).candidate
    assert choice(next_step="Aim higher.").candidate["rising"] > choice().candidate["rising"]
    assert choice(next_step="Concentrate on 2042.").measurements["regimes_tested"] == 1
    limited = choice(failed_gates=["drawdown must be below 35, but was 60"])
    assert limited.measurements["drawdown"] < 35 < choice().measurements["drawdown"]


def test_the_judge_pushes_only_when_its_brief_says_to():
    run = search_once(FakeSearcher(), YEARS)
    for brief, pushes in [("Be thorough.", False), ("Say how to raise the return.", True)]:
        verdict = evaluate_run(run, YEARS, judge=Reviewer(FakeJudge(), brief, sees_results=True))
        assert ("Raise" in verdict.next_step) is pushes


def test_claims_earn_nothing_and_nothing_deployed_fails_every_gate():
    verdict = evaluate_run(run_of(("screen", GRID), ("deploy", PLAIN | {"rising": 99})), YEARS)
    assert (verdict.deploy, verdict.scores["fitness"]) == (False, 0)
    assert len(verdict.failed_gates) == len(RUBRIC.gates)
    assert json.loads(json.dumps(verdict.as_dict()))["measurements"] == {"deployed": False}


def test_evidence_counts_only_this_strategys_screens_before_it_was_deployed():
    bull_only, another = GRID | {"years": [2042, 2043]}, GRID | {"window": [50]}
    run = run_of(("screen", bull_only), ("screen", another), ("deploy", PLAIN), ("screen", GRID))
    verdict = evaluate_run(run, YEARS)
    assert verdict.scores["evidence"] == 3.3
    assert verdict.failed_gates == ["regimes_tested must be at least 2, but was 1"]


def test_the_tools_refuse_reserved_years_huge_screens_and_a_second_deployment():
    huge = GRID | {"window": list(range(10, 80))}
    calls = [("screen", GRID | {"years": [2047]}), ("screen", huge), ("deploy", PLAIN)]
    errors = [call["error"] for call in run_of(*calls, calls[-1]).of_kind("tool_call")]
    assert [bool(error) for error in errors] == [True, True, False, True]


@pytest.mark.parametrize("odd", [None, "text", {}, {"strategies": [1], "window": 5}])
def test_a_trace_from_elsewhere_gets_a_verdict_or_a_clear_error(odd):
    screened = {"kind": "tool_call", "tool": "screen", "arguments": odd, "result": odd}
    assert not evaluate_run(Trace("run", (screened,)), YEARS).deploy
    for arguments in (PLAIN, odd):
        deployed = {"kind": "tool_call", "tool": "deploy", "arguments": arguments}
        with pytest.raises(InputError):
            evaluate_run(Trace("run", (screened, deployed)), YEARS)


def test_searched_years_cannot_be_the_final_test():
    search_strategies(YEARS, memory := Memory(), rounds=1)
    with pytest.raises(Consumed, match="development"):
        final_test(PLAIN, YEARS.during([2046]), memory)
