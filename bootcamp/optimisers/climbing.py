"""Hill climbing: change one setting at a time, and move whenever that helps."""

import random

from bootcamp.optimisers.problem import Problem, Search, Trial

# Steps are shares of a setting's range.
FIRST_STEP, SMALLEST_STEP = 1 / 8, 1 / 256


def hill_climb(problem: Problem, budget: int, *, seed: int = 0) -> Search:
    """Climb from the start. At a summit, begin again somewhere at random, until the budget ends."""
    search, rng = Search("hill climbing", problem, budget), random.Random(seed)
    settings = problem.start
    while search.left:
        here, step = search.measure(settings), FIRST_STEP
        while search.left and step >= SMALLEST_STEP:
            better = _better_neighbour(search, here, step)
            here, step = (better, step) if better else (here, step / 2)
        settings = {name: rng.uniform(*ends) for name, ends in problem.ranges.items()}
    return search


def _better_neighbour(search: Search, here: Trial, step: float) -> Trial | None:
    for name, (low, high) in search.problem.ranges.items():
        for change in (step * (high - low), -step * (high - low)):
            moved = search.problem.within(here.candidate | {name: here.candidate[name] + change})
            untried = all(trial.candidate != moved for trial in search.trials)
            if untried and search.left and (trial := search.measure(moved)).rank > here.rank:
                return trial
    return None
