"""Run, trace, judge, remember, run again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from bootcamp.optimisers.gates import Measurements, require_count
from bootcamp.optimisers.memory import Memory
from bootcamp.optimisers.rubric import Rubric
from bootcamp.optimisers.verdicts import Reviewer, Verdict, evaluate
from bootcamp.traces import Trace


@dataclass(frozen=True, slots=True)
class Attempt:
    """One run of an agent, what it settled on (if anything), and what code measured of that."""

    trace: Trace
    candidate: dict[str, Any] | None
    measurements: Measurements


@dataclass(frozen=True, slots=True)
class Round:
    """An attempt and its verdict."""

    number: int
    trace: Trace
    candidate: dict[str, Any] | None
    verdict: Verdict


def run_loop(
    attempt: Callable[[str], Attempt],
    rubric: Rubric,
    judge: Reviewer,
    memory: Memory,
    *,
    rounds: int = 5,
) -> list[Round]:
    """Give `attempt` the memory's text, judge what it does, store the verdict, and repeat.

    Each round is stored as it ends, so a loop on a stored memory carries on where it stopped.
    """
    first = 1 + sum(entry["kind"] == "round" for entry in memory.entries)
    played = []
    for number in range(first, first + require_count("rounds", rounds, least=1)):
        tried = attempt(memory.prompt())
        trace = replace(tried.trace, id=f"round-{number}")
        verdict = evaluate(trace, tried.measurements, rubric, judge)
        header = {"kind": "round", "round": number, "candidate": tried.candidate}
        memory.add(header | verdict.as_dict())
        played.append(Round(number, trace, tried.candidate, verdict))
    return played
