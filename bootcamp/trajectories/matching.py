"""Compare the calls that a run made with a reference."""

from collections.abc import Sequence

from bootcamp.errors import InputError
from bootcamp.trajectories.cases import Call

MODES = ("strict", "in_order", "any_order")


def matches(calls: Sequence[Call], reference: Sequence[Call], mode: str) -> bool:
    """Whether `calls` hold the reference: alone, in order among others, or in any order.

    A reference call with no `arguments` key accepts any arguments.
    """
    if mode == "strict":
        return len(calls) == len(reference) and all(map(_fits, calls, reference))
    if mode == "in_order":
        remaining = iter(calls)
        return all(any(_fits(call, wanted) for call in remaining) for wanted in reference)
    if mode == "any_order":
        return not missing(calls, reference)
    raise InputError(f"There is no mode {mode!r}. Choose from: {', '.join(MODES)}.")


def missing(calls: Sequence[Call], reference: Sequence[Call]) -> list[Call]:
    """The reference calls that were not made. One call can stand for only one of them."""
    unused, absent = list(calls), []
    # The particular go first, or one that accepts anything could take the only call that fits them.
    for wanted in sorted(reference, key=lambda call: "arguments" not in call):
        position = next((n for n, call in enumerate(unused) if _fits(call, wanted)), None)
        if position is None:
            absent.append(wanted)
        else:
            del unused[position]
    return absent


def _fits(call: Call, wanted: Call) -> bool:
    return call.get("tool") == wanted["tool"] and (
        "arguments" not in wanted or call.get("arguments") == wanted["arguments"]
    )
