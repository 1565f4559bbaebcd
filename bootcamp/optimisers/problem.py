"""What the four optimisers share: a problem, and one budget of trials to spend on it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from bootcamp.agents import Recorder
from bootcamp.errors import InputError
from bootcamp.optimisers.gates import Gate, Measurements
from bootcamp.optimisers.numbers import require_count, require_number

Candidate: TypeAlias = dict[str, float]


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
    """One measurement. Any trial that passed the gates outranks every one that did not."""

    candidate: Candidate
    measurements: dict[str, float]
    passed: bool
    rank: tuple[bool, float, float]


class Search:
    """One optimiser's spending. `recorder` holds its model calls, and `notes` what it found out."""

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
        """The highest goal among trials that passed the gates, if any did."""
        return best_of(passed) if (passed := [t for t in self.trials if t.passed]) else None

    def measure(self, settings: Mapping[str, Any]) -> Trial:
        """Spend one trial."""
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
