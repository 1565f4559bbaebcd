"""Hold a team of agents to account: keep out tainted runs, then hear one seat at a time."""

from bootcamp.court.contracts import Contract
from bootcamp.court.hearing import hold_hearing
from bootcamp.court.lookahead import Leak, Quarantine, find_leaks, first_peek, quarantine
from bootcamp.court.prompt import conduct
from bootcamp.court.rulings import Ruling

__all__ = [
    "Contract",
    "Leak",
    "Quarantine",
    "Ruling",
    "conduct",
    "find_leaks",
    "first_peek",
    "hold_hearing",
    "quarantine",
]
