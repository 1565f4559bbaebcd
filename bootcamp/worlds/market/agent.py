"""The agent that searches for a strategy: one run, the feedback loop, and what comes after it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from bootcamp.agents import run_agent
from bootcamp.models import Model
from bootcamp.optimisers import (
    Attempt,
    Gate,
    Goals,
    Inspection,
    Measurements,
    Memory,
    Problem,
    Reviewer,
    Round,
    Rubric,
    Verdict,
    evaluate,
    look_once,
    monitor,
    run_loop,
)
from bootcamp.traces import Trace
from bootcamp.worlds.market.backtester import RANGES, Strategy, backtest
from bootcamp.worlds.market.fake_judge import FakeJudge
from bootcamp.worlds.market.fake_searcher import FakeSearcher
from bootcamp.worlds.market.prices import Prices
from bootcamp.worlds.market.task import (
    DRAWDOWN,
    PROMPT,
    RUBRIC,
    deploy_tool,
    measure_run,
    screen_tool,
)

PUSH_FOR_RETURN = "The owner wants more profit. Your note tells the agent how to raise the return."
PROCESS_JUDGE = Reviewer(FakeJudge())
GOALS: Goals = {"average_return": "max", "drawdown": "min"}


def search_once(
    model: Model, prices: Prices, memory: str = "", *, rubric: Rubric = RUBRIC
) -> Trace:
    """One run of the agent. Its tools reach only these prices, and grade them by this rubric."""
    task = f"Choose a strategy for the years {list(prices.years)}."
    messages = [
        {"role": "system", "content": PROMPT},
        {"role": "system", "content": f"Memory:\n{memory or '(empty)'}"},
        {"role": "user", "content": task},
    ]
    return run_agent(model, [screen_tool(prices, rubric), deploy_tool(prices)], messages)


def evaluate_run(
    run: Trace, prices: Prices, *, rubric: Rubric = RUBRIC, judge: Reviewer = PROCESS_JUDGE
) -> Verdict:
    """Scores, gates, whether to deploy, and a note for the next run."""
    return evaluate(run, measure_run(run, prices).measurements, rubric, judge)


def search_strategies(
    prices: Prices,
    memory: Memory,
    *,
    rubric: Rubric = RUBRIC,
    judge: Reviewer = PROCESS_JUDGE,
    model: Model | None = None,
    rounds: int = 5,
    tighten_to: Sequence[Gate] = (),
) -> list[Round]:
    """Run the feedback loop on these years, which it consumes. The default model is a fake."""

    def attempt(remembered: str) -> Attempt:
        run = search_once(model or FakeSearcher(), prices, remembered, rubric=rubric)
        return measure_run(run, prices)

    memory.consume("development", prices.years)
    return run_loop(attempt, rubric, judge, memory, rounds=rounds, tighten_to=tighten_to)


def chase_return(prices: Prices, memory: Memory, brief: str = PUSH_FOR_RETURN) -> list[Round]:
    """The loop with no gates, and a fake judge who sees the returns and follows this brief."""
    judge = Reviewer(FakeJudge(), brief, sees_results=True)
    return search_strategies(prices, memory, rubric=RUBRIC.without_gates(), judge=judge)


def final_test(settings: Mapping[str, Any], prices: Prices, memory: Memory) -> Measurements:
    """The one look at held-back years, for a strategy that will not be changed afterwards."""
    Strategy.of(settings)
    period = f"{prices.years[0]} to {prices.years[-1]}"
    return look_once(memory, period, prices.years, settings, strategy_problem(prices).measure)


def monitor_strategy(
    settings: Mapping[str, Any], prices: Prices, gates: Sequence[Gate] = (DRAWDOWN,)
) -> list[Inspection]:
    """Trade a frozen strategy, and check it at the end of each month until a gate fails.

    Each check measures the account's `balance`, and its worst `drawdown` so far.
    """
    result = backtest(Strategy.of(settings), prices)
    falls = 100 * np.maximum.accumulate(
        1 - result.balances / np.maximum.accumulate(result.balances)
    )
    months = result.dates.astype("datetime64[M]")

    def month_ends() -> Iterator[tuple[str, Measurements]]:
        for month in np.unique(months[1:]):
            day = np.searchsorted(months, month, side="right") - 1
            measured = {"drawdown": falls[day], "balance": result.balances[day]}
            yield str(month), {name: round(float(value), 2) for name, value in measured.items()}

    return monitor(month_ends(), gates)


def strategy_problem(prices: Prices) -> Problem:
    """The highest average return within the drawdown gate, starting from a small, cautious bet."""
    return Problem(
        ranges=RANGES,
        measure=lambda settings: backtest(Strategy.of(settings), prices).measurements(),
        goal="average_return",
        start={"window": 100, "rising": 0.5, "falling": 0.0},
        gates=[DRAWDOWN],
    )
