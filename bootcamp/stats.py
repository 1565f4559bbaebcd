"""Error bars for evals: intervals, comparisons of two runs, and how many cases one needs.

Scores that all lie from 0 to 1 are taken to be shares, and their intervals stay in that range.
SciPy loads only when a function needs it.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence, Sized
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import Any

from bootcamp.errors import InputError


@dataclass(frozen=True, slots=True, repr=False)
class Estimate:
    """A measured value. `low` and `high` are the ends of its confidence interval."""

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

    def within(self, lowest: float, highest: float) -> "Estimate":
        """This estimate, with its interval cut to the values that are possible."""
        return Estimate(self.value, max(lowest, self.low), min(highest, self.high))


@dataclass(frozen=True, slots=True, repr=False)
class Difference:
    """The mean of after minus before, and the two-sided p-value for there being no change."""

    gain: Estimate
    p_value: float
    pairs: int

    def __repr__(self) -> str:
        return f"{self.gain:+.3f} over {self.pairs} pairs, p = {self.p_value:.2g}"


def wilson(passes: int, total: int, confidence: float = 0.95) -> Estimate:
    """A pass rate over independent cases. Its interval has a width even at 0% and 100%."""
    require_confidence(confidence)
    if not (0 <= passes <= total and total >= 1) or passes % 1 or total % 1:
        raise InputError(f"{passes} passes out of {total} is not a count. Give, say, 3 and 8.")
    return score_interval(float(passes / total), float(total), normal_reach(confidence))


def standard_error(scores: Iterable[float]) -> float:
    """The standard error of the mean, if every score is independent of the others."""
    values = numbers(scores, "scores", fewest=2)
    return clustered_error(values, range(len(values)))


def clustered_error(scores: Iterable[float], clusters: Iterable[Hashable]) -> float:
    """The standard error of the mean when scores come in groups, such as trials of one task.

    This is the cluster-robust estimator with the usual G / (G - 1) correction for G groups.
    """
    values, names = numbers(scores, "scores"), list(clusters)
    require_pairs(scores=values, clusters=names)
    mean = fmean(values)
    residuals: defaultdict[Hashable, float] = defaultdict(float)
    for name, value in zip(names, values, strict=True):
        residuals[name] += value - mean
    if (groups := len(residuals)) < 2:
        raise InputError("A clustered error needs scores from two or more clusters.")
    return math.hypot(*residuals.values()) * math.sqrt(groups / (groups - 1)) / len(values)


def mean_interval(
    scores: Iterable[float], clusters: Iterable[Hashable] | None = None, confidence: float = 0.95
) -> Estimate:
    """A mean with its interval: Wilson's for passes and failures, and Student's t for other scores.

    `clusters` names each score's task, so that repeats of a task do not count as new tasks.
    """
    require_confidence(confidence)
    values = numbers(scores, "scores", fewest=2)
    names = list(range(len(values)) if clusters is None else clusters)
    mean, error, groups = fmean(values), clustered_error(values, names), len(set(names))
    if _are_shares(values) and _all_equal(values):
        return score_interval(mean, groups, normal_reach(confidence))
    if not _are_passes(values):
        found = _around(mean, error * _t_reach(confidence, groups - 1))
        return found.within(0, 1) if _are_shares(values) else found
    if groups == len(values):
        return score_interval(mean, groups, normal_reach(confidence))
    # The effective sample size: how many independent cases would give the same error. It is at
    # most the number of scores.
    variance = mean * (1 - mean)
    worth = variance / max(error**2, variance / len(values))
    return score_interval(mean, worth, _t_reach(confidence, groups - 1))


def paired_t(
    before: Iterable[float], after: Iterable[float], confidence: float = 0.95
) -> Difference:
    """The paired t-test, for scores. Give one pair for each independent task or seed.

    The interval leaves out zero exactly when the p-value is below 1 - `confidence`. If every pair
    moves by the same amount there is no t, so both come from the sign test.
    """
    from scipy.special import stdtr

    require_confidence(confidence)
    old, new = numbers(before, "before", fewest=2), numbers(after, "after", fewest=2)
    require_pairs(before=old, after=new)
    gains = [b - a for a, b in zip(old, new, strict=True)]
    mean, count, shares = fmean(gains), len(gains), _are_shares(old + new)
    if not _all_equal(gains):
        error = standard_error(gains)
        p_value = 2 * float(stdtr(count - 1, -abs(mean) / error))
        margin = error * _t_reach(confidence, count - 1)
    elif _all_equal([mean, 0]):
        # No pair moved, but a few of the cases that were not tried still might.
        mean, p_value, margin = 0.0, 1.0, wilson(0, count, confidence).high if shares else 0.0
    else:
        p_value = _sign_test(gains)
        # The standard error that would give this p-value. The floor guards against underflow.
        error = abs(mean / NormalDist().inv_cdf(max(p_value, 1e-300) / 2))
        margin = error * normal_reach(confidence)
    gain = _around(mean, margin)
    return Difference(gain.within(-1, 1) if shares else gain, p_value, count)


def unpaired_gain(
    before: Iterable[float], after: Iterable[float], confidence: float = 0.95
) -> Estimate:
    """The gain when the two runs faced different cases.

    The interval is Welch's. For passes and failures, or scores that never vary, it is Newcombe's,
    which joins the two runs' own intervals.
    """
    require_confidence(confidence)
    old, new = numbers(before, "before", fewest=2), numbers(after, "after", fewest=2)
    gain = fmean(new) - fmean(old)
    if _are_passes(old + new) or (_all_equal(old) and _all_equal(new)):
        a, b = (mean_interval(run, confidence=confidence) for run in (old, new))
        down = math.hypot(b.value - b.low, a.high - a.value)
        found = Estimate(gain, gain - down, gain + math.hypot(b.high - b.value, a.value - a.low))
    else:
        error = math.hypot(standard_error(old), standard_error(new))
        freedom = 1 / sum((standard_error(run) / error) ** 4 / (len(run) - 1) for run in (old, new))
        found = _around(gain, error * _t_reach(confidence, freedom))
    return found.within(-1, 1) if _are_shares(old + new) else found


def mcnemar(before: Iterable[bool], after: Iterable[bool]) -> float:
    """McNemar's exact two-sided p-value, for passes and failures. Only changed cases count."""
    old, new = outcomes(before, "before"), outcomes(after, "after")
    require_pairs(before=old, after=new)
    return _sign_test([b - a for a, b in zip(old, new, strict=True)])


def paired_gain(
    before: Iterable[bool], after: Iterable[bool], confidence: float = 0.95
) -> Estimate:
    """The gain in pass rate between two runs on the same cases. It needs no SciPy.

    The interval is Tango's score interval with a continuity correction, so it leaves out zero
    when McNemar's test with that correction finds a change.
    """
    require_confidence(confidence)
    old, new = outcomes(before, "before"), outcomes(after, "after")
    require_pairs(before=old, after=new)
    moves, reach = [b - a for a, b in zip(old, new, strict=True)], normal_reach(confidence)
    fixed, broken, cases = moves.count(1), moves.count(-1), len(moves)
    low, high = _least_gain(fixed, broken, cases, reach), -_least_gain(broken, fixed, cases, reach)
    return Estimate((fixed - broken) / cases, low, high)


def cases_needed(gain: float, spread: float, power: float = 0.8, confidence: float = 0.95) -> int:
    """How many pairs `paired_t` needs to find a true `gain`, in a `power` share of studies.

    `spread` is the standard deviation of one pair's gain. Measure it in a small trial run.
    """
    require_confidence(confidence)
    gain, spread, power = numbers([gain, spread, power], "(gain, spread, power)")
    if not (gain and spread > 0 and 0.5 <= power < 1):
        raise InputError("Give a gain other than 0, a spread above 0, and a power such as 0.8.")
    z = normal_reach(confidence)
    # Guenther's correction, z² / 2, allows for estimating the spread from the same pairs.
    return max(2, math.ceil(((z + NormalDist().inv_cdf(power)) * spread / gain) ** 2 + z * z / 2))


def holm(p_values: Iterable[float]) -> list[float]:
    """Each p-value, raised to allow for all the others that were tried (Holm's method)."""
    found = numbers(p_values, "p_values")
    if not _are_shares(found):
        raise InputError("A p-value lies from 0 to 1.")
    adjusted, highest = [0.0] * len(found), 0.0
    for rank, position in enumerate(sorted(range(len(found)), key=found.__getitem__)):
        adjusted[position] = highest = max(highest, min(1.0, (len(found) - rank) * found[position]))
    return adjusted


def score_interval(rate: float, cases: float, reach: float) -> Estimate:
    """Wilson's interval for a rate that is as precise as `cases` independent cases would be."""
    pull = reach * reach / cases
    margin = math.sqrt(pull * rate * (1 - rate) + pull * pull / 4)
    low, high = ((rate + pull / 2 + side) / (1 + pull) for side in (-margin, margin))
    # At 0% and 100%, rounding could leave an end just short of the rate.
    return Estimate(rate, min(rate, low), max(rate, high)).within(0.0, 1.0)


def normal_reach(confidence: float) -> float:
    """How many standard errors an interval reaches each way in a large sample: 1.96 for 95%."""
    return NormalDist().inv_cdf((1 + confidence) / 2)


def numbers(values: Iterable[Any], name: str, fewest: int = 1) -> list[float]:
    """The values as finite floats, with True and False as 1 and 0. Anything else is refused."""
    found = []
    for position, value in enumerate(values):
        if not _is_finite(value):
            raise InputError(f"{name}[{position}] is {value!r:.40}, not a finite number.")
        found.append(float(value))
    if len(found) < fewest:
        raise InputError(f"{name} needs {fewest} or more values, and has {len(found)}.")
    return found


def outcomes(values: Iterable[Any], name: str) -> list[bool]:
    """The values as passes and failures. Text is refused, because "fail" would count as true."""
    found = list(values)
    for position, value in enumerate(found):
        if not _is_finite(value) or value not in (0, 1):
            raise InputError(f"{name}[{position}] is {value!r:.40}. Use True or False.")
    if not found:
        raise InputError(f"{name} is empty.")
    return [bool(value) for value in found]


def require_pairs(**samples: Sized) -> None:
    """Refuse samples of different lengths."""
    if len({len(sample) for sample in samples.values()}) > 1:
        sizes = " and ".join(f"{name} has {len(sample)}" for name, sample in samples.items())
        raise InputError(f"These must line up item for item, but {sizes}.")


def require_confidence(confidence: float) -> None:
    """Refuse a confidence that is not a share, since 95 is a common slip for 0.95."""
    if not 0 < confidence < 1:
        raise InputError(f"confidence is {confidence!r}. Give a share such as 0.95.")


def _t_reach(confidence: float, freedom: float) -> float:
    # scipy.stats has all of these tests, but takes longer to import than most notebooks to run.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2))


def _sign_test(gains: Sequence[float]) -> float:
    moved = [gain > 0 for gain in gains if gain]
    total, fewer = len(moved), min(moved.count(True), moved.count(False))
    chance = tail = math.comb(total, fewer) / (1 << total)
    for count in range(fewer, 0, -1):
        chance = chance * count / (total - count + 1)
        tail += chance
    return min(1.0, 2 * tail)


def _least_gain(fixed: int, broken: int, cases: int, reach: float) -> float:
    """The lowest true gain that these counts do not rule out, found by bisection."""
    ruled_out, possible = -1.0, (fixed - broken) / cases
    for _ in range(40):
        gain = (ruled_out + possible) / 2
        # The likeliest chance that a case breaks, given this gain, is the root of a quadratic.
        linear = (2 * cases - fixed + broken) * gain - fixed - broken
        root = math.sqrt(max(0, linear**2 + 8 * cases * broken * gain * (1 - gain)))
        variance = (root - linear) / 2 + cases * gain * (1 - gain)
        if fixed - broken - cases * gain - 1 > reach * math.sqrt(max(0, variance)):
            ruled_out = gain
        else:
            possible = gain
    return ruled_out


def _around(value: float, margin: float) -> Estimate:
    return Estimate(value, value - margin, value + margin)


def _are_passes(values: Sequence[float]) -> bool:
    return set(values) <= {0, 1}


def _are_shares(values: Sequence[float]) -> bool:
    return min(values) >= 0 and max(values) <= 1


def _all_equal(values: Sequence[float]) -> bool:
    return math.isclose(min(values), max(values), abs_tol=1e-12)


def _is_finite(value: Any) -> bool:
    return not isinstance(value, str) and hasattr(value, "__float__") and math.isfinite(value)
