"""Improving an agent against a score without being fooled by the score."""

from bootcamp.optimisers.arithmetic import Arithmetic, ClaimedGrade, audit_arithmetic
from bootcamp.optimisers.climbing import hill_climb
from bootcamp.optimisers.costs import Quote, quotes
from bootcamp.optimisers.fakes import FakeProposer
from bootcamp.optimisers.gates import Gate, Measurements, gate_failures
from bootcamp.optimisers.loop import Attempt, Round, run_loop
from bootcamp.optimisers.memory import Entry, Memory, best_round, recall
from bootcamp.optimisers.pareto import Goals, nsga2, pareto_front
from bootcamp.optimisers.problem import Problem, Search, Trial
from bootcamp.optimisers.proposals import keep_if_better, search_context
from bootcamp.optimisers.reserved import Consumed, look_once
from bootcamp.optimisers.review import Reviewer
from bootcamp.optimisers.rubric import Cap, Criterion, Rubric, Scale
from bootcamp.optimisers.verdicts import Verdict, evaluate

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
    "nsga2",
    "pareto_front",
    "quotes",
    "recall",
    "run_loop",
    "search_context",
]
