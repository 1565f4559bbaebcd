"""Auditing an exam: what doing nothing earns, rebalancing, and when runs amount to a finding."""

from bootcamp.exams.balance import census, rebalance, shortfall
from bootcamp.exams.controls import Controls, WeakExam, constant_controls
from bootcamp.exams.studies import Finding, StudyLog

__all__ = [
    "Controls",
    "Finding",
    "StudyLog",
    "WeakExam",
    "census",
    "constant_controls",
    "rebalance",
    "shortfall",
]
