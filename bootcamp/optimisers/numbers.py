"""One check for every number that comes from a user, a file or a model."""

import math
from typing import Any

from bootcamp.errors import InputError


def is_finite(value: Any) -> bool:
    """A number that is safe to compare and to convert. True and False count, as 1 and 0."""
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
