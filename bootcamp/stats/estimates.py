"""A measured value with the range that the evidence allows."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, repr=False)
class Estimate:
    """`low` and `high` are the ends of a confidence interval."""

    value: float
    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __format__(self, spec: str) -> str:
        """The format applies to all three numbers, so `f"{rate:.0%}"` is `42% (35% to 49%)`."""
        spec = spec or ".3f"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"

    def __repr__(self) -> str:
        return format(self)
