"""Contracts: every input that an exercise's text allows, and which results are acceptable.

They live in a chapter's `instructor/contracts.py`. Only the audit reads them, to tell whether an
answer that passes the rules is really right.
"""

import runpy
from collections.abc import Callable, Collection
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.rules import Draw, Raised, same

__all__ = ["Raised"]


def _same_result(given: Any, got: Any, expected: Any) -> bool:
    return same(got, expected)


@dataclass(frozen=True, slots=True)
class Contract:
    """What one function exercise promises, written from the lesson and not from the rules.

    `inputs(draw, size)` makes one input: the argument itself, or a tuple if there are several.
    `size` runs from 0 to 8, and says roughly how long its lists should be.
    `accepts(given, got, expected)` says whether `got` is right where the solution gave `expected`.
    `may_raise` names errors that are part of a right answer. `accepts` gets them as `Raised`.
    `keeps_input` is for an exercise whose answer must leave its arguments unchanged.
    """

    exercise: str
    inputs: Callable[[Draw, int], Any]
    _: KW_ONLY
    accepts: Callable[[Any, Any, Any], bool] = _same_result
    may_raise: Collection[str] = ()
    keeps_input: bool = False


def contracts_file(chapter: Chapter) -> Path:
    return chapter.lesson.with_name("contracts.py")


def read_contracts(chapter: Chapter) -> dict[str, Contract]:
    """The chapter's contracts by exercise id, from the list `CONTRACTS` in its file."""
    path = contracts_file(chapter)
    if not path.is_file():
        return {}
    try:
        listed = runpy.run_path(str(path)).get("CONTRACTS")
    except Exception as error:
        raise InputError(f"{path} raised {error!r} as it was read.") from error
    if not isinstance(listed, list) or not all(isinstance(item, Contract) for item in listed):
        raise InputError(f"{path} should end with a list: CONTRACTS = [Contract(...), ...].")
    functions = [exercise.id for exercise in chapter.exercises() if exercise.parameters]
    contracts: dict[str, Contract] = {}
    for contract in listed:
        if contract.exercise not in functions:
            raise InputError(
                f"{path} names {contract.exercise!r}, which is not a function exercise of "
                f"{chapter.id}. Those are: {', '.join(functions) or 'none'}."
            )
        if contracts.setdefault(contract.exercise, contract) is not contract:
            raise InputError(f"{path} has two contracts for {contract.exercise}.")
    return contracts
