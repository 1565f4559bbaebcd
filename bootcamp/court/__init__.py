"""Find which agent in a team is at fault.

A seat is one agent's role, and its contract is that role's instructions, as numbered clauses.
`lookahead` sets aside runs that read the future. `hearing` has a model compare a seat's contract
with what the seat did.
"""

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
