"""Chapter 9: trace and evaluate an agent."""

from graders.checks.ch09.diagnosis import diagnosis
from graders.checks.ch09.gaps import gaps
from graders.checks.ch09.redaction import redaction
from graders.checks.ch09.regression import regression

__all__ = ["diagnosis", "gaps", "redaction", "regression"]
