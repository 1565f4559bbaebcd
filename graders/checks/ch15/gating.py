"""ch15-e2: which gates a run fails."""

import math
from typing import Any

from bootcamp.optimisers import Gate, gate_failures
from graders.rules import Answer, Contract, Draw, Exercise, same_items

CEILINGS = ["drawdown", "cost", "latency", "errors"]
FLOORS = ["regimes_tested", "coverage", "trades", "average_return"]
ABSENT: Any = object()

_METRICS = (
    *CEILINGS,
    *FLOORS,
    "COST",
    "cost_per_run",
    "error rate",
    "deployed",
    "grade_gap",
    "below",
    "at_least_once",
    "upgrades",
    "error",
    "metric",
)
_LIMITS = (0, 0.0, 1, 1, -1, 0.5, 2, 9, 50, -2.5, 0.004, 10**12, -(10**12))
_UNGATED: tuple[dict[str, Any], ...] = (
    {},
    {"grade": 100, "deploy": True},
    {"grade": 0, "deploy": False},
    {"grade": None},
    {"deploy": True, "window": math.nan},
    {"grade": 71, "window": -1},
)

Row = tuple[dict[str, Any], Any, bool]
"""A gate, the value measured for it, and whether that fails."""


class Gates(Draw):
    def rows(self, *margins: float) -> list[Row]:
        """A gate of each kind in turn, whose value is over its limit by each of these margins."""
        ceilings, floors = self.shuffled(CEILINGS), self.shuffled(FLOORS)
        rows: list[Row] = []
        for position, margin in enumerate(margins):
            limit = self.randint(20, 80)
            if position % 2:
                rows.append(
                    ({"metric": floors.pop(), "at_least": limit}, limit + margin, margin < 0)
                )
            else:
                rows.append(
                    ({"metric": ceilings.pop(), "below": limit}, limit + margin, margin >= 0)
                )
        return rows

    def any_gates(self, size: int) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """Gates that share a few limits, and values that are at, near or far from them."""
        metrics, limits = self.shuffled(_METRICS), self.few(_LIMITS, 3)
        run, gates = dict(self.choice(_UNGATED)), []
        for position, metric in enumerate(metrics[: size + 1]):
            limit = self.choice(limits)
            hair = max(1, abs(limit)) * self.choice([1e-12, 0.001, 0.25])
            near = [limit, limit, limit - hair, limit + hair, -limit, 0, 10, -1e15, 1e15]
            if (value := self.choice([*near, True, False, None, math.nan, ABSENT])) is not ABSENT:
                run[metric] = value
            elif self.chance(0.5):
                run.setdefault(metric.swapcase(), limit)
            if position < size:
                gate = [("metric", metric), (self.choice(["below", "at_least"]), limit)]
                gates.append(dict(gate if self.chance(0.7) else gate[::-1]))
        return {} if self.chance(0.04) else dict(self.shuffled([*run.items()])), gates


def _failed_gates(run: dict[str, Any], gates: list[dict[str, Any]]) -> list[str]:
    measured = {metric: value for metric, value in run.items() if value is not None}
    return [gate["metric"] for gate in gates if not Gate(**gate).holds(measured)]


gating = Exercise(
    id="ch15-e2",
    title="Write the gates",
    variable="failed_gates",
    parameters=["run", "gates"],
    forbids=[Gate, gate_failures],
    draw=Gates,
    hints=[
        "Loop over the gates, not over the run. `run.get(metric)` gives None for an absent one.",
        "Ask whether a gate passes, and report it otherwise. Every comparison with NaN is False.",
        '`"below" in gate` tells the two kinds apart, even when the limit is 0.',
    ],
)


def _expect(answer: Answer, cases: list[list[Row]], why: str, hint: str, **extra: Any) -> None:
    def case(rows: list[Row]) -> tuple[Any, list[str]]:
        run = {gate["metric"]: value for gate, value, _ in rows if value is not ABSENT}
        failed = [gate["metric"] for gate, _, fails in rows if fails]
        return (run | extra, [gate for gate, _, _ in rows]), failed

    answer.expect(map(case, cases), why=why, hint=hint, equal=same_items)


@gating.rule()
def limits(answer: Answer, draw: Gates) -> None:
    """A gate's metric is listed when its value is on the wrong side of the limit."""
    gap = draw.randint(2, 15)
    cases = [draw.rows(gap), draw.rows(-gap), draw.rows(-gap, -gap), draw.rows(-gap, gap), []]
    # A metric's name says nothing about its kind of limit, and a limit may be negative.
    cases += [[({"metric": "drawdown", "at_least": -5}, value, value < -5)] for value in (-9, -2)]
    cases += [
        [({"metric": "coverage", "below": 0.5}, value, value > 0.5)] for value in (0.25, 0.75)
    ]
    cases += [
        [({"metric": "coverage", "at_least": 0.5}, value, value < 0.5)] for value in (0.25, 0.75)
    ]
    cases += [draw.rows(-200), draw.rows(-5, 10**6)]
    why = "The list is empty only when the run may go ahead."
    _expect(answer, cases, why, "Do you read the metric and the limit from each gate?")


@gating.rule(needs=limits)
def boundary(answer: Answer, draw: Gates) -> None:
    """A value equal to the limit fails `below` and passes `at_least`."""
    cases = [draw.rows(0), draw.rows(-5, 0), draw.rows(-0.0001, -0.0001)]
    cases += [[({"metric": "deployed", "at_least": 1}, done, not done)] for done in (True, False)]
    cases += [[({"metric": "crashed", "below": 1}, crashed, crashed)] for crashed in (True, False)]
    why = "An optimiser presses right up against a limit, so the edge is where it ends up."
    _expect(answer, cases, why, "Is 50 below 50? Is 2 at least 2?")


@gating.rule(needs=limits)
def every(answer: Answer, draw: Gates) -> None:
    """Every failed gate is listed, once."""
    cases = [draw.rows(3, -3), draw.rows(3, 3, 3, -3), draw.rows(-3, -3, 3, 3, 3, -3)]
    cases += [draw.rows(-3, 3, 3), draw.rows(3, 3, -3), draw.rows(3, -3, 3, -3)[::-1]]
    cases.append([({"metric": f"test {n}", "below": 1}, n % 9, n % 9 > 0) for n in range(120)])
    why = "An agent that hears of one fault at a time spends a round on each."
    _expect(answer, cases, why, "Does your loop go on after the first failure?")


@gating.rule(needs=limits)
def unmeasured(answer: Answer, draw: Gates) -> None:
    """A metric that is absent, None or NaN fails its gate."""
    gaps = (ABSENT, None, math.nan)
    cases: list[list[Row]] = [[(row[0], gap, True)] for gap in gaps for row in draw.rows(0, 0)]
    passing, failing, (gate, _, _), (other, _, _) = draw.rows(-3, -3, 0, 0)
    for gap in gaps:
        lost: Row = (gate, gap, True)
        cases += [[lost, (other, gap, True)], [lost, failing], [failing, lost], [lost, passing]]
        cases += [[passing, lost], [({"metric": "trades", "at_least": 0}, gap, True)]]
    why = "If no measurement meant a pass, the easiest way through would be to skip the test."
    _expect(
        answer,
        cases,
        why,
        "What do your comparisons make of this value? Do you go on to the next gate?",
    )


@gating.rule(needs=limits)
def zero(answer: Answer, draw: Gates) -> None:
    """Zero is a real value, and a real limit."""
    floor, ceiling = {"metric": draw.choice(FLOORS), "at_least": 0}, draw.choice(CEILINGS)
    cases: list[list[Row]] = [[(floor, value, value < 0)] for value in (0, -4, 4)]
    cases += [[({"metric": ceiling, "below": draw.randint(1, 9)}, 0, False)]]
    cases += [[({"metric": ceiling, "below": 0}, value, value >= 0)] for value in (-4, 0, 4)]
    cases += [[(floor | {"at_least": limit}, 0, limit > 0)] for limit in (-1, 1)]
    why = "A zero was measured, or chosen, like any other number. It is not a gap."
    _expect(answer, cases, why, "`if value:` is False for None. For what else?")


@gating.rule(needs=limits)
def judge(answer: Answer, draw: Gates) -> None:
    """The judge's grade and opinion, which a run may also hold, change nothing."""
    why, hint = "Gates are there for when the judge is wrong.", "Read only what a gate names."
    _expect(answer, [draw.rows(9), []], why, hint, grade=draw.randint(96, 100), deploy=True)
    _expect(
        answer, [draw.rows(-9), draw.rows(9)], why, hint, grade=draw.randint(0, 9), deploy=False
    )


gating.set_contract(Contract(Gates.any_gates, reference=_failed_gates, equal=same_items, count=120))
