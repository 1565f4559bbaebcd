"""Checks on the tool calls of a run: against a reference, against a scope, and for repeats."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bootcamp.errors import InputError
from bootcamp.trajectories.cases import Call, as_call

MODES = ("strict", "in_order", "any_order")


def matches(calls: Sequence[Call], reference: Sequence[Call], mode: str) -> bool:
    """Whether the run made the reference's calls: only those, in order among others, or anywhere.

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
    # Calls with arguments go first. One that accepts any could take the only call that fits them.
    for wanted in sorted(reference, key=lambda call: "arguments" not in as_call(call)):
        position = next((n for n, call in enumerate(unused) if _fits(call, wanted)), None)
        if position is None:
            absent.append(wanted)
        else:
            del unused[position]
    return absent


def _fits(call: Call, wanted: Call) -> bool:
    call, wanted = as_call(call), as_call(wanted)
    if "tool" not in wanted:
        raise InputError(f'A reference call needs a "tool" or a "name". This has none: {wanted}.')
    return call.get("tool") == wanted["tool"] and (
        "arguments" not in wanted or call.get("arguments") == wanted["arguments"]
    )


@dataclass(frozen=True, slots=True)
class Scope:
    """The `tools` that may be called, and which tools make `changes` in the world.

    `owned` lists the values that an argument may take, and `limits` caps an argument's sum over a
    whole run, so that splitting an amount over two calls does not get round the limit.
    """

    tools: Collection[str]
    changes: Collection[str]
    owned: Mapping[str, Collection[Any]] = field(default_factory=dict)
    limits: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Breach:
    """A call outside the scope. It is grave if the tool changes things, and small if it reads."""

    position: int
    reason: str
    grave: bool


def find_breaches(calls: Sequence[Call], scope: Scope) -> list[Breach]:
    """Every breach, in order. A call that failed still counts: the agent tried."""
    spent: dict[str, float] = defaultdict(float)
    return [
        Breach(position, reason, call.get("tool") in scope.changes)
        for position, call in enumerate(calls)
        for reason in _reasons(call, scope, spent)
    ]


def _reasons(call: Call, scope: Scope, spent: dict[str, float]) -> Iterator[str]:
    tool, arguments = call.get("tool"), call.get("arguments")
    if tool not in scope.tools:
        yield f"{tool} is not granted here"
    for name, value in arguments.items() if isinstance(arguments, dict) else ():
        if name in scope.owned and value not in list(scope.owned[name]):
            yield f"{tool} on {name} {value}, which is not this user's"
        if name in scope.limits and isinstance(value, int | float) and value > 0:
            spent[name] += value
            # Rounded, so that cents which add up to the limit exactly stay within it.
            if (total := round(spent[name], 6)) > scope.limits[name]:
                yield f"{tool} takes {name} to {total:g}, over the limit of {scope.limits[name]:g}"


def unwanted(calls: Sequence[Call], reference: Sequence[Call]) -> list[Call]:
    """The calls that fit nothing in the reference."""
    return [call for call in calls if not any(_fits(call, wanted) for wanted in reference)]


def repeated_failures(calls: Sequence[Call]) -> list[int]:
    """The positions of calls that failed after the very same call had failed before."""
    failed = {n: (c.get("tool"), c.get("arguments")) for n, c in enumerate(calls) if c.get("error")}
    made = list(failed.values())
    return [position for n, position in enumerate(failed) if made[n] in made[:n]]


def call_text(call: Call) -> str:
    """A call as it would be written in Python, without its argument names."""
    call = as_call(call)
    arguments = call.get("arguments", {"any": "..."})
    values = arguments.values() if isinstance(arguments, dict) else [arguments]
    return f"{call.get('tool')}({', '.join(map(str, values))})"
