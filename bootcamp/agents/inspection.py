"""Questions to ask of a recorded run: is it complete, and where did it go wrong?"""

from collections.abc import Iterable
from itertools import zip_longest

from bootcamp.traces import Event

REQUIRED_FIELDS = {
    "llm_call": (
        *("model", "prompt", "tools", "response"),
        *("input_tokens", "output_tokens", "duration_ms", "cost", "error"),
    ),
    "tool_call": ("tool", "arguments", "result", "duration_ms", "error"),
}
MAY_BE_NONE = ("result", "error")
BEHAVIOUR_FIELDS = ("kind", "response", "tool", "arguments", "result", "error")


def missing_fields(events: Iterable[Event]) -> dict[int, list[str]]:
    """For each incomplete step, by position, the required fields that were not recorded."""
    missing = {
        position: [
            name
            for name in REQUIRED_FIELDS.get(event.get("kind", ""), ())
            if name not in event or (event[name] is None and name not in MAY_BE_NONE)
        ]
        for position, event in enumerate(events)
    }
    return {position: names for position, names in missing.items() if names}


def first_wrong_step(events: Iterable[Event], limit_ms: float) -> int | None:
    """The position of the first tool call that failed and never worked on a later try.

    A call failed if it has an error, or if it ran into `limit_ms`, whatever it then returned.
    """
    calls = [(n, event) for n, event in enumerate(events) if event.get("kind") == "tool_call"]
    worked = [(n, call) for n, call in calls if not _failed(call, limit_ms)]
    for position, call in calls:
        retries = (later for n, later in worked if n > position and _asks(later) == _asks(call))
        if _failed(call, limit_ms) and not any(retries):
            return position
    return None


def first_divergence(before: Iterable[Event], after: Iterable[Event]) -> int | None:
    """The first position at which two runs behave differently. Time, cost and ids do not count."""
    pairs = enumerate(zip_longest(before, after))
    differing = (
        position
        for position, (a, b) in pairs
        if a is None or b is None or any(a.get(name) != b.get(name) for name in BEHAVIOUR_FIELDS)
    )
    return next(differing, None)


def _failed(call: Event, limit_ms: float) -> bool:
    return bool(call.get("error")) or (call.get("duration_ms") or 0) >= limit_ms


def _asks(call: Event) -> tuple[object, object]:
    return call.get("tool"), call.get("arguments")
