"""Chapter 8: record the loop."""

from graders.checks.ch08.divergence import divergence
from graders.checks.ch08.fields import fields
from graders.checks.ch08.total import total
from graders.checks.ch08.wrong_step import wrong_step

__all__ = ["divergence", "fields", "total", "wrong_step"]
