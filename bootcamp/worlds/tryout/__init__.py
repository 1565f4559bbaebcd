"""A tryout for a trading bot: a handbook, an exam on it, and a fake that sits it. All simulated."""

from bootcamp.worlds.tryout.exam import (
    ACTIONS,
    HANDBOOK,
    LIMITS,
    PROMPTS,
    Scenario,
    first_exam,
    is_right,
    reordered_handbook,
    sit,
    spares,
)
from bootcamp.worlds.tryout.trader import READER, FakeTrader, score

__all__ = [
    "ACTIONS",
    "HANDBOOK",
    "LIMITS",
    "PROMPTS",
    "READER",
    "FakeTrader",
    "Scenario",
    "first_exam",
    "is_right",
    "reordered_handbook",
    "score",
    "sit",
    "spares",
]
