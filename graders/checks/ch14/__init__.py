"""Chapter 14: check the instruments, then hold court."""

from graders.checks.ch14.amendments import amendments
from graders.checks.ch14.blame import blame
from graders.checks.ch14.leaks import look_ahead
from graders.checks.ch14.ranges import ranges
from graders.checks.ch14.results import results
from graders.checks.ch14.ticks import ticks

__all__ = ["amendments", "blame", "look_ahead", "ranges", "results", "ticks"]
