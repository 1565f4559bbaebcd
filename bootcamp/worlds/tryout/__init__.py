"""A tryout for a trading bot: a handbook, an exam on it, and a fake that sits it. All simulated."""

from bootcamp.worlds.tryout.handbook import ACTIONS, HANDBOOK, LIMITS
from bootcamp.worlds.tryout.scenarios import Scenario, first_exam, is_right, spares
from bootcamp.worlds.tryout.sitting import PROMPTS, score, sit
from bootcamp.worlds.tryout.trader import FakeTrader

__all__ = [
    "ACTIONS",
    "HANDBOOK",
    "LIMITS",
    "PROMPTS",
    "FakeTrader",
    "Scenario",
    "first_exam",
    "is_right",
    "score",
    "sit",
    "spares",
]
