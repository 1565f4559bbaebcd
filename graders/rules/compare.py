"""Comparing plain data: exactly, or allowing for differences that do not matter."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeGuard

Place: TypeAlias = tuple[Any, ...]
"""The keys and positions that lead to a value inside another."""


def identical(a: Any, b: Any) -> bool:
    """Equal, with the same types and key order throughout. NaN equals NaN."""
    if type(a) is not type(b):
        return False
    if isinstance(a, dict):
        return list(a) == list(b) and all(map(identical, a.values(), b.values()))
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(identical, a, b))
    return bool(a == b or (a != a and b != b))


def same(a: Any, b: Any, tolerance: float = 1e-6) -> bool:
    """Equal for practical purposes: 2 is 2.0, a tuple is a list, and key order is free.

    True is not 1, and numbers may differ by `tolerance`, relatively or absolutely.
    """
    if is_number(a) and is_number(b):
        return math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance)
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key], tolerance) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(same(x, y, tolerance) for x, y in zip(a, b, strict=True))
    return identical(a, b)


def close(a: Any, b: Any) -> bool:
    """The same, or numbers that differ by no more than rounding to two decimal places can."""
    return same(a, b) or (is_number(a) and is_number(b) and abs(a - b) < 0.005001)


def same_items(got: Any, expected: Iterable[str | float]) -> bool:
    """A list, tuple or set of just these names or numbers, each as often, in any order."""
    return (
        isinstance(got, list | tuple | set | frozenset)
        and all(isinstance(item, str) or is_number(item) for item in got)
        and Counter(got) == Counter(expected)
    )


def same_groups(got: Any, expected: Mapping[Any, Iterable[str | float]]) -> bool:
    """A dict with just these keys, and `same_items` under each."""
    return (
        isinstance(got, dict)
        and got.keys() == expected.keys()
        and all(same_items(got[key], items) for key, items in expected.items())
    )


def is_number(value: object) -> TypeGuard[float]:
    """A finite int or float that is safe to do arithmetic on. A bool is not one."""
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def first_difference(a: Any, b: Any, equal: Callable[[Any, Any], bool] = identical) -> Place:
    """The deepest place that both values have and that holds their first difference."""
    places: list[Any] = []
    if isinstance(a, dict) and isinstance(b, dict) and a.keys() == b.keys():
        places = list(a)
    elif isinstance(a, list | tuple) and isinstance(b, list | tuple) and len(a) == len(b):
        places = list(range(len(a)))
    for place in places:
        if not equal(a[place], b[place]):
            return (place, *first_difference(a[place], b[place], equal))
    return ()
