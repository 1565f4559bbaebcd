"""What a judge decided about one item."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from bootcamp.errors import InputError

Item = TypeVar("Item")
Verdict: TypeAlias = Literal["pass", "fail", "malformed"]


@dataclass(frozen=True, slots=True)
class Ruling:
    """`malformed` means that no verdict could be read. A ruling is true only if it is a pass."""

    verdict: Verdict
    reason: str = ""
    score: float | None = None

    def __bool__(self) -> bool:
        return self.verdict == "pass"


Gate: TypeAlias = Callable[[Item], Ruling | bool]
"""Any judge of one item: a model, a rule, or a function of your own."""


def ruling_of(gate: Gate[Item], item: Item) -> Ruling:
    """A gate's answer as a ruling. Text is refused, because "fail" would count as true."""
    answer = gate(item)
    if isinstance(answer, Ruling):
        return answer
    if answer not in (True, False):
        raise InputError(f"A judge returned {answer!r:.60}. Return True, False or a Ruling.")
    return Ruling("pass" if answer else "fail")
