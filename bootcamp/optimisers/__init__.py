"""Improving an agent against a score without being fooled by the score."""

from bootcamp.optimisers.gates import Gate, Measurements, gate_failures
from bootcamp.optimisers.loop import Attempt, Inspection, Round, monitor, run_loop
from bootcamp.optimisers.memory import Consumed, Entry, Memory, best_round, look_once, recall
from bootcamp.optimisers.proposals import FakeProposer, keep_if_better, search_context
from bootcamp.optimisers.rubric import (
    Arithmetic,
    Cap,
    ClaimedGrade,
    Criterion,
    Rubric,
    Scale,
    audit_arithmetic,
)
from bootcamp.optimisers.searches import (
    Goals,
    Problem,
    Quote,
    Search,
    Trial,
    hill_climb,
    nsga2,
    pareto_front,
    quotes,
    random_search,
)
from bootcamp.optimisers.verdicts import Reviewer, Verdict, evaluate

__all__ = [
    "Arithmetic",
    "Attempt",
    "Cap",
    "ClaimedGrade",
    "Consumed",
    "Criterion",
    "Entry",
    "FakeProposer",
    "Gate",
    "Goals",
    "Inspection",
    "Measurements",
    "Memory",
    "Problem",
    "Quote",
    "Reviewer",
    "Round",
    "Rubric",
    "Scale",
    "Search",
    "Trial",
    "Verdict",
    "audit_arithmetic",
    "best_round",
    "evaluate",
    "gate_failures",
    "hill_climb",
    "keep_if_better",
    "look_once",
    "monitor",
    "nsga2",
    "pareto_front",
    "quotes",
    "random_search",
    "recall",
    "run_loop",
    "search_context",
]
