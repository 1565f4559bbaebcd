"""From a run and its measurements to scores, gates, a verdict and a note."""

from dataclasses import dataclass, field, fields
from typing import Any

from bootcamp.agents import Recorder
from bootcamp.optimisers.gates import Measurements, gate_failures
from bootcamp.optimisers.review import Reviewer
from bootcamp.optimisers.rubric import Rubric
from bootcamp.traces import Trace


@dataclass(frozen=True, slots=True)
class Verdict:
    """`scores` are after their caps, and `grade` is out of 100. `trace` records the judging."""

    summary: str
    scores: dict[str, float]
    grade: float
    deploy: bool
    failed_gates: list[str]
    failures: list[str]
    next_step: str
    measurements: dict[str, float]
    trace: Trace = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """Everything but the trace, as JSON's values."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "trace"}

    def _repr_html_(self) -> str:
        from bootcamp.display.grades import verdict_view

        return verdict_view(self)._repr_html_()


def evaluate(run: Trace, measurements: Measurements, rubric: Rubric, judge: Reviewer) -> Verdict:
    """Code scores what it can count and does every sum. A judge can veto, but not lift a gate."""
    recorder = Recorder(f"{run.id}-verdict")
    review = judge.review(run, measurements, rubric.judged, recorder)
    scores = rubric.capped(review.scores | rubric.measured(measurements), measurements)
    failed = gate_failures(measurements, rubric.gates)
    grade, deploy = rubric.weighted(scores), review.deploy and not failed
    outcome = "deploy" if deploy else "reject"
    recorder.decision(outcome, "; ".join([f"{outcome}: grade {grade:g}", *failed]))
    return Verdict(
        summary=review.summary,
        scores=scores,
        grade=grade,
        deploy=deploy,
        failed_gates=failed,
        failures=review.failures,
        next_step=review.next_step,
        measurements=dict(measurements),
        trace=recorder.trace(),
    )
