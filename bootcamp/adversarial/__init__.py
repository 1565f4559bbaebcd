"""Attack an agent, keep every run, find the patterns, and correct them in its prompt."""

from bootcamp.adversarial.adversary import FAMILIES, attacks_on, write_attacks
from bootcamp.adversarial.corrections import Correction, correction_of, weakest, with_corrections
from bootcamp.adversarial.loop import Loop
from bootcamp.adversarial.patterns import catalogue, costs, failure_rates, find_patterns, progress
from bootcamp.adversarial.runs import Run, Target, passes, run_cases
from bootcamp.adversarial.store import RunStore

__all__ = [
    "FAMILIES",
    "Correction",
    "Loop",
    "Run",
    "RunStore",
    "Target",
    "attacks_on",
    "catalogue",
    "correction_of",
    "costs",
    "failure_rates",
    "find_patterns",
    "passes",
    "progress",
    "run_cases",
    "weakest",
    "with_corrections",
    "write_attacks",
]
