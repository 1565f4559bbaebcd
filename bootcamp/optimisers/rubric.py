"""A rubric as data: weighted criteria, caps and gates. Also checking a judge's arithmetic."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bootcamp.errors import InputError
from bootcamp.optimisers.gates import Gate, Measurements, gate_failures, is_finite, require_number

TOP_SCORE = 10
ROUNDING = 0.5


@dataclass(frozen=True, slots=True)
class Scale:
    """Turns a measurement into a score, on a straight line from `zero` to `ten`."""

    metric: str
    zero: float
    ten: float

    def __post_init__(self) -> None:
        if require_number("zero", self.zero) == require_number("ten", self.ten):
            raise InputError(f"The scale for {self.metric} needs two different ends.")

    def score(self, measurements: Measurements) -> float:
        """A score out of 10. A missing measurement scores 0."""
        value = measurements.get(self.metric, math.nan)
        share = (float(value) - self.zero) / (self.ten - self.zero) if is_finite(value) else 0
        return round(TOP_SCORE * min(1.0, max(0.0, share)), 1)


@dataclass(frozen=True, slots=True)
class Criterion:
    """One part of a grade, out of 10. Code scores it if it has a `scale`, and a judge if not.

    `asks` is the question that the judge is given.
    """

    name: str
    weight: float
    asks: str = ""
    scale: Scale | None = None


@dataclass(frozen=True, slots=True)
class Cap:
    """The criterion scores `at_most` this much, `unless` all of these conditions hold."""

    criterion: str
    at_most: float
    unless: Sequence[Gate]


@dataclass(frozen=True, slots=True)
class Rubric:
    """How a run is graded. Weights count in proportion, so they need not add up to 100."""

    criteria: Sequence[Criterion]
    caps: Sequence[Cap] = ()
    gates: Sequence[Gate] = ()

    def __post_init__(self) -> None:
        if len(self.weights) < len(self.criteria):
            raise InputError("Two criteria have the same name. Rename one.")
        if not sum(require_number(f"{c.name}'s weight", c.weight, 0) for c in self.criteria):
            raise InputError("A rubric needs a criterion with a weight above 0.")
        for cap in self.caps:
            self._require_known(cap.criterion)
            require_number(f"The cap on {cap.criterion}", cap.at_most, 0, TOP_SCORE)

    @property
    def weights(self) -> dict[str, float]:
        return {criterion.name: criterion.weight for criterion in self.criteria}

    @property
    def judged(self) -> list[Criterion]:
        """The criteria that code cannot count."""
        return [criterion for criterion in self.criteria if criterion.scale is None]

    def reweighted(self, **weights: float) -> Rubric:
        """A copy with some of the weights changed."""
        for name in weights:
            self._require_known(name)
        changed = [replace(c, weight=weights.get(c.name, c.weight)) for c in self.criteria]
        return replace(self, criteria=changed)

    def without_gates(self) -> Rubric:
        """A copy with no gates."""
        return replace(self, gates=())

    def measured(self, measurements: Measurements) -> dict[str, float]:
        """The scores that code can work out, before any cap."""
        return {c.name: c.scale.score(measurements) for c in self.criteria if c.scale}

    def capped(self, scores: Mapping[str, float], measurements: Measurements) -> dict[str, float]:
        """Each score, lowered to the strictest cap that applies to it."""
        lowered = self._checked(scores)
        for cap in self.caps:
            if not all(gate.holds(measurements) for gate in cap.unless):
                lowered[cap.criterion] = min(lowered[cap.criterion], cap.at_most)
        return lowered

    def weighted(self, scores: Mapping[str, float]) -> float:
        """The weighted mean of the scores, out of 100. No cap is applied."""
        total = sum(self.weights[name] * score for name, score in self._checked(scores).items())
        return round(100 * total / (TOP_SCORE * sum(self.weights.values())), 6)

    def grade(self, scores: Mapping[str, float], measurements: Measurements) -> float:
        """The grade out of 100. The caps are applied before the weights."""
        return self.weighted(self.capped(scores, measurements))

    def best_possible(self, measurements: Measurements) -> float:
        """The grade that these measurements would get if the judge gave full marks."""
        full = {criterion.name: float(TOP_SCORE) for criterion in self.judged}
        return self.grade(full | self.measured(measurements), measurements)

    def _checked(self, scores: Mapping[str, float]) -> dict[str, float]:
        for name in scores:
            self._require_known(name)
        return {
            name: require_number(f"The score for {name}", scores.get(name), 0, TOP_SCORE)
            for name in self.weights
        }

    def _require_known(self, name: str) -> None:
        if name not in self.weights:
            raise InputError(f"There is no criterion {name!r}. They are: {list(self.weights)}.")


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
        from bootcamp.optimisers.pictures import arithmetic_view

        return arithmetic_view(self)._repr_html_()


def audit_arithmetic(claim: ClaimedGrade, rubric: Rubric) -> Arithmetic:
    """Work a grade out again from the judge's own scores, with the rubric's caps and gates."""
    scores, capped = claim.scores, rubric.capped(claim.scores, claim.measurements)
    return Arithmetic(
        claimed=require_number("The overall grade", claim.overall),
        weighted=rubric.weighted(scores),
        capped=rubric.weighted(capped),
        lowered={name: (scores[name], new) for name, new in capped.items() if new < scores[name]},
        failed_gates=gate_failures(claim.measurements, rubric.gates),
    )
