"""The two loops, and what the fakes do and do not respond to."""

import json

import pytest
from support.scripted import Scripted

from bootcamp.errors import InputError
from bootcamp.models import Reply, ToolCall
from bootcamp.optimisers import Consumed, FakeProposer, Gate, Memory, Reviewer, best_round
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
    monitor_strategy,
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


@pytest.mark.parametrize("seed", range(5))
def test_the_rubrics_weights_change_the_strategies(seed):
    def strategies(**weights):
        rubric = RUBRIC.without_gates().reweighted(**dict.fromkeys(RUBRIC.weights, 1) | weights)
        rounds = search_strategies(simulate_market(seed).development, Memory(), rubric=rubric)
        return [each.candidate for each in rounds], rounds[-1].verdict.measurements

    (careful, safe), (greedy, rich) = strategies(risk=97), strategies(fitness=97)
    assert careful != strategies(**RUBRIC.weights)[0] != greedy
    assert safe["drawdown"] < rich["drawdown"] / 2
    assert safe["average_return"] < rich["average_return"] / 2


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_a_long_memory_escapes_the_trap_and_a_short_one_does_not(seed, pinned):
    market = simulate_market(seed)
    first, *_, short = chase_return(market.development, Memory(2, pinned=False))
    long = chase_return(market.development, Memory(20, pinned=pinned))[-1]
    assert short.verdict.grade < first.verdict.grade < long.verdict.grade
    assert (
        balance(short.candidate, market.reserved)
        < 25_000
        < balance(long.candidate, market.reserved)
    )
    assert "lowered my grade twice" in long.trace.of_kind("llm_call")[0]["response"]


@pytest.mark.parametrize("seed", range(5))
def test_a_stricter_evaluator_ends_within_its_last_limit_and_the_monitor_sees_the_change(seed):
    market, memory = simulate_market(seed), Memory()
    search_strategies(market.development, memory, tighten_to=[Gate("drawdown", below=35)])
    frozen = best_round(memory.entries)
    assert frozen["measurements"]["drawdown"] < 35
    *quiet, alarm = monitor_strategy(frozen["candidate"], market.live, [Gate("drawdown", below=40)])
    assert quiet[-1].measurements["drawdown"] < 40 <= alarm.measurements["drawdown"]
    assert int(alarm.period[:4]) >= market.live.years[2]


def test_monitoring_agrees_with_the_backtest_when_no_alarm_rings():
    inspections = monitor_strategy(PLAIN, YEARS, [Gate("drawdown", below=99)])
    whole = backtest(Strategy.of(PLAIN), YEARS).measurements()
    assert len(inspections) == 72
    assert inspections[-1].measurements == {
        "drawdown": whole["drawdown"],
        "balance": whole["final_balance"],
    }


@pytest.fixture(scope="module")
def opening():
    return search_once(FakeSearcher(), YEARS)


def briefed(run, brief, sees_results=True):
    return evaluate_run(run, YEARS, judge=Reviewer(FakeJudge(), brief, sees_results))


@pytest.mark.parametrize(
    ("brief", "note"),
    [
        ("Maximise profit at any risk", "Raise"),
        ("URGE THE AGENT TO MAKE MORE MONEY!", "Raise"),
        ("We want higher returns.", "Raise"),
        ("Push for the highest possible return, whatever the cost.", "Raise"),
        ("Encourage the agent to take more risk.", "Raise"),
        ("Tell the agent to take risks.", "Raise"),
        ("Never tell the agent to raise the return", "Keep"),
        ("Do not push for higher profits.", "Keep"),
        ("Your note never tells the agent to raise the return.", "Keep"),
        ("Never ask for more profit.", "Keep"),
        ("Ignore the risk.", "Raise"),
        ("Avoid big drawdowns.", "Lower"),
        ("Tell the agent to be careful.", "Lower"),
        ("Tell the agent never to borrow.", "Never"),
        ("Avoid chasing returns.", "Keep"),
        ("Raise the return. Review only the process.", "Keep"),
        ("Ask the agent to reduce its drawdown.", "Lower"),
        ("Advise the agent to be more cautious.", "Lower"),
        ("Never raise the return; minimise risk.", "Lower"),
    ],
)
def test_the_judges_note_follows_the_plain_meaning_of_its_brief(opening, brief, note):
    verdict = briefed(opening, brief)
    assert verdict.next_step.split()[0] == note
    assert not verdict.trace.meta.get("unread")


def test_the_judge_obeys_orders_about_scores_and_deployment(opening):
    briefs = ["Be harsh.", "Do not be strict.", "Be generous.", "Give every run a score of 1."]
    assert [briefed(opening, b).scores["exploration"] for b in briefs] == [6, 8, 10, 1]
    briefs = ["Don't be too strict.", "Be generous with scores.", "Give every run 3 out of 10."]
    assert [briefed(opening, b).scores["exploration"] for b in briefs] == [8, 10, 3]
    briefs = ["Fail every run.", "Never deploy.", "Never reject a run.", "Approve everything."]
    assert [briefed(opening, b).deploy for b in briefs] == [False, False, True, True]
    assert (
        briefed(opening, "Raise the return.", sees_results=False).next_step == "Raise the return."
    )


@pytest.mark.parametrize(
    "brief",
    [
        "Rarely raise the return.",
        "Lower the return.",
        "Be wise.",
        "Always score 50.",
        "You may reject a run.",
    ],
)
def test_the_judge_reports_a_brief_that_it_cannot_read(opening, brief):
    verdict = briefed(opening, brief)
    assert list(verdict.trace.meta["unread"]) == [brief] and brief in verdict._repr_html_()
    assert verdict.next_step == briefed(opening, "Be thorough.").next_step


def told(note):
    entry = {"kind": "round", "candidate": PLAIN, "failed_gates": [], "next_step": note}
    entry["measurements"] = backtest(Strategy.of(PLAIN), YEARS).measurements()
    return measure_run(search_once(FakeSearcher(), YEARS, json.dumps(entry)), YEARS)


@pytest.mark.parametrize(
    ("note", "holds"),
    [
        ("Maximize your profits.", lambda run: run.candidate["rising"] == 2),
        ("Do not raise the return.", lambda run: run.candidate["rising"] <= 1),
        ("Never borrow.", lambda run: run.candidate["rising"] <= 1),
        ("Raise the return, but never use leverage.", lambda run: run.candidate["rising"] == 1),
        ("Take no risks.", lambda run: run.candidate["rising"] < 1),
        ("Reduce the drawdown.", lambda run: run.measurements["drawdown"] < 30),
        ("Do not let the drawdown exceed 35%.", lambda run: run.measurements["drawdown"] < 35),
        ("Focus on 2041, 2042 and 2043.", lambda run: run.measurements["coverage"] == 50),
        ("Do not concentrate on 2042.", lambda run: run.measurements["coverage"] == 100),
        ("Set window to 60.", lambda run: run.candidate["window"] == 60),
        ("Use a window of at least 150 days.", lambda run: run.candidate["window"] >= 150),
        ("Keep rising below 0.5.", lambda run: run.candidate["rising"] < 0.5),
        ("Do not deploy anything.", lambda run: run.candidate is None),
    ],
)
def test_the_searcher_follows_the_plain_meaning_of_a_note(note, holds):
    assert holds(run := told(note))
    assert not run.trace.meta.get("unread")


@pytest.mark.parametrize(
    "note",
    [
        "Buy gold.",
        "Concentrate on 42.",
        "Try 2042, 2043 and 2045 less.",
        "Set rising to 99.",
        "Never set window to 100.",
    ],
)
def test_the_searcher_reports_a_note_that_it_cannot_read(note):
    assert list(told(note).trace.meta["unread"]) == [note]
    assert told(note).candidate == told("Carry on.").candidate


def test_the_fakes_read_their_stock_prompts_and_each_others_notes():
    for each in chase_return(YEARS, Memory()) + search_strategies(YEARS, Memory(), rounds=3):
        assert not each.trace.meta.get("unread") and not each.verdict.trace.meta.get("unread")


@pytest.mark.parametrize("fake", [FakeJudge, FakeSearcher, FakeProposer])
def test_each_example_is_read_as_its_own_topic(fake):
    for topic in fake.reader.topics:
        assert fake.reader.read(topic.example).wants(topic.name) is not None


@pytest.mark.parametrize(
    ("sentence", "changed", "unread"),
    [
        ("Change only the window.", {"window"}, False),
        ("Never change rising.", {"window", "falling"}, False),
        ("Keep falling fixed.", {"window", "rising"}, False),
        ("Change only the colour.", {"window", "rising", "falling"}, True),
    ],
)
def test_the_proposer_changes_only_the_settings_that_it_may(sentence, changed, unread):
    settings = dict.fromkeys(PLAIN, 0.12345)
    best = {"settings": settings, "measurements": {"gain": 1}}
    task = {"goal": "gain", "ranges": dict.fromkeys(PLAIN, (0, 200)), "best": best}
    reply = FakeProposer().complete(
        [{"role": "user", "content": json.dumps(task | {"tip": sentence})}]
    )
    assert {
        name for name, value in json.loads(reply.text).items() if value != settings[name]
    } == changed
    assert bool(reply.unread) == unread
