"""The true pass rate, worked back from an imperfect judge's verdicts and its known error rates."""

import math
from collections.abc import Iterable

from bootcamp.errors import InputError
from bootcamp.judges.agreement import Agreement, as_booleans
from bootcamp.judges.rulings import Ruling
from bootcamp.stats import Estimate, normal_reach, require_confidence, score_interval, wilson


def corrected_pass_rate(
    verdicts: Iterable[Ruling | bool], measured: Agreement, confidence: float = 0.95
) -> Estimate:
    """The share of truly good items among those that `verdicts` were sampled from.

    `measured` is the same judge on other, labelled items of the same sort. The interval allows
    for the noise in both samples, and is 0 to 1 when the labels cannot tell the judge from a coin.
    """
    require_confidence(confidence)
    said = as_booleans(verdicts, "verdicts")
    if measured.good_passed * measured.bad <= measured.bad_passed * measured.good:
        raise InputError(
            "This judge passes bad items at least as often as good ones, "
            "so its verdicts say nothing about the true rate. Mend the judge first."
        )
    floor, ceiling = 1 - measured.true_negative_rate, measured.true_positive_rate
    rate = _clipped((sum(said) / len(said) - floor) / (ceiling - floor))
    low, high = _plausible_rates(said, measured, normal_reach(confidence))
    if high <= 0 or low >= 1:
        raise InputError(
            f"The judge passed {sum(said) / len(said):.0%}, and its error rates allow only "
            f"{floor:.0%} to {ceiling:.0%}. Label items more like the ones being judged."
        )
    return Estimate(rate, min(rate, _clipped(low)), max(rate, _clipped(high)))


def combined_pass_rate(
    verdicts: Iterable[Ruling | bool], measured: Agreement, confidence: float = 0.95
) -> Estimate:
    """The share of good items, from labels and verdicts together.

    The labelled items must be a random sample of the same work as `verdicts`. The labels say how
    many of the judge's passes and fails are good, and the verdicts say how many it passes. The
    better the judge, the narrower this is than the labels counted alone.
    """
    require_confidence(confidence)
    said, reach = as_booleans(verdicts, "verdicts"), normal_reach(confidence)
    passes = measured.good_passed + measured.bad_passed
    fails = measured.good_failed + measured.bad_failed
    if not passes or not fails:
        return wilson(measured.good, passes + fails, confidence)
    total = len(said) + passes + fails
    weight = (sum(said) + passes) / total
    if_passed, if_failed = measured.good_passed / passes, measured.good_failed / fails
    rate = weight * if_passed + (1 - weight) * if_failed
    variance = (
        weight**2 * _smoothed(measured.good_passed, passes)[1]
        + (1 - weight) ** 2 * _smoothed(measured.good_failed, fails)[1]
        + (if_passed - if_failed) ** 2 * weight * (1 - weight) / total
    )
    return score_interval(rate, rate * (1 - rate) / variance, reach)


def _plausible_rates(said: list[bool], measured: Agreement, z: float) -> tuple[float, float]:
    """Fieller's interval: each rate whose predicted share of passes is within z errors of ours.

    The prediction is rate * ceiling + (1 - rate) * floor, so the ends solve a quadratic.
    """
    seen, seen_variance = _smoothed(sum(said), len(said))
    ceiling, ceiling_variance = _smoothed(measured.good_passed, measured.good)
    floor, floor_variance = _smoothed(measured.bad_passed, measured.bad)
    a = (ceiling - floor) ** 2 - z**2 * (ceiling_variance + floor_variance)
    b = (seen - floor) * (ceiling - floor) - z**2 * floor_variance
    c = (seen - floor) ** 2 - z**2 * (seen_variance + floor_variance)
    if a <= 0:
        return 0.0, 1.0
    spread = math.sqrt(max(0.0, b**2 - a * c))
    return (b - spread) / a, (b + spread) / a


def _smoothed(count: int, total: int) -> tuple[float, float]:
    """A share and its variance. One extra pass and failure keep 20 of 20 from looking certain."""
    share = (count + 1) / (total + 2)
    return share, share * (1 - share) / (total + 2)


def _clipped(rate: float) -> float:
    return min(1.0, max(0.0, rate))
