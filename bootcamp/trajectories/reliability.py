"""pass@k and pass^k: from several trials of each task, can the agent ever do it, and always?"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import comb
from statistics import fmean
from typing import Any, TypeAlias

from bootcamp.errors import InputError

Trials: TypeAlias = Mapping[Any, Sequence[bool]]
"""For each task, whether each of its trials passed."""


def pass_at_k(trials: Trials, k: int) -> float:
    """The chance that at least one of k trials passes, averaged over tasks."""
    return _mean(trials, k, lambda n, passed: 1 - comb(n - passed, k) / comb(n, k))


def pass_hat_k(trials: Trials, k: int) -> float:
    """pass^k: the chance that all of k trials pass, averaged over tasks."""
    return _mean(trials, k, lambda n, passed: comb(passed, k) / comb(n, k))


def trials_by_task(outcomes: Iterable[tuple[Any, bool]]) -> dict[Any, list[bool]]:
    """Group `(task, passed)` pairs."""
    trials: dict[Any, list[bool]] = {}
    for task, passed in outcomes:
        trials.setdefault(task, []).append(passed)
    return trials


def _mean(trials: Trials, k: int, chance: Callable[[int, int], float]) -> float:
    if not trials:
        raise InputError("There are no tasks to average over.")
    if not 1 <= k <= (fewest := min(map(len, trials.values()))):
        raise InputError(f"k must be from 1 to {fewest}, the fewest trials of any task; it is {k}.")
    if any(outcome not in (True, False) for task in trials.values() for outcome in task):
        raise InputError("Each trial must be True or False. Leave out those with no verdict.")
    return fmean(chance(len(task), sum(map(bool, task))) for task in trials.values())
