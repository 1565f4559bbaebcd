"""One real `bootcamp mcp` process, driven over stdio by the SDK's own client."""

import sys
from dataclasses import replace
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from bootcamp.adversarial import RunStore, run_cases
from bootcamp.traces import Trace
from bootcamp.traces.formats import write_traces
from bootcamp.worlds import market
from bootcamp.worlds.support import SCORER, SupportAgent, ordinary_cases

PRICES = market.simulate_market(0).development
SEARCH = market.search_once(market.FakeSearcher(), PRICES)
STEADY, BOLD = ({"window": 50, "rising": rising, "falling": 0} for rising in (1, 2))
ASKED = {"kind": "request", "detail": "I am annika@example.com"}


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    folder, case = tmp_path_factory.mktemp("served"), ordinary_cases()[0]
    unmet = replace(case, expected="Close it.", reference=({"tool": "close_account"},))
    with RunStore(folder / "runs.sqlite") as store:
        store.add(run_cases(SupportAgent(), [case, unmet], SCORER), config="plain")
    traces = [
        SEARCH,
        market.search_once(market.FakeSearcher(), market.simulate_market(1).development),
        Trace("plain", (ASKED, ASKED)),
        Trace("gappy", (ASKED | {"id": "b", "parent": "a"},), {"reward": 1}),
        Trace("rewarded", (ASKED,), {"reward": 1}),
        Trace("unrewarded", (ASKED,), {"reward": 0}),
    ]
    write_traces(traces, folder / "traces.jsonl", redactor=None)
    arguments = ["-m", "bootcamp", "mcp", "runs.sqlite", "traces.jsonl"]
    server = StdioServerParameters(command=sys.executable, args=arguments, cwd=folder)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as c:

        def ask(tool, **arguments):
            result = portal.call(partial(c.call_tool, tool, arguments))
            return result.content[0].text if result.is_error else result.structured_content

        yield ask


def test_runs_are_listed_in_pages_and_filtered(call):
    assert [row["run"] for row in call("list_runs", passed=False)["runs"]] == ["runs.sqlite#2"]
    page = call("list_runs", source="traces.jsonl", offset=2, limit=2)
    assert [row["trace_id"] for row in page["runs"]] == ["plain", "gappy"]
    assert (
        call("list_runs", source="traces.jsonl", offset=page["next_offset"])["next_offset"] is None
    )


def test_a_trace_is_served_redacted(call):
    page = call("get_trace", run="traces.jsonl#3", limit=1)
    assert page["events"][0]["detail"].startswith("I am [EMAIL_")
    assert (len(page["events"]), page["total_events"], page["next_offset"]) == (1, 2, 1)
    stored = call("get_trace", run="runs.sqlite#1")["events"]
    assert stored[0]["detail"] == ordinary_cases()[0].turns[0]


@pytest.mark.parametrize(
    ("run", "verdict", "gates", "note"),
    [
        ("runs.sqlite#1", "pass", [True, True, True], "It passes"),
        ("runs.sqlite#2", "fail", [True, True, False], "Mend correctness first"),
        ("traces.jsonl#3", "unjudged", [True, True, None], "cannot show"),
        ("traces.jsonl#4", "fail", [False, True, True], "recording"),
        ("traces.jsonl#5", "pass", [True, True, True], "regression"),
        ("traces.jsonl#6", "fail", [True, True, False], "reward"),
    ],
)
def test_a_run_is_evaluated_on_the_evidence_that_it_has(call, run, verdict, gates, note):
    found = call("evaluate_run", run=run)
    assert (found["verdict"], [gate["holds"] for gate in found["gates"]]) == (verdict, gates)
    assert note in found["next_step"]


def test_the_market_gives_the_librarys_figures(call):
    verdict, found = market.evaluate_run(SEARCH, PRICES), call("evaluate_run", run="traces.jsonl#1")
    assert (found["scores"]["grade"], found["next_step"]) == (verdict.grade, verdict.next_step)
    screened = call("screen_strategies", strategies=[STEADY, BOLD])["strategies"]
    assert screened == market.screen(map(market.Strategy.of, [STEADY, BOLD]), PRICES)
    yearly = market.backtest(market.Strategy.of(BOLD), PRICES).yearly
    tested = call("backtest_strategy", strategy=BOLD, years=[2042])
    assert tested["yearly_return"] == {"2042": yearly[2042]}


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("get_trace", {"run": "../runs.sqlite#1"}, "There is no source"),
        ("get_trace", {"run": "runs.sqlite#9"}, "no run with id 9"),
        ("get_trace", {"run": "traces.jsonl#9"}, "fewer than 9"),
        ("evaluate_run", {"run": "traces.jsonl#2"}, "other prices"),
        ("backtest_strategy", {"strategy": BOLD, "years": [2047]}, "Choose from the years"),
        ("backtest_strategy", {"strategy": BOLD | {"rising": 99}}, "rising"),
        ("list_runs", {"limit": 10_000}, "200"),
    ],
)
def test_a_bad_call_is_told_why(call, tool, arguments, message):
    assert message in call(tool, **arguments)
