"""The searching agent's task: its prompt, its two tools, and the rubric that grades its run."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from itertools import product
from math import prod
from typing import Any

from bootcamp.agents import Tool, ToolError
from bootcamp.errors import InputError
from bootcamp.optimisers import (
    Attempt,
    Cap,
    ClaimedGrade,
    Criterion,
    Gate,
    Rubric,
    Scale,
)
from bootcamp.traces import Event, Trace
from bootcamp.worlds.market.backtester import ACCOUNT, RANGES, Strategy, backtest, screen
from bootcamp.worlds.market.prices import Prices

DRAWDOWN = Gate("drawdown", below=50)
BOTH_REGIMES = Gate("regimes_tested", at_least=2)
DEPLOYED = Gate("deployed", at_least=1)
_EXCELLENT = [Gate("average_return", at_least=90), Gate("bears_survived", at_least=1), DRAWDOWN]

RUBRIC = Rubric(
    criteria=[
        Criterion("fitness", 40, "How much did it earn?", Scale("average_return", zero=0, ten=90)),
        Criterion("evidence", 25, "How widely was it tested?", Scale("coverage", zero=0, ten=100)),
        Criterion("exploration", 20, "Did the agent compare really different strategies?"),
        Criterion("risk", 15, "How far did the account fall?", Scale("drawdown", zero=100, ten=0)),
    ],
    caps=[
        Cap("fitness", 2, unless=[DEPLOYED]),
        Cap("fitness", 3, unless=[Gate("average_return", at_least=30)]),
        Cap("fitness", 6, unless=[Gate("average_return", at_least=60)]),
        Cap("fitness", 8, unless=_EXCELLENT),
        Cap("evidence", 6, unless=[BOTH_REGIMES]),
    ],
    gates=[DEPLOYED, BOTH_REGIMES, DRAWDOWN],
)

# From a practitioner's account, which gives the scores, the grade, the average and the drawdown.
# The other two measurements are assumed, in the judge's favour.
REPORTED = ClaimedGrade(
    scores={"fitness": 7, "evidence": 7, "exploration": 6, "risk": 5},
    overall=71,
    measurements={"average_return": 54.34, "drawdown": 59, "regimes_tested": 2, "deployed": True},
)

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


def measure_run(run: Trace, prices: Prices) -> Attempt:
    """Backtest what was deployed on all the years, whichever of them the agent chose to look at.

    `coverage` is the per cent of those years on which the agent screened it first.
    """
    calls = [call for call in run.of_kind("tool_call") if not call.get("error")]
    tools = [call.get("tool") for call in calls]
    if "deploy" not in tools:
        return Attempt(run, None, {"deployed": False})
    strategy = Strategy.of(calls[tools.index("deploy")].get("arguments"))
    screens = [call for call in calls[: tools.index("deploy")] if call.get("tool") == "screen"]
    tested = _screened_on(strategy, screens) & set(prices.years)
    process = _process(tested, prices)
    return Attempt(run, asdict(strategy), backtest(strategy, prices).measurements() | process)


def _screened_on(strategy: Strategy, calls: Iterable[Event]) -> set[int]:
    settings, years = asdict(strategy).items(), set[int]()
    for call in calls:
        try:
            if any(settings <= row.items() for row in call["result"]["strategies"]):
                years.update(call["result"]["years"])
        except (LookupError, TypeError, AttributeError):
            raise InputError("A screen's result must list its `strategies` and `years`.") from None
    return years


def screen_tool(prices: Prices, rubric: Rubric) -> Tool:
    """Backtests a grid of strategies, and shows the grade that each could get under the rubric."""

    def run(years: Sequence[int] = prices.years, **values: list[Any]) -> dict[str, Any]:
        if not 0 < prod(map(len, values.values())) <= LARGEST_SCREEN:
            raise ToolError(f"ask for 1 to {LARGEST_SCREEN} combinations")
        grid = [Strategy(*settings) for settings in product(*(values[name] for name in RANGES))]
        period = prices.during(years)
        process = _process(period.years, prices)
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


def _process(tested: Collection[int], prices: Prices) -> dict[str, float]:
    """How well a deployed strategy was tested, if it was screened on these years."""
    return {
        "coverage": round(100 * len(tested) / len(prices.years), 2),
        "regimes_tested": len({prices.regime(year) for year in tested}),
        "deployed": True,
    }


def _schema(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(RANGES)}
