"""Checks on what callers pass in, so that bad data gives an error and never a wrong figure."""

import math
from collections.abc import Iterable, Sized
from typing import Any

from bootcamp.errors import InputError


def numbers(values: Iterable[Any], name: str, fewest: int = 1) -> list[float]:
    """Finite numbers, with True and False as 1 and 0."""
    found = []
    for position, value in enumerate(values):
        if not _is_finite(value):
            raise InputError(f"{name}[{position}] is {value!r:.40}, not a finite number.")
        found.append(float(value))
    if len(found) < fewest:
        raise InputError(f"{name} needs {fewest} or more values, and has {len(found)}.")
    return found


def outcomes(values: Iterable[Any], name: str) -> list[bool]:
    """Passes and failures. Text is refused, because "fail" would count as true."""
    found = list(values)
    for position, value in enumerate(found):
        if not _is_finite(value) or value not in (0, 1):
            raise InputError(f"{name}[{position}] is {value!r:.40}. Use True or False.")
    if not found:
        raise InputError(f"{name} is empty.")
    return [bool(value) for value in found]


def require_pairs(**samples: Sized) -> None:
    """Insist that the samples line up, item for item."""
    if len({len(sample) for sample in samples.values()}) > 1:
        sizes = " and ".join(f"{name} has {len(sample)}" for name, sample in samples.items())
        raise InputError(f"These must line up item for item, but {sizes}.")


def require_confidence(confidence: float) -> None:
    """Insist on a share, since 95 is a common slip for 0.95."""
    if not 0 < confidence < 1:
        raise InputError(f"confidence is {confidence!r}. Give a share such as 0.95.")


def _is_finite(value: Any) -> bool:
    return not isinstance(value, str) and hasattr(value, "__float__") and math.isfinite(value)
