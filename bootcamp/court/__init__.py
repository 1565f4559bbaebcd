"""Find the fault in a team of agents: set aside runs that read the future, then hear a seat."""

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
