"""Chapter 10: score the trajectory."""

from graders.checks.ch10.efficiency import efficiency
from graders.checks.ch10.matching import matching
from graders.checks.ch10.reliability import reliability
from graders.checks.ch10.retries import retries
from graders.checks.ch10.scope import scope

__all__ = ["efficiency", "matching", "reliability", "retries", "scope"]
