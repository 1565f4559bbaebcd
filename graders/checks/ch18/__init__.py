"""Chapter 18: the capstone."""

from graders.checks.ch18.claims import claims
from graders.checks.ch18.evidence import evidence
from graders.checks.ch18.gate import gate

__all__ = ["claims", "evidence", "gate"]
