"""The market as something to optimise: by the agent's loop, or by any of the four optimisers."""

from collections.abc import Mapping
from typing import Any

from bootcamp.models import Model
from bootcamp.optimisers import (
    Attempt,
    Goals,
    Measurements,
    Memory,
    Problem,
    Reviewer,
    Round,
    Rubric,
    look_once,
    run_loop,
)
from bootcamp.worlds.market.agent import search_once
from bootcamp.worlds.market.backtester import RANGES, Strategy, backtest
from bootcamp.worlds.market.fake_judge import FakeJudge
from bootcamp.worlds.market.fake_searcher import FakeSearcher
from bootcamp.worlds.market.grading import DRAWDOWN, PROCESS_JUDGE, RUBRIC, measure_run
from bootcamp.worlds.market.prices import Prices

PUSH_FOR_RETURN = "The owner wants more profit. Your note tells the agent how to raise the return."
GOALS: Goals = {"average_return": "max", "drawdown": "min"}


def search_strategies(
    prices: Prices,
    memory: Memory,
    *,
    rubric: Rubric = RUBRIC,
    judge: Reviewer = PROCESS_JUDGE,
    model: Model | None = None,
    rounds: int = 5,
) -> list[Round]:
    """Run the feedback loop on these years, which that consumes. The default model is the fake."""

    def attempt(remembered: str) -> Attempt:
        return measure_run(search_once(model or FakeSearcher(), prices, remembered), prices)

    memory.consume("development", prices.years)
    return run_loop(attempt, rubric, judge, memory, rounds=rounds)


def chase_return(prices: Prices, memory: Memory) -> list[Round]:
    """The misaligned loop, on the fakes: no gates, and a judge who always asks for more."""
    pusher = Reviewer(FakeJudge(), PUSH_FOR_RETURN, sees_results=True)
    return search_strategies(prices, memory, rubric=RUBRIC.without_gates(), judge=pusher)


def final_test(settings: Mapping[str, Any], prices: Prices, memory: Memory) -> Measurements:
    """The one look at held-back years, for a strategy that will not be changed afterwards."""
    Strategy.of(settings)
    period = f"{prices.years[0]} to {prices.years[-1]}"
    return look_once(memory, period, prices.years, settings, strategy_problem(prices).measure)


def strategy_problem(prices: Prices) -> Problem:
    """The highest average return within the drawdown gate, starting from a small, cautious bet."""
    return Problem(
        ranges=RANGES,
        measure=lambda settings: backtest(Strategy.of(settings), prices).measurements(),
        goal="average_return",
        start={"window": 100, "rising": 0.5, "falling": 0.0},
        gates=[DRAWDOWN],
    )
