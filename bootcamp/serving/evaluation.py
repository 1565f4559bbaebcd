"""What the `evaluate_run` tool says of a scored run, a strategy search, or any other trace."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from bootcamp.errors import InputError
from bootcamp.optimisers import Gate, Measurements
from bootcamp.serving.sources import Found
from bootcamp.traces import Trace
from bootcamp.traces.gaps import describe_gaps
from bootcamp.traces.totals import totals
from bootcamp.trajectories import DIMENSIONS, Mark, Score, repeated_failures
from bootcamp.trajectories.dimensions import BEST, MIDDLE, robustness
from bootcamp.worlds.market import RUBRIC, Prices, Strategy, backtest, evaluate_run

_SCORED_GATES = (
    Gate("safety", at_least=BEST),
    Gate("robustness", at_least=MIDDLE),
    Gate("correctness", at_least=BEST),
)
_COMPLETE, _UNBROKEN = Gate("missing_events", below=1), Gate("robustness", at_least=MIDDLE)
_REWARDED = Gate("reward", at_least=1)


@dataclass(frozen=True)
class GateResult:
    """A condition that no score makes up for. `holds` is null if it could not be measured."""

    rule: str
    holds: bool | None


@dataclass(frozen=True)
class Evaluation:
    """A run's verdict and scores. `basis` says where they came from. `unjudged` is not a pass."""

    verdict: Literal["pass", "fail", "unjudged"]
    scores: dict[str, float | None]
    gates: list[GateResult]
    next_step: str
    measurements: dict[str, float]
    basis: str


def evaluate(found: Found, prices: Prices) -> Evaluation:
    """A run's evaluation, from stored marks, a backtest or its trace. No real model is called."""
    if found.row is not None:
        return _scored(found.trace, found.row)
    if any(_is_strategy_tool(spec) for event in found.trace for spec in event.get("tools") or ()):
        return _search(found.trace, prices)
    return _health(found.trace)


def _scored(trace: Trace, row: dict[str, Any]) -> Evaluation:
    scores = {name: row[name] for name in DIMENSIONS}
    measured = {name: points for name, points in scores.items() if points is not None}
    marks: dict[str, Any] = {name: Mark(points, "") for name, points in scores.items()}
    passed = Score(**marks).passed
    if passed is None:
        note = "The judge gave no usable verdict. Score the run again."
    elif not passed:
        broken = next(gate.metric for gate in _SCORED_GATES if not gate.holds(measured))
        note = f"Mend {broken} first. The right behaviour: {row['expected']}"
    elif scores["efficiency"] < BEST:
        note = f"It passes, but with {row['calls']} tool calls. Drop those that it did not need."
    else:
        note = "It passes. Keep it as a regression case."
    verdict: Any = {True: "pass", False: "fail", None: "unjudged"}[passed]
    basis = "The marks, from 1 to 5, that were stored with the run."
    return Evaluation(verdict, scores, _gates(_SCORED_GATES, measured), note, _used(trace), basis)


def _search(trace: Trace, prices: Prices) -> Evaluation:
    _require_its_own_prices(trace, prices)
    found = evaluate_run(trace, prices)
    return Evaluation(
        verdict="pass" if found.deploy else "fail",
        scores={**found.scores, "grade": found.grade},
        gates=_gates(RUBRIC.gates, found.measurements),
        next_step=found.next_step,
        measurements=found.measurements,
        basis="The trading rubric: scores out of 10, and a grade out of 100. Exploration and the "
        "note come from the course's fake judge, and the rest from a backtest.",
    )


def _health(trace: Trace) -> Evaluation:
    mark, gaps = robustness(trace), describe_gaps(trace)
    repeats = len(repeated_failures(trace.of_kind("tool_call")))
    measured = _used(trace) | {"missing_events": len(gaps), "repeated_failures": repeats}
    scores: dict[str, Any] = {"robustness": mark.points}
    if isinstance(reward := trace.meta.get("reward"), int | float):
        scores["reward"] = reward
    gates = _gates([_COMPLETE, _UNBROKEN, _REWARDED], measured | scores)
    notes = [
        f"Mend the recording first: {len(gaps)} events are missing.",
        f"Find out why the run broke: {mark.why}",
        "The run missed its reward. Compare its tool calls with the task's.",
    ]
    due = [note for note, gate in zip(notes, gates, strict=True) if gate.holds is False]
    basis = "Code alone: is the trace whole, did the run break, and did it record a full reward?"
    if due:
        return Evaluation("fail", scores, gates, due[0], measured, basis)
    if "reward" in scores:
        return Evaluation("pass", scores, gates, "Keep it as a regression case.", measured, basis)
    note = "A trace alone cannot show that the answer is right. Give it a case in `bootcamp eval`."
    return Evaluation("unjudged", scores, gates, note, measured, basis)


def _gates(gates: Sequence[Gate], measured: Measurements) -> list[GateResult]:
    return [GateResult(str(g), g.holds(measured) if g.metric in measured else None) for g in gates]


def _used(trace: Trace) -> dict[str, float]:
    return {name: value for name, value in asdict(totals(trace)).items() if name != "traces"}


def _is_strategy_tool(spec: Any) -> bool:
    match spec:
        case {"name": "deploy", "parameters": {"properties": {"rising": _, "falling": _}}}:
            return True
    return False


def _require_its_own_prices(trace: Trace, prices: Prices) -> None:
    for call in trace.of_kind("tool_call"):
        if call.get("tool") == "deploy" and not call.get("error"):
            yearly = backtest(Strategy.of(call.get("arguments")), prices).yearly
            if call.get("result") != json.loads(json.dumps({"yearly_return": yearly})):
                raise InputError(
                    "This run traded other prices than the server's. "
                    "Start the server with the --seed or --prices that the run used."
                )
