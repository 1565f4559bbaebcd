"""Held-back data gives one honest answer. After that it is consumed."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from typing import Any

from bootcamp.errors import InputError
from bootcamp.optimisers.gates import Measurements
from bootcamp.optimisers.memory import Entry, Memory, as_stored, parts_of


class Consumed(InputError):
    """The period has been looked at, so a result on it would no longer be a fair test."""


def look_once(
    memory: Memory,
    period: str,
    covers: Iterable[int | str],
    frozen: Mapping[str, Any],
    measure: Callable[[dict[str, Any]], Measurements],
) -> Measurements:
    """Measure a frozen candidate on held-back data, and store that the data is now consumed.

    Asking again about the same candidate repeats the stored result, which reveals nothing new.
    Any other use of any part of `covers`, under any name, raises `Consumed`.
    """
    from filelock import FileLock

    parts, asked = parts_of(covers), as_stored(dict(frozen))
    with FileLock(f"{memory.path}.lock") if memory.path else nullcontext():
        for earlier in memory.entries:
            if earlier["kind"] == "consumed" and _names(parts) & _names(earlier["covers"]):
                return _repeated(earlier, parts, asked)
        result = {"frozen": asked, "measurements": dict(measure(dict(frozen)))}
        memory.add({"kind": "consumed", "period": period, "covers": parts, "result": result})
    return dict(result["measurements"])


def _repeated(earlier: Entry, parts: list[int | str], frozen: Mapping[str, Any]) -> Measurements:
    result = earlier.get("result")
    if result and result["frozen"] == frozen and _names(parts) == _names(earlier["covers"]):
        return dict(result["measurements"])
    raise Consumed(
        f"The {earlier['period']!r} period is consumed: it has been looked at, and whatever was "
        "chosen since may have been fitted to it. Test on data that nobody has seen."
    )


def _names(parts: Iterable[int | str]) -> set[str]:
    return set(map(str, parts))
