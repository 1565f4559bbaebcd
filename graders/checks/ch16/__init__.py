"""Chapter 16: read the traces."""

from graders.checks.ch16.confirmation import confirmation
from graders.checks.ch16.sampling import sampling

__all__ = ["confirmation", "sampling"]
