"""Gates: hard limits on a measurement, which no score can make up for. Also checks on numbers."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from bootcamp.errors import InputError

Measurements: TypeAlias = Mapping[str, float]
"""What code counted about one candidate, by name."""


@dataclass(frozen=True, slots=True)
class Gate:
    """`metric` must be `at_least` one number, strictly `below` another, or both."""

    metric: str
    at_least: float | None = None
    below: float | None = None

    def __post_init__(self) -> None:
        limits = [limit for limit in (self.at_least, self.below) if limit is not None]
        for limit in limits:
            require_number(f"A limit on {self.metric}", limit)
        if not limits or self._low >= self._high:
            raise InputError(f"Give {self.metric} a limit, at_least or below, that it could meet.")

    def holds(self, measurements: Measurements) -> bool:
        """Whether the measurement is within the limits. One that is missing or NaN is not."""
        value = measurements.get(self.metric, math.nan)
        return is_finite(value) and self._low <= value < self._high

    def shortfall(self, measurements: Measurements) -> float:
        """How far the measurement is from the limit that it broke."""
        value = measurements.get(self.metric, math.nan)
        return max(0.0, self._low - value, value - self._high) if is_finite(value) else math.inf

    def is_within(self, other: "Gate") -> bool:
        """Whether everything that passes this gate also passes the other."""
        return self.metric == other.metric and other._low <= self._low and self._high <= other._high

    def towards(self, end: "Gate", share: float) -> "Gate":
        """A gate whose limits have moved this share of the way to `end`'s."""

        def between(first: float | None, last: float | None) -> float | None:
            if first is None or last is None or share >= 1:
                return last
            return round(first + share * (last - first), 6)

        return Gate(
            self.metric, between(self.at_least, end.at_least), between(self.below, end.below)
        )

    def as_dict(self) -> dict[str, Any]:
        """The metric and the limits that it has, as JSON's values."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        limits = {"at least": self.at_least, "below": self.below}
        said = (f"{words} {limit:g}" for words, limit in limits.items() if limit is not None)
        return f"{self.metric} must be {' and '.join(said)}"

    @property
    def _low(self) -> float:
        return -math.inf if self.at_least is None else self.at_least

    @property
    def _high(self) -> float:
        return math.inf if self.below is None else self.below


def gate_failures(measurements: Measurements, gates: Iterable[Gate]) -> list[str]:
    """A sentence for each gate that does not hold, with its limit and what was measured."""

    def found(gate: Gate) -> str:
        value = measurements.get(gate.metric, math.nan)
        return f"{value:g}" if is_finite(value) else "not measured"

    return [f"{gate}, but was {found(gate)}" for gate in gates if not gate.holds(measurements)]


def is_finite(value: Any) -> bool:
    """Whether this is a number that is safe to compare. True and False count, as 1 and 0."""
    plain: Any = value.item() if getattr(value, "shape", None) == () else value  # NumPy's scalars
    return isinstance(plain, int | float) and abs(plain) < 1e300


def require_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """The value, if it is a finite number from `low` to `high`, and not a bool."""
    if is_finite(value) and not isinstance(value, bool) and low <= value <= high:
        return float(value)
    bounds = f" from {low:g} to {high:g}" if high < math.inf else f" of at least {low:g}"
    raise InputError(f"{name} must be a number{bounds if low > -math.inf else ''}, not {value!r}.")


def require_count(name: str, value: Any, least: int = 0) -> int:
    """The value, if it is a whole number of at least `least`."""
    if require_number(name, value, least) % 1:
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    return int(value)
