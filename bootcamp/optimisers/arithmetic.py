"""Redo the sums in a verdict that a judge wrote, caps and gates included."""

from collections.abc import Mapping
from dataclasses import dataclass

from bootcamp.optimisers.gates import Measurements, gate_failures
from bootcamp.optimisers.numbers import require_number
from bootcamp.optimisers.rubric import Rubric

ROUNDING = 0.5


@dataclass(frozen=True, slots=True)
class ClaimedGrade:
    """A judge's scores and overall grade, beside the measurements that it was grading."""

    scores: Mapping[str, float]
    overall: float
    measurements: Measurements


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """The grade as claimed, by the weights alone, and with the caps applied first."""

    claimed: float
    weighted: float
    capped: float
    lowered: dict[str, tuple[float, float]]
    failed_gates: list[str]

    @property
    def adds_up(self) -> bool:
        """The claimed grade is the rubric's, to the nearest whole number."""
        return abs(self.claimed - self.capped) <= ROUNDING

    def _repr_html_(self) -> str:
        from bootcamp.display.grades import arithmetic_view

        return arithmetic_view(self)._repr_html_()


def audit_arithmetic(claim: ClaimedGrade, rubric: Rubric) -> Arithmetic:
    """What the rubric makes of the judge's own scores."""
    scores, capped = claim.scores, rubric.capped(claim.scores, claim.measurements)
    return Arithmetic(
        claimed=require_number("The overall grade", claim.overall),
        weighted=rubric.weighted(scores),
        capped=rubric.weighted(capped),
        lowered={name: (scores[name], new) for name, new in capped.items() if new < scores[name]},
        failed_gates=gate_failures(claim.measurements, rubric.gates),
    )
