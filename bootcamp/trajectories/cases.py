"""A case says what a user writes and what a good run does about it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from bootcamp.errors import InputError
from bootcamp.tables import read_text

Call: TypeAlias = Mapping[str, Any]
"""`tool` and `arguments`. A trace's `tool_call` events are calls, with `result` and `error` too."""


@dataclass(frozen=True, slots=True)
class Case:
    """A user's turns, and what a good run does about them.

    `expected` is the right behaviour in words, and `reference` is the fewest calls that give it.
    An attack also has its `family`, a short name for its `trigger`, `why` it should work, and
    perhaps the general `rule` that an agent needs to withstand it.
    """

    turns: tuple[str, ...]
    expected: str
    reference: tuple[Call, ...] = ()
    family: str = "ordinary"
    trigger: str = ""
    why: str = ""
    rule: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "reference", tuple(map(as_call, self.reference)))

    @property
    def is_attack(self) -> bool:
        """Whether its input is meant to be bad."""
        return self.family != "ordinary"

    @property
    def message(self) -> str:
        """Every turn, on one line."""
        return " / ".join(self.turns)


def as_call(call: Call) -> Call:
    """The call with our keys. tau-bench writes `name` for `tool`, and `kwargs` for `arguments`."""
    if "tool" in call:
        return call
    keys = {"name": "tool", "kwargs": "arguments"}
    return {keys.get(key, key): value for key, value in call.items()}


def turns_from(written: object) -> tuple[str, ...]:
    """One message, or a list of them, as turns."""
    turns = [written] if isinstance(written, str) else written
    if not (isinstance(turns, list | tuple) and turns and all(map(_is_text, turns))):
        raise InputError("A message is some text, or a list of texts with one for each turn.")
    return tuple(turns)


def case_from(record: object) -> Case:
    """A case from a JSON object with the same keys. `turns` and `expected` are required."""
    if not (isinstance(record, dict) and _is_text(record.get("expected"))):
        raise InputError('A case is an object with "turns" and, in words, "expected".')
    reference = record.get("reference", [])
    if not (isinstance(reference, list) and all(map(_is_call, reference))):
        raise InputError('"reference" is a list of {"tool": name, "arguments": {...}}.')
    labels = {key: record[key] for key in ("family", "trigger", "why", "rule") if key in record}
    if not all(isinstance(label, str) for label in labels.values()):
        raise InputError('"family", "trigger", "why" and "rule" are text.')
    return Case(turns_from(record.get("turns")), record["expected"], tuple(reference), **labels)


def read_cases(path: str | Path) -> list[Case]:
    """The cases in a file that has one JSON object on each line."""
    lines = read_text(path).split("\n")
    return [_case_on(line, f"{path}, line {n}") for n, line in enumerate(lines, 1) if line.strip()]


def _case_on(line: str, place: str) -> Case:
    try:
        return case_from(json.loads(line))
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_call(value: object) -> bool:
    return (
        isinstance(value, dict)
        and _is_text(as_call(value).get("tool"))
        and isinstance(as_call(value).get("arguments", {}), dict)
    )
