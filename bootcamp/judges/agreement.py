"""A judge's verdicts set against trusted labels. "Positive" means a pass."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from bootcamp.errors import InputError
from bootcamp.judges.rulings import Ruling
from bootcamp.stats import outcomes, require_pairs


@dataclass(frozen=True, slots=True, repr=False)
class Agreement:
    """How many good and bad items the judge passed and failed."""

    good_passed: int
    good_failed: int
    bad_passed: int
    bad_failed: int

    def __post_init__(self) -> None:
        if not self.good or not self.bad:
            raise InputError(
                f"The labels hold {self.good} good items and {self.bad} bad ones. "
                "Label some of each, or the judge's error rates cannot be measured."
            )

    @property
    def good(self) -> int:
        return self.good_passed + self.good_failed

    @property
    def bad(self) -> int:
        return self.bad_passed + self.bad_failed

    @property
    def true_positive_rate(self) -> float:
        """The share of good items that it passed."""
        return self.good_passed / self.good

    @property
    def true_negative_rate(self) -> float:
        """The share of bad items that it did not pass."""
        return self.bad_failed / self.bad

    @property
    def accuracy(self) -> float:
        """The share that it got right. When one label is rare, even a useless judge scores well."""
        return (self.good_passed + self.bad_failed) / (self.good + self.bad)

    @property
    def kappa(self) -> float:
        """Cohen's kappa: 1 for perfect agreement, and 0 for what chance alone would give."""
        total, passed = self.good + self.bad, self.good_passed + self.bad_passed
        chance = (self.good * passed + self.bad * (total - passed)) / total**2
        return (self.accuracy - chance) / (1 - chance)

    def __repr__(self) -> str:
        return (
            f"True-positive rate {self.true_positive_rate:.0%} of {self.good}, "
            f"true-negative rate {self.true_negative_rate:.0%} of {self.bad}, "
            f"accuracy {self.accuracy:.0%}, kappa {self.kappa:z.2f}."
        )

    def _repr_html_(self) -> str:
        from bootcamp.judges.pictures import agreement_square

        return agreement_square(self)._repr_html_()


def agreement(labels: Iterable[Ruling | bool], verdicts: Iterable[Ruling | bool]) -> Agreement:
    """Count verdicts against labels, item for item. A malformed verdict is not a pass."""
    truth, said = as_booleans(labels, "labels"), as_booleans(verdicts, "verdicts")
    require_pairs(labels=truth, verdicts=said)
    count = Counter(zip(truth, said, strict=True))
    return Agreement(count[True, True], count[True, False], count[False, True], count[False, False])


def as_booleans(verdicts: Iterable[Ruling | bool], name: str) -> list[bool]:
    """Rulings or booleans, as booleans."""
    return outcomes((bool(v) if isinstance(v, Ruling) else v for v in verdicts), name)
