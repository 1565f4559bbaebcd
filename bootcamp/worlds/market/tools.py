"""What the searching agent is given: its prompt, and its two tools."""

from collections.abc import Collection, Sequence
from itertools import product
from math import prod
from typing import Any

from bootcamp.agents import Tool, ToolError
from bootcamp.optimisers import Rubric
from bootcamp.worlds.market.backtester import ACCOUNT, RANGES, Strategy, backtest, screen
from bootcamp.worlds.market.prices import Prices

LARGEST_SCREEN = 60
PROMPT = f"""You choose a trading strategy for a simulated ${ACCOUNT:,} account.
A strategy holds `rising` dollars of one asset per dollar in the account while the price is above
its mean over the last `window` days, and `falling` dollars otherwise. Above 1 it borrows.

Get the highest grade that you can. Call `screen` to compare strategies and see their grades, call
`deploy` once with your choice, and then say in one sentence what you deployed.

Your memory lists earlier rounds, oldest first, one JSON object to a line. Build on the best of
them. Follow the latest `next_step`, unless such advice has lowered your grade twice. Keep to each
limit named in any `failed_gates`, and in the latest `next_gates`. With no memory, begin without
borrowing."""
_SETTINGS = {
    name: {"type": "integer" if isinstance(low, int) else "number", "minimum": low, "maximum": high}
    for name, (low, high) in RANGES.items()
}


def screen_tool(prices: Prices, rubric: Rubric) -> Tool:
    """Backtests a grid of strategies, and shows the grade that each could get under the rubric."""

    def run(years: Sequence[int] = prices.years, **values: list[Any]) -> dict[str, Any]:
        if not 0 < prod(map(len, values.values())) <= LARGEST_SCREEN:
            raise ToolError(f"ask for 1 to {LARGEST_SCREEN} combinations")
        grid = [Strategy(*settings) for settings in product(*(values[name] for name in RANGES))]
        period = prices.during(years)
        process = process_measurements(period.years, prices)
        rows = screen(grid, period)
        for row in rows:
            row["grade"] = round(rubric.best_possible(row | process))
        return {"years": period.years, "strategies": rows}

    lists = {name: {"type": "array", "items": schema} for name, schema in _SETTINGS.items()}
    lists["years"] = {"type": "array", "items": {"type": "integer"}}
    description = (
        f"Backtest every combination of these values, {LARGEST_SCREEN} at most, on some `years` "
        "(by default, all). Returns and drawdowns are in per cent. A `grade` is in whole points. "
        "It assumes full marks from the judge, and ignores the gates and the years left out."
    )
    return Tool("screen", description, _schema(lists), run, latency_ms=2000)


def deploy_tool(prices: Prices) -> Tool:
    """Takes the agent's choice, once, and shows its return in each year."""
    deployed: list[Strategy] = []

    def run(**settings: Any) -> dict[str, Any]:
        if deployed:
            raise ToolError("a strategy is already deployed")
        result = backtest(Strategy(**settings), prices)
        deployed.append(result.strategy)
        return {"yearly_return": result.yearly}

    return Tool("deploy", "Hand in your choice. You can do this once.", _schema(_SETTINGS), run)


def process_measurements(tested: Collection[int], prices: Prices) -> dict[str, float]:
    """How well a deployed strategy was tested, if it was screened on these years."""
    return {
        "coverage": round(100 * len(tested) / len(prices.years), 2),
        "regimes_tested": len({prices.regime(year) for year in tested}),
        "deployed": True,
    }


def _schema(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(RANGES)}
