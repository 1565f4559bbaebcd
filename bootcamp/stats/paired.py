"""Compare two runs. Pair them by case where you can: each case's own difficulty cancels out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from bootcamp.stats.estimates import Estimate
from bootcamp.stats.intervals import mean_interval
from bootcamp.stats.samples import numbers, outcomes, require_confidence, require_pairs


@dataclass(frozen=True, slots=True, repr=False)
class Difference:
    """The mean of after minus before, and the two-sided p-value for there being no change."""

    gain: Estimate
    p_value: float
    pairs: int

    def __repr__(self) -> str:
        return f"{self.gain:+.3f} over {self.pairs} pairs, p = {self.p_value:.2g}"


def paired_t(
    before: Iterable[float], after: Iterable[float], confidence: float = 0.95
) -> Difference:
    """The paired t-test, for scores. Give one pair for each independent task or seed.

    When every pair moves by the same amount t is undefined, and the p-value is the sign test's.
    """
    from scipy.stats import ttest_1samp

    old, new = numbers(before, "before", fewest=2), numbers(after, "after", fewest=2)
    require_pairs(before=old, after=new)
    gains = [b - a for a, b in zip(old, new, strict=True)]
    if math.isclose(min(gains), max(gains), abs_tol=1e-12):
        p_value = _sign_test([round(gain, 12) for gain in gains])
    else:
        p_value = float(ttest_1samp(gains, 0).pvalue)
    return Difference(mean_interval(gains, confidence=confidence), p_value, len(gains))


def unpaired_gain(
    before: Iterable[float], after: Iterable[float], confidence: float = 0.95
) -> Estimate:
    """Welch's interval for the gain, for when the two runs faced different cases."""
    from scipy.stats import ttest_ind

    require_confidence(confidence)
    old, new = numbers(before, "before", fewest=2), numbers(after, "after", fewest=2)
    low, high = ttest_ind(new, old, equal_var=False).confidence_interval(confidence)
    return Estimate(fmean(new) - fmean(old), float(low), float(high))


def mcnemar(before: Iterable[bool], after: Iterable[bool]) -> float:
    """McNemar's exact two-sided p-value, for passes and failures. Only changed cases count."""
    old, new = outcomes(before, "before"), outcomes(after, "after")
    require_pairs(before=old, after=new)
    return _sign_test([b - a for a, b in zip(old, new, strict=True)])


def _sign_test(gains: list[float]) -> float:
    """SciPy's `binomtest` gives the same, but takes most of a second to import."""
    moved = [gain > 0 for gain in gains if gain]
    total, fewer = len(moved), min(moved.count(True), moved.count(False))
    chance = tail = math.comb(total, fewer) / (1 << total)
    for count in range(fewer, 0, -1):
        chance = chance * count / (total - count + 1)
        tail += chance
    return min(1.0, 2 * tail)
