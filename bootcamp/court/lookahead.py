"""Look-ahead: a run that read something before it could have been known.

An event that reads has `at`, the time when it happened. It also has `known_at`, which maps each
thing that it read to the time when that thing first existed.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar

from bootcamp.errors import InputError
from bootcamp.traces import Event, Trace

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Leak:
    """The event at `position` in `run` read `source` at time `at`, `early` minutes too soon."""

    run: str
    position: int
    source: str
    at: float
    early: float


@dataclass(frozen=True, slots=True)
class Quarantine:
    """Runs in three groups: `clean`, `touched` by a leak, and `unstamped` (no times to check)."""

    clean: tuple[Trace, ...]
    touched: tuple[Trace, ...]
    unstamped: tuple[Trace, ...]


def find_leaks(trace: Trace) -> list[Leak]:
    """Each thing that the run read before it existed. Reading it at that very moment is fair."""
    return [
        Leak(trace.id, position, source, at, known - at)
        for position, event in enumerate(trace)
        for source, at, known in _stamps(event, f"Event {position} of {trace.id}")
        if known > at
    ]


def quarantine(traces: Iterable[Trace]) -> Quarantine:
    """Set aside each run with a leak, whole, since every later step may depend on the leak."""
    clean, touched, unstamped = [], [], []
    for trace in traces:
        if find_leaks(trace):
            touched.append(trace)
        elif any(event.get("known_at") for event in trace):
            clean.append(trace)
        else:
            unstamped.append(trace)
    return Quarantine(tuple(clean), tuple(touched), tuple(unstamped))


def first_peek(
    compute: Callable[[Sequence[Item]], Iterable[Any]], history: Sequence[Item]
) -> int | None:
    """The first position whose value changes when the future is cut off, or None.

    This needs no stamps. `compute` gives one value for each item of the history that it is handed,
    and is called once for each length.
    """
    whole = _values(compute, history)
    for position, value in enumerate(whole):
        then = _values(compute, history[: position + 1])[-1]
        if not (then == value or (then != then and value != value)):  # NaN matches NaN
            return position
    return None


def _values(
    compute: Callable[[Sequence[Item]], Iterable[Any]], history: Sequence[Item]
) -> list[Any]:
    values = list(compute(history))
    if len(values) != len(history):
        raise InputError(
            f"The function gave {len(values)} values for {len(history)} items. "
            "Give one for each, with None where there is not yet enough history."
        )
    return values


def _stamps(event: Event, name: str) -> list[tuple[str, float, float]]:
    if not (known_at := event.get("known_at")):
        return []
    if "at" not in event or not isinstance(known_at, Mapping):
        raise InputError(f"{name} needs a time in `at`, and `known_at` as {{source: time}}.")
    at = minutes(event["at"])
    return [(source, at, minutes(known)) for source, known in known_at.items()]


def minutes(time: object) -> float:
    """A number as it is, and a date as minutes since 1970. A date with no zone is UTC."""
    if isinstance(time, datetime):
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() / 60
    if isinstance(time, int | float) and not isinstance(time, bool) and math.isfinite(time):
        return time
    try:
        return minutes(_parsed(str(time).strip()))
    except ValueError:
        raise InputError(f"{time!r} is not a time. Use a number or an ISO 8601 date.") from None


def _parsed(text: str) -> float | datetime:
    try:
        number = float(text)
    except ValueError:
        return datetime.fromisoformat(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number
