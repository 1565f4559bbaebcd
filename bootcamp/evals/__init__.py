"""Evaluating an agent: cases, a pass condition, a report, and a bucket for each failure."""

from bootcamp.evals.buckets import BUCKETS, Diagnosis, diagnose
from bootcamp.evals.cases import load_cases
from bootcamp.evals.evals import Agent, Answer, Case, Condition, cites_or_refuses, run_evals
from bootcamp.evals.report import Comparison, Outcome, Report

__all__ = [
    "BUCKETS",
    "Agent",
    "Answer",
    "Case",
    "Comparison",
    "Condition",
    "Diagnosis",
    "Outcome",
    "Report",
    "cites_or_refuses",
    "diagnose",
    "load_cases",
    "run_evals",
]
