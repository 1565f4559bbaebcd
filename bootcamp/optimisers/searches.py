"""Searching for settings on a budget of trials: hill climbing, NSGA-II, and what each costs."""

from __future__ import annotations

import operator
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from bootcamp.agents import Recorder
from bootcamp.errors import InputError, require_extra
from bootcamp.optimisers.gates import Gate, Measurements, require_count, require_number

Candidate: TypeAlias = dict[str, float]
Goals: TypeAlias = Mapping[str, Literal["max", "min"]]

# Hill climbing's steps, as shares of a setting's range.
FIRST_STEP, SMALLEST_STEP = 1 / 8, 1 / 256
REPORTED_PER_RUN = round(676 / 5)  # chapter 15's case: $676 for five runs
_SIGNS = {"max": -1, "min": 1}


@dataclass(frozen=True, slots=True)
class Problem:
    """Find settings within `ranges` that pass the `gates` and make `goal` as high as possible.

    A range between two ints holds whole numbers. `start` is the best that is known so far.
    """

    ranges: Mapping[str, tuple[float, float]]
    measure: Callable[[Candidate], Measurements]
    goal: str
    start: Mapping[str, float]
    gates: Sequence[Gate] = ()

    def __post_init__(self) -> None:
        if not self.ranges or set(self.start) != set(self.ranges):
            raise InputError("Give one or more settings, each with a range and a start.")
        for name, (low, high) in self.ranges.items():
            if require_number(name, low) >= require_number(name, high):
                raise InputError(f"The range of {name} must run from low to high.")
            require_number(f"The start of {name}", self.start[name], low, high)

    def within(self, settings: Mapping[str, Any]) -> Candidate:
        """The nearest candidate that the ranges allow."""
        candidate: Candidate = {}
        for name, (low, high) in self.ranges.items():
            value = min(high, max(low, require_number(name, settings.get(name))))
            whole = isinstance(low, int) and isinstance(high, int)
            candidate[name] = round(value) if whole else float(value)
        return candidate


@dataclass(frozen=True, slots=True)
class Trial:
    """One candidate and its measurements.

    Trials are compared by `rank`: first by whether they passed the gates, then by how near they
    came, and then by the goal.
    """

    candidate: Candidate
    measurements: dict[str, float]
    passed: bool
    rank: tuple[bool, float, float]


class Search:
    """One optimiser's trials. `recorder` holds its model calls, and `notes` what it found out."""

    def __init__(self, name: str, problem: Problem, budget: int) -> None:
        self.name, self.problem = name, problem
        self.budget = require_count("budget", budget, least=1)
        self.trials: list[Trial] = []
        self.wasted = 0
        self.recorder = Recorder(name)
        self.notes: list[dict[str, Any]] = []

    @property
    def left(self) -> int:
        return self.budget - len(self.trials) - self.wasted

    @property
    def best(self) -> Trial | None:
        """The trial with the highest goal among those that passed the gates, or None."""
        return best_of(passed) if (passed := [t for t in self.trials if t.passed]) else None

    def measure(self, settings: Mapping[str, Any]) -> Trial:
        """Measure these settings, which uses one trial of the budget."""
        if self.left <= 0:
            raise InputError(f"The budget of {self.budget} trials is spent.")
        problem, candidate = self.problem, self.problem.within(settings)
        measured = dict(problem.measure(dict(candidate)))
        goal = require_number(f"The measurement {problem.goal!r}", measured.get(problem.goal))
        passed = all(gate.holds(measured) for gate in problem.gates)
        shortfall = sum(gate.shortfall(measured) for gate in problem.gates)
        self.trials.append(Trial(candidate, measured, passed, (passed, -shortfall, goal)))
        return self.trials[-1]

    def __repr__(self) -> str:
        return f"{self.name}: {len(self.trials)} trials, best {self.best}"


def best_of(trials: Sequence[Trial]) -> Trial:
    """The best that passed, or else the one that came closest to passing."""
    return max(trials, key=lambda trial: trial.rank)


def random_search(problem: Problem, budget: int, *, seed: int = 0) -> Search:
    """Try the start, then settings at random. An optimiser must beat this to be worth using."""
    search, rng = Search("random search", problem, budget), random.Random(seed)
    search.measure(problem.start)
    while search.left:
        search.measure(_anywhere(problem, rng))
    return search


def hill_climb(problem: Problem, budget: int, *, seed: int = 0) -> Search:
    """Change one setting at a time, and keep each gain. When none helps, start again at random."""
    search, rng = Search("hill climbing", problem, budget), random.Random(seed)
    settings = problem.start
    while search.left:
        here, step = search.measure(settings), FIRST_STEP
        while search.left and step >= SMALLEST_STEP:
            better = _better_neighbour(search, here, step)
            here, step = (better, step) if better else (here, step / 2)
        settings = _anywhere(problem, rng)
    return search


def _anywhere(problem: Problem, rng: random.Random) -> Candidate:
    return {name: rng.uniform(*ends) for name, ends in problem.ranges.items()}


def _better_neighbour(search: Search, here: Trial, step: float) -> Trial | None:
    for name, (low, high) in search.problem.ranges.items():
        for change in (step * (high - low), -step * (high - low)):
            moved = search.problem.within(here.candidate | {name: here.candidate[name] + change})
            untried = all(trial.candidate != moved for trial in search.trials)
            if untried and search.left and (trial := search.measure(moved)).rank > here.rank:
                return trial
    return None


def pareto_front(points: Sequence[Measurements], goals: Goals) -> list[int]:
    """Positions of the points that none beats: at least as good on every goal, better on one."""
    _require_goals(goals)
    losses = [_losses(point, goals) for point in points]
    return [
        position
        for position, own in enumerate(losses)
        if not any(other != own and all(map(operator.le, other, own)) for other in losses)
    ]


def nsga2(
    problem: Problem, budget: int, goals: Goals, *, population: int = 20, seed: int = 0
) -> Search:
    """Search for the Pareto front of several goals, with the genetic algorithm NSGA-II.

    Gates do not steer the search, so that the front shows what each limit would cost. The result's
    `best` does obey them. This needs pymoo, which comes with the `search` extra.
    """
    require_extra("pymoo", "search")
    import numpy as np

    _require_goals(goals)
    search = Search("NSGA-II", problem, budget)
    algorithm = _algorithm(problem, len(goals), require_count("population", population, 2), seed)
    while search.left and (children := algorithm.ask()) is not None:
        children = children[: search.left]
        settings = [dict(zip(problem.ranges, row, strict=True)) for row in children.get("X")]
        losses = [_losses(search.measure(each).measurements, goals) for each in settings]
        children.set("F", np.array(losses))
        algorithm.tell(infills=children)
    return search


def _algorithm(problem: Problem, goals: int, population: int, seed: int) -> Any:
    import numpy as np
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.problem import Problem as Shape
    from pymoo.core.termination import NoTermination

    lows, highs = np.array(list(problem.ranges.values()), float).T
    first = np.random.default_rng(seed).uniform(lows, highs, (population, len(lows)))
    first[0] = [problem.start[name] for name in problem.ranges]
    shape = Shape(n_var=len(lows), n_obj=goals, xl=lows, xu=highs)
    algorithm = NSGA2(pop_size=population, sampling=first)
    return algorithm.setup(shape, termination=NoTermination(), seed=seed)


def _require_goals(goals: Goals) -> None:
    if not goals or not set(goals.values()) <= _SIGNS.keys():
        raise InputError(f"Give each goal as 'max' or 'min', not {dict(goals)}.")


def _losses(point: Measurements, goals: Goals) -> tuple[float, ...]:
    """Each goal as a number to make small."""
    return tuple(
        _SIGNS[way] * require_number(f"The measurement {name!r}", point.get(name))
        for name, way in goals.items()
    )


@dataclass(frozen=True, slots=True)
class Quote:
    """What an optimiser costs in dollars, from `low` to `high`. None means there is no bound."""

    optimiser: str
    when: str
    runs: str
    low: float | None
    high: float | None

    @property
    def price(self) -> str:
        if self.low is None:
            return "open-ended"
        if self.high is None:
            return f"${self.low:,.0f} and up"
        return " to ".join(dict.fromkeys(f"${dollars:,.0f}" for dollars in (self.low, self.high)))


def quotes(per_run: float, *, population: int = 50, generations: int = 10) -> list[Quote]:
    """The price of each of the four optimisers at `per_run` dollars a run.

    The numbers of runs are those of the case that chapter 15 reports.
    """
    require_number("per_run", per_run, 0)
    bred = (
        per_run
        * require_count("population", population)
        * require_count("generations", generations)
    )
    # Context search was reported in dollars, not runs, so it is scaled by the price of a run.
    context = 5000 * per_run / REPORTED_PER_RUN
    return [
        Quote("hill climbing", "first", "5 to 10", 5 * per_run, 10 * per_run),
        Quote(
            "NSGA-II", "when two goals truly compete", f"{population} × {generations}", bred, bred
        ),
        Quote("context search", "when rewording has run dry", "dozens or more", context, None),
        Quote(
            "keep if better",
            "with a fixed budget and a deterministic reward",
            "no limit",
            None,
            None,
        ),
    ]
