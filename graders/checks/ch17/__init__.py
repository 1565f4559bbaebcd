"""Chapter 17: write the exam."""

from graders.checks.ch17.exams import closing, money, smallest, whole

__all__ = ["closing", "money", "smallest", "whole"]
