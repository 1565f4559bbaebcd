"""Hold a team of agents to account: keep out tainted runs, then hear one seat at a time."""

from bootcamp.court.hearing import Contract, Hearing, conduct, hold_hearing
from bootcamp.court.lookahead import Leak, Quarantine, find_leaks, first_peek, quarantine

__all__ = [
    "Contract",
    "Hearing",
    "Leak",
    "Quarantine",
    "conduct",
    "find_leaks",
    "first_peek",
    "hold_hearing",
    "quarantine",
]
