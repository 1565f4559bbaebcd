"""Chapter 12: put the judge on trial."""

from graders.checks.ch12.correction import correction
from graders.checks.ch12.kappa import beyond_chance
from graders.checks.ch12.rates import rates
from graders.checks.ch12.signals import signals
from graders.checks.ch12.verifier import verifier

__all__ = ["beyond_chance", "correction", "rates", "signals", "verifier"]
