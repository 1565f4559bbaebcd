"""The trading rubric, and a run's measurements, which code takes from its trace."""

from collections.abc import Iterable
from dataclasses import asdict

from bootcamp.errors import InputError
from bootcamp.optimisers import (
    Attempt,
    Cap,
    ClaimedGrade,
    Criterion,
    Gate,
    Reviewer,
    Rubric,
    Scale,
    Verdict,
    evaluate,
)
from bootcamp.traces import Event, Trace
from bootcamp.worlds.market.backtester import Strategy, backtest
from bootcamp.worlds.market.fake_judge import FakeJudge
from bootcamp.worlds.market.prices import Prices
from bootcamp.worlds.market.tools import process_measurements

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
PROCESS_JUDGE = Reviewer(FakeJudge())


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
    process = process_measurements(tested, prices)
    return Attempt(run, asdict(strategy), backtest(strategy, prices).measurements() | process)


def evaluate_run(
    run: Trace, prices: Prices, *, rubric: Rubric = RUBRIC, judge: Reviewer = PROCESS_JUDGE
) -> Verdict:
    """Scores, gates, whether to deploy, and a note for the next run."""
    return evaluate(run, measure_run(run, prices).measurements, rubric, judge)


def _screened_on(strategy: Strategy, calls: Iterable[Event]) -> set[int]:
    settings, years = asdict(strategy).items(), set[int]()
    for call in calls:
        try:
            if any(settings <= row.items() for row in call["result"]["strategies"]):
                years.update(call["result"]["years"])
        except (LookupError, TypeError, AttributeError):
            raise InputError("A screen's result must list its `strategies` and `years`.") from None
    return years
