"""The feedback loop (run, judge, remember, repeat), and monitoring its result once it is in use."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bootcamp.errors import InputError
from bootcamp.optimisers.gates import Gate, Measurements, gate_failures, require_count
from bootcamp.optimisers.memory import Memory, announced_gates
from bootcamp.optimisers.rubric import Rubric
from bootcamp.optimisers.verdicts import Reviewer, Verdict, evaluate
from bootcamp.traces import Trace


@dataclass(frozen=True, slots=True)
class Attempt:
    """One run of an agent, what it chose (if anything), and what code measured of that choice."""

    trace: Trace
    candidate: dict[str, Any] | None
    measurements: Measurements


@dataclass(frozen=True, slots=True)
class Round:
    """An attempt, its verdict, and the gates that it had to pass."""

    number: int
    trace: Trace
    candidate: dict[str, Any] | None
    verdict: Verdict
    gates: Sequence[Gate] = ()


@dataclass(frozen=True, slots=True)
class Inspection:
    """One period's check on the candidate that is in use. Any failed gate is an alarm."""

    period: str
    measurements: Measurements
    failed_gates: list[str]


def run_loop(
    attempt: Callable[[str], Attempt],
    rubric: Rubric,
    judge: Reviewer,
    memory: Memory,
    *,
    rounds: int = 5,
    tighten_to: Sequence[Gate] = (),
) -> list[Round]:
    """Give `attempt` the memory's text, judge what it does, store the verdict, and repeat.

    With `tighten_to`, the rubric's gates move in even steps and reach those limits in the last
    round. Each round's entry announces the next limits. A loop on a stored memory carries on
    where it stopped, with the limits that it had reached.
    """
    first = 1 + sum(entry["kind"] == "round" for entry in memory.entries)
    rounds = require_count("rounds", rounds, least=1)
    reached = announced_gates(memory.entries)
    opening = _with_gates(rubric, reached)
    schedule = [_tightened(opening, tighten_to, n, rounds - 1) for n in range(rounds)]
    moving = {gate.metric for gate in (*reached, *tighten_to)}
    played = []
    for step, in_force in enumerate(schedule):
        tried = attempt(memory.prompt())
        trace = replace(tried.trace, id=f"round-{first + step}")
        verdict = evaluate(trace, tried.measurements, in_force, judge)
        entry = {"kind": "round", "round": first + step, "candidate": tried.candidate}
        coming = schedule[min(step + 1, rounds - 1)].gates
        notice = [gate.as_dict() for gate in coming if gate.metric in moving]
        memory.add(entry | verdict.as_dict() | ({"next_gates": notice} if notice else {}))
        played.append(Round(first + step, trace, tried.candidate, verdict, in_force.gates))
    return played


def monitor(
    periods: Mapping[str, Measurements] | Iterable[tuple[str, Measurements]], gates: Sequence[Gate]
) -> list[Inspection]:
    """Check each period's measurements against the gates, in order, and stop at the first alarm.

    Pass a generator of `(period, measurements)`, and nothing is measured after the alarm.
    """
    if not gates:
        raise InputError("Give at least one gate. Without one, the alarm could never ring.")
    done = []
    for period, measured in periods.items() if isinstance(periods, Mapping) else periods:
        done.append(Inspection(period, measured, gate_failures(measured, gates)))
        if done[-1].failed_gates:
            break
    return done


def _with_gates(rubric: Rubric, gates: Sequence[Gate]) -> Rubric:
    """The rubric with these gates added. Where one gate is stricter than another, only it stays."""
    kept = [old for old in rubric.gates if not any(new.is_within(old) for new in gates)]
    added = [new for new in gates if not any(old.is_within(new) for old in kept)]
    return replace(rubric, gates=[*kept, *added])


def _tightened(rubric: Rubric, final: Sequence[Gate], step: int, steps: int) -> Rubric:
    moved = []
    for end in final:
        if not (start := next((gate for gate in rubric.gates if end.is_within(gate)), None)):
            raise InputError(f"'{end}' must be a stricter form of one of the rubric's gates.")
        moved.append(start.towards(end, step / steps if steps else 1))
    return _with_gates(rubric, moved)
