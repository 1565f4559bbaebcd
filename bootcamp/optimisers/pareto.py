"""Goals that compete: the Pareto front, and NSGA-II to search for it."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from bootcamp.errors import InputError
from bootcamp.optimisers.gates import Measurements
from bootcamp.optimisers.numbers import require_count, require_number
from bootcamp.optimisers.problem import Problem, Search

Goals: TypeAlias = Mapping[str, Literal["max", "min"]]

_SIGNS = {"max": -1, "min": 1}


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
    """Breed candidates, keeping those on or near the front that are least alike.

    Gates do not steer it, so that the front shows what each limit would cost. `best` obeys them.
    """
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
