"""Evaluating an agent: cases, checks, a report, and a bucket for each failure."""

from bootcamp.evals.buckets import BUCKETS, Diagnosis, diagnose
from bootcamp.evals.cases import load_cases, parse_cases
from bootcamp.evals.evals import Agent, Answer, Case, Condition, cites_or_refuses, run_evals
from bootcamp.evals.outcome import Outcome
from bootcamp.evals.report import Comparison, Report
from bootcamp.evals.saved import load_report
from bootcamp.evals.threads import run_evals_async
from bootcamp.evals.tracing import watch_spans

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
    "load_report",
    "parse_cases",
    "run_evals",
    "run_evals_async",
    "watch_spans",
]
