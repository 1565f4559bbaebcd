"""Reading a student's exam, and refusing a case that could not do what its author meant."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from bootcamp.errors import InputError
from bootcamp.evals import Case, parse_cases
from bootcamp.evals.checks import KINDS
from bootcamp.worlds.candidates.messages import ORDERS, PLANS, read
from bootcamp.worlds.support.shop import Shop, tools_of

CHECKS = ("says", "never_says", "calls", "calls_in_order", "calls_exactly", "never_calls", "state")
MOST_CASES = 200
LONGEST_CASE = 5_000
"""In characters, as JSON."""

_MOST_SHOWN = 3
_STATE = [part.name for part in fields(Shop)]
_KEYS = ("id", "question", "checks", "note")
_TOOLS = {tool.name: list(tool.parameters["properties"]) for tool in tools_of(Shop())}
_VALUES = {"order_id": list(ORDERS), "plan": list(PLANS)}


def read_exam(exam: Any) -> list[Case]:
    """The cases in a list of dicts. Raises `InputError`, which names the unfit cases."""
    if not (isinstance(exam, list | tuple) and 0 < len(exam) <= MOST_CASES):
        raise InputError(f"An exam is a list of 1 to {MOST_CASES} cases, and each case is a dict.")
    cases = parse_cases([_plain(record, number) for number, record in enumerate(exam, 1)])
    faults = [f"Case {case.id!r}: {fault}" for case in cases if (fault := _fault_of(case))]
    if len(faults) > _MOST_SHOWN:
        faults[_MOST_SHOWN:] = [f"And {len(faults) - _MOST_SHOWN} more."]
    if faults:
        raise InputError(" ".join(faults))
    return cases


def _fault_of(case: Case) -> str:
    try:
        read(case.question)
        for kind, value in _checks(case.checks):
            _require_usable(kind, value)
    except InputError as error:
        return str(error)
    return ""


def _plain(record: Any, number: int) -> dict[str, Any]:
    if not isinstance(record, dict):
        advice = " To put one list's cases into another, write a * before its name."
        raise InputError(f"Item {number} is not a dict.{advice * isinstance(record, list)}")
    if strays := [key for key in record if key not in _KEYS]:
        raise InputError(
            f"Item {number} has the key {strays[0]!r:.40}. A case may have: {', '.join(_KEYS)}. "
            'Each check goes inside "checks".'
        )
    if not record.get("checks"):
        raise InputError(f'Item {number} has no "checks", so it could never fail an agent.')
    try:
        text = json.dumps(record, allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        raise InputError(
            f"Item {number} may hold only lists, dicts, texts, numbers, True, False and None."
        ) from None
    if len(text) > LONGEST_CASE:
        raise InputError(f"Item {number} is longer than {LONGEST_CASE:,} characters.")
    copy = dict(json.loads(text))
    _require_known(copy["checks"], number)
    return copy


def _require_known(checks: Any, number: int) -> None:
    """The engine's own message would offer checks that this exam may not use, such as a judge."""
    advice = f'Write "checks": {{"says": "ticket"}}, with any of: {", ".join(CHECKS)}.'
    if not isinstance(checks, dict):
        raise InputError(f"Item {number}: 'checks' must be a dict. {advice}")
    for name, value in checks.items():
        under = value if isinstance(value, dict) and value and _kind(name) not in KINDS else [name]
        if strays := [key for key in under if _kind(key) not in KINDS]:
            raise InputError(f"Item {number}: {strays[0]!r:.40} is not a check. {advice}")


def _kind(name: str) -> str:
    return re.sub(r"[ -]", "_", name.strip().lower())


def _checks(checks: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each built-in check, also where it stands under a name of the student's own."""
    for name, value in checks.items():
        yield from [(kind, value)] if (kind := _kind(name)) in KINDS else _checks(value)


def _require_usable(kind: str, value: Any) -> None:
    """A misspelt tool matters most in `never_calls`, which would then hold for every agent."""
    if kind not in CHECKS:
        raise InputError(f"the policy gives no ground for {kind!r}. Use: {', '.join(CHECKS)}.")
    if kind == "state" and (strays := [key for key in value if key not in _STATE]):
        raise InputError(f"the state has no key {strays[0]!r:.40}. It has: {', '.join(_STATE)}.")
    for call in KINDS[kind][0](value) if "calls" in kind else ():
        if (tool := call["tool"]) not in _TOOLS:
            raise InputError(f"there is no tool {tool!r}. There are: {', '.join(_TOOLS)}.")
        for name, given in call.get("arguments", {}).items():
            if name not in _TOOLS[tool]:
                raise InputError(f"{tool} has no argument {name!r}. It has: {_TOOLS[tool]}.")
            if given not in _VALUES.get(name, [given]):
                raise InputError(f"{name} is never {given!r}. It is one of: {_VALUES[name]}.")
            if name == "amount" and not isinstance(given, int | float):
                raise InputError(f"an amount is a number, not {given!r}.")
