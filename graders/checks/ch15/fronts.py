"""ch15-e4: the strategies that no other beats on both return and drawdown."""

from typing import Any

from bootcamp.optimisers import pareto_front
from graders.rules import Answer, Contract, Draw, Exercise, same_items

Point = tuple[float, float]
"""An average return and a drawdown."""

_NAMES = (*"ABCab", "AB", "A ", "always hold", *(f"trial {number}" for number in range(32)))
_RETURNS: tuple[tuple[float, ...], ...] = (
    (-2, -1, 0, 1, 2),
    (-100, -50, -9, -1.5, -1),
    (5, 9, 10, 100, 1500),
    (20, 20 + 1e-10, 20.004, 20.4, 21),
    tuple(range(-20, 100, 10)),
)
_DRAWDOWNS = (
    (0, 1, 2, 3, 4),
    (0, 9, 10, 50, 100),
    (15, 15 + 1e-10, 15.004, 15.4, 16),
    (0.1, 0.5, 2, 99.5, 100),
    tuple(range(0, 96, 8)),
)


class Fronts(Draw):
    def front(self, size: int, lowest: int = 10) -> list[Point]:
        """Points that each buy more return with more drawdown."""
        returns = sorted(self.sample(range(lowest, lowest + 80, 5), size))
        return list(zip(returns, sorted(self.sample(range(10, 80, 5), size)), strict=True))

    def case(self, front: list[Point], beaten: list[Point]) -> tuple[list[Any], list[str]]:
        points = [*front, *beaten]
        names = self.sample("ABCDEFGHJKLMNPQRSTUVWXYZ", len(points))
        strategies = [
            {"name": name, "average_return": gain, "drawdown": fall}
            for name, (gain, fall) in zip(names, points, strict=True)
        ]
        return strategies, names[: len(front)]

    def cases(self, front: list[Point], beaten: list[Point]) -> list[tuple[list[Any], list[str]]]:
        """In three orders, so that an answer that leans on the order cannot be lucky."""
        strategies, names = self.case(front, beaten)
        return [(each, names) for each in (strategies, strategies[::-1], self.shuffled(strategies))]

    def any_strategies(self, size: int) -> list[dict[str, Any]]:
        """Strategies on or near one rising line, so that a single rival often decides."""
        returns, drawdowns = self.choice(_RETURNS), self.choice(_DRAWDOWNS)
        spread, strategies = self.choice([0.1, 0.2, 0.6]), []
        if self.chance(0.15):
            # On one scale, two different strategies may have the same sum or the same numbers.
            returns = drawdowns
        others = self.choice([[], [], ["trades"], ["note"]])
        keys = self.shuffled(["name", "average_return", "drawdown", *others])
        for name in self.sample(_NAMES[: max(size, 12)], size):
            place = self.random()
            gain = returns[int(place * len(returns))]
            fall = drawdowns[int(self.gauss(place, spread) % 1 * len(drawdowns))]
            values = {"name": name, "average_return": gain, "drawdown": fall, "trades": len(name)}
            strategies.append({key: values.get(key) for key in keys})
        return strategies


def _best_trade_offs(strategies: list[dict[str, Any]]) -> list[str]:
    front = pareto_front(strategies, {"average_return": "max", "drawdown": "min"})
    return [strategies[position]["name"] for position in front]


fronts = Exercise(
    id="ch15-e4",
    title="Find the Pareto front",
    variable="best_trade_offs",
    parameters=["strategies"],
    forbids=[pareto_front],
    draw=Fronts,
    hints=[
        "Write a helper first: does strategy `a` beat strategy `b`?",
        "To beat is to be no worse on both goals and better on one. Lower drawdown is better.",
        "Keep a strategy when `not any(...)` of the others beats it.",
    ],
)


@fronts.rule()
def unbeaten(answer: Answer, draw: Fronts) -> None:
    """When each strategy pays for more return with more drawdown, all of them stay."""
    sizes = [(0, 10), (1, 10), (2, 10), (6, 10), (3, -90)]
    cases = [case for size, low in sizes for case in draw.cases(draw.front(size, low), [])]
    for front in (
        [(0, 0)],
        [(-5, 100)],
        [(-1, 0), (0, 0.25), (0.25, 0.5)],
        [(7, 9), (7.001, 9.001)],
        [(1_000_000, 5), (1_000_000.01, 6)],
    ):
        cases += draw.cases(list(front), [])
    why = "Each of these is the right choice for someone. Even a loss can be the smallest loss."
    answer.expect(
        cases, why=why, hint="Return their names. Is any worse on both goals?", equal=same_items
    )


@fronts.rule(needs=unbeaten)
def beaten(answer: Answer, draw: Fronts) -> None:
    """A strategy with less return and more drawdown than another is left out."""
    cases = []
    for front in (draw.front(1), draw.front(2), draw.front(5)):
        worse = [(gain - draw.randint(1, 4), fall + draw.randint(1, 4)) for gain, fall in front]
        cases += draw.cases(front, worse)
    cases += draw.cases([(0, 0)], [(-0.25, 0.25), (-1, 1), (-2, 100)])
    cases += draw.cases([(-2, 5), (30, 40)], [(-9, 6), (20, 50), (25, 60)])
    cases += draw.cases([(50, 10)], [(10, 20), (20, 30), (30, 40)])
    cases += draw.cases([(9, 5)], [(5, 9)])
    # The first beats a crowd, and only the last beats the one before it.
    points = [(200, 40), *((gain, 50) for gain in range(50, 152)), (10, 35), (20, 30)]
    crowd: list[Any] = [
        {"name": f"trial {number}", "average_return": gain, "drawdown": fall}
        for number, (gain, fall) in enumerate(points)
    ]
    cases.append((crowd, [crowd[0]["name"], crowd[-1]["name"]]))
    why = "Nobody would take less return for more risk."
    answer.expect(cases, why=why, hint="Is each compared with every other?", equal=same_items)


@fronts.rule(needs=unbeaten)
def level(answer: Answer, draw: Fronts) -> None:
    """A strategy that equals another on one goal, and is worse on the other, is left out."""
    [(gain, fall)] = front = draw.front(1)
    cases = draw.cases(front, [(gain, fall + 3)]) + draw.cases(front, [(gain - 3, fall)])
    cases += draw.cases([(0, 0)], [(0, 0.25)]) + draw.cases([(0, 0)], [(-0.25, 0)])
    cases += draw.cases([(5, 5), (9, 20)], [(5, 8), (7, 20), (9, 30)])
    why = "The other one is better at no cost."
    answer.expect(cases, why=why, hint="Must it be strictly worse on both?", equal=same_items)


@fronts.rule(needs=unbeaten)
def twins(answer: Answer, draw: Fronts) -> None:
    """Strategies that are equal on both goals do not beat each other."""
    cases = draw.cases(draw.front(1) * 2, []) + draw.cases(draw.front(3) * 2, [])
    cases += (
        draw.cases([(0, 0)] * 3, [])
        + draw.cases([(-0.5, 0.5)] * 2, [])
        + draw.cases([(9, 5)], [(4, 8)] * 2)
    )
    cases += draw.cases([(9, 5)] * 2, [(4, 8), (9, 6)]) + draw.cases([(9, 5)] * 3, [(4, 8)])
    why = "Neither twin is better, so there is no reason to drop either."
    answer.expect(
        cases, why=why, hint="By your test, does a copy beat its original?", equal=same_items
    )


fronts.set_contract(
    Contract(Fronts.any_strategies, reference=_best_trade_offs, equal=same_items, count=100)
)
