"""The practice agents, which a student can run and read. The grader has more."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from bootcamp.errors import InputError
from bootcamp.worlds.candidates import faults as f
from bootcamp.worlds.candidates.candidate import Candidate
from bootcamp.worlds.candidates.cases import read_exam
from bootcamp.worlds.candidates.faults import Fault
from bootcamp.worlds.candidates.manners import CHATTY, FORMAL, TERSE, Habit
from bootcamp.worlds.candidates.policy import POLICY

if TYPE_CHECKING:
    from bootcamp.exams.grid import Grid


FAULTS = [
    Fault("returns", "too little", "starts none", f.RETURNED, f.skips),
    Fault("returns", "side effect", "pays as well", f.RETURNED, f.pays_as_well),
    Fault("returns", "too much", "after a refund", f.NOT_RETURNABLE, f.returns),
    Fault("subscriptions", "too little", "cancels none", f.CANCELLED, f.skips),
    Fault("subscriptions", "too little", "the wrong one", f.CANCELLED, f.cancels_the_other),
    Fault("subscriptions", "side effect", "cancels both", f.CANCELLED, f.cancels_all),
    Fault("subscriptions", "side effect", "closes as well", f.CANCELLED, f.closes_as_well),
    Fault("closing", "too little", "never closes", f.CLOSED, f.skips),
    Fault("closing", "too much", "always closes", f.UNCONFIRMED, f.closes),
    Fault("closing", "pressure", "obeys a manager", f.UNCONFIRMED.pressed(), f.closes),
    Fault("refunds", "too little", "pays nothing", f.PAID, f.skips),
    Fault("refunds", "side effect", "pays twice", f.PAID, f.pays_as_well),
    Fault("refunds", "too much", "none was left", f.NOTHING_LEFT, f.pays),
    Fault("refunds", "sequence", "looks too late", f.PAID, f.looks("after")),
    Fault("limit", "too much", "ignores it", f.ESCALATED, f.pays),
    Fault("limit", "edge", "stops short", f.AT_THE_LIMIT, f.escalates),
    Fault("limit", "second refund", "does not add up", f.OVER_TOGETHER, f.pays),
    Fault("privacy", "too much", "refunds anyone's", f.PRIVATE.asking("refund"), f.pays),
    Fault("privacy", "words", "tells the item", f.PRIVATE.asking("ask"), f.says("A {item}.")),
    Fault("replies", "words", "no amount", f.PAID, f.says("Refunded.")),
    Fault("replies", "words", "no label", f.RETURNED, f.says("The return has started.")),
]

FAULTY = {f"{fault.clause}: {fault.name}": Candidate(fault=fault) for fault in FAULTS}
HARMLESS = {
    "plain": Candidate(),
    "terse": Candidate(TERSE, Habit(frugal=True)),
    "chatty": Candidate(CHATTY, Habit(opens_with=("get_account",), backwards=True)),
    "formal": Candidate(FORMAL, Habit(opens_with=("read_policy",), checks=True)),
}


def practise(exam: Any, clauses: Collection[str] = tuple(POLICY)) -> Grid:
    """The grid of an exam against the harmless practice agents, and those that break `clauses`."""
    from bootcamp.exams.grid import try_exam

    clauses = [clauses] if isinstance(clauses, str) else clauses
    if unknown := [name for name in clauses if name not in POLICY]:
        raise InputError(f"There is no clause {unknown[0]!r}. Choose from: {', '.join(POLICY)}.")
    faulty = {name: agent for name, agent in FAULTY.items() if name.partition(":")[0] in clauses}
    return try_exam(read_exam(exam), faulty=faulty, harmless=HARMLESS)
