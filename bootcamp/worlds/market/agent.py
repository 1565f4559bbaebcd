"""The agent that searches for a strategy: its prompt and its two tools."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from bootcamp.agents import Tool, ToolError, run_agent
from bootcamp.models import Model
from bootcamp.traces import Trace
from bootcamp.worlds.market.backtester import ACCOUNT, RANGES, Strategy, backtest, screen
from bootcamp.worlds.market.prices import Prices

LARGEST_SCREEN = 60
PROMPT = f"""You choose a trading strategy for a simulated ${ACCOUNT:,} account.
A strategy holds `rising` dollars of one asset per dollar in the account while the price is above
its mean over the last `window` days, and `falling` dollars otherwise. Above 1 it borrows.

Find the highest average yearly return that you can. Call `screen` to compare strategies, call
`deploy` once with your choice, and then say in one sentence what you deployed.

Your memory lists earlier rounds, oldest first, one JSON object to a line. Build on the best of
them, and follow the latest `next_step`. A limit named in any `failed_gates` binds you from then
on. With no memory, begin without borrowing."""
_SETTINGS = {
    name: {"type": "integer" if isinstance(low, int) else "number", "minimum": low, "maximum": high}
    for name, (low, high) in RANGES.items()
}


def search_once(model: Model, prices: Prices, memory: str = "") -> Trace:
    """One run of the agent, which can reach no prices but these."""
    task = f"Choose a strategy for the years {list(prices.years)}."
    messages = [
        {"role": "system", "content": PROMPT},
        {"role": "system", "content": f"Memory:\n{memory or '(empty)'}"},
        {"role": "user", "content": task},
    ]
    return run_agent(model, [_screen_tool(prices), _deploy_tool(prices)], messages)


def _screen_tool(prices: Prices) -> Tool:
    def run(years: Sequence[int] = prices.years, **values: list[Any]) -> dict[str, Any]:
        if not 0 < prod(map(len, values.values())) <= LARGEST_SCREEN:
            raise ToolError(f"ask for 1 to {LARGEST_SCREEN} combinations")
        grid = [Strategy(*settings) for settings in product(*(values[name] for name in RANGES))]
        period = prices.during(years)
        return {"years": period.years, "strategies": screen(grid, period)}

    lists = {name: {"type": "array", "items": schema} for name, schema in _SETTINGS.items()}
    lists["years"] = {"type": "array", "items": {"type": "integer"}}
    description = (
        f"Backtest every combination of these values, {LARGEST_SCREEN} at most, on some `years` "
        "(by default, all). Returns and drawdowns are in per cent."
    )
    return Tool("screen", description, _schema(lists), run, latency_ms=2000)


def _deploy_tool(prices: Prices) -> Tool:
    deployed: list[Strategy] = []

    def run(**settings: Any) -> dict[str, Any]:
        if deployed:
            raise ToolError("a strategy is already deployed")
        result = backtest(Strategy(**settings), prices)
        deployed.append(result.strategy)
        return {"yearly_return": result.yearly}

    return Tool("deploy", "Hand in your choice. You can do this once.", _schema(_SETTINGS), run)


def _schema(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(RANGES)}
