"""A backtester, and an agent that searches it. A teaching example, not investment advice."""

from bootcamp.worlds.market.agent import (
    GOALS,
    PUSH_FOR_RETURN,
    chase_return,
    evaluate_run,
    final_test,
    monitor_strategy,
    search_once,
    search_strategies,
    strategy_problem,
)
from bootcamp.worlds.market.backtester import ACCOUNT, Backtest, Costs, Strategy, backtest, screen
from bootcamp.worlds.market.fake_judge import FakeJudge
from bootcamp.worlds.market.fake_searcher import FakeSearcher
from bootcamp.worlds.market.prices import Market, Prices, read_prices, simulate_market
from bootcamp.worlds.market.task import REPORTED, RUBRIC, measure_run

__all__ = [
    "ACCOUNT",
    "GOALS",
    "PUSH_FOR_RETURN",
    "REPORTED",
    "RUBRIC",
    "Backtest",
    "Costs",
    "FakeJudge",
    "FakeSearcher",
    "Market",
    "Prices",
    "Strategy",
    "backtest",
    "chase_return",
    "evaluate_run",
    "final_test",
    "measure_run",
    "monitor_strategy",
    "read_prices",
    "screen",
    "search_once",
    "search_strategies",
    "simulate_market",
    "strategy_problem",
]
