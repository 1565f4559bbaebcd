"""Chapter 11: close the adversarial loop."""

from graders.checks.ch11.attacks import attacking
from graders.checks.ch11.corrections import correcting
from graders.checks.ch11.patterns import patterns
from graders.checks.ch11.weakest import choosing

__all__ = ["attacking", "choosing", "correcting", "patterns"]
