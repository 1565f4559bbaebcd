"""How far a pass rate or a mean score could be from the truth."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from statistics import NormalDist, fmean

from bootcamp.errors import InputError
from bootcamp.stats.estimates import Estimate
from bootcamp.stats.samples import numbers, require_confidence, require_pairs


def wilson(passes: int, total: int, confidence: float = 0.95) -> Estimate:
    """A pass rate over independent cases. The interval stays honest at 0% and 100%."""
    require_confidence(confidence)
    if not (0 <= passes <= total and total >= 1) or passes % 1 or total % 1:
        raise InputError(f"{passes} passes out of {total} is not a count. Give, say, 3 and 8.")
    # SciPy has this formula, but takes longer to import than most notebooks take to run.
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    reach = z * math.sqrt(passes * (total - passes) / total + z * z / 4)
    low = (passes + z * z / 2 - reach) / (total + z * z) if passes else 0
    high = (passes + z * z / 2 + reach) / (total + z * z) if passes < total else 1
    return Estimate(float(passes / total), float(low), float(high))


def standard_error(scores: Iterable[float]) -> float:
    """The standard error of the mean, if every score is independent of the others."""
    from scipy.stats import sem

    return float(sem(numbers(scores, "scores", fewest=2)))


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
    """A mean with Student's t interval, on the clustered error if `clusters` is given."""
    from scipy.stats import t

    require_confidence(confidence)
    values = numbers(scores, "scores", fewest=2)
    names = list(range(len(values)) if clusters is None else clusters)
    error = clustered_error(values, names)
    margin = error * float(t.ppf((1 + confidence) / 2, len(set(names)) - 1))
    mean = fmean(values)
    return Estimate(mean, mean - margin, mean + margin)
