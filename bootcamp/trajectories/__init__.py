"""Scoring how an agent got to its answer: every call, with its arguments and its result."""

from bootcamp.trajectories.calls import (
    MODES,
    Breach,
    Scope,
    find_breaches,
    matches,
    repeated_failures,
)
from bootcamp.trajectories.cases import Call, Case, read_cases
from bootcamp.trajectories.dimensions import Mark, efficiency
from bootcamp.trajectories.reliability import pass_at_k, pass_hat_k, trials_by_task
from bootcamp.trajectories.scorer import DIMENSIONS, Score, Scorer

__all__ = [
    "DIMENSIONS",
    "MODES",
    "Breach",
    "Call",
    "Case",
    "Mark",
    "Scope",
    "Score",
    "Scorer",
    "efficiency",
    "find_breaches",
    "matches",
    "pass_at_k",
    "pass_hat_k",
    "read_cases",
    "repeated_failures",
    "trials_by_task",
]
