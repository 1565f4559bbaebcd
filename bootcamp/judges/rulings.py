"""What a judge decided about one item."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from bootcamp.errors import InputError

Item = TypeVar("Item")
RulingWord: TypeAlias = Literal["pass", "fail", "malformed"]


@dataclass(frozen=True, slots=True)
class Ruling:
    """A verdict with its reason. `malformed` means that no verdict could be read from the reply.

    In an `if`, only a pass counts as true. `unread` holds the sentences of its prompt that a fake
    judge could not read.
    """

    verdict: RulingWord
    reason: str = ""
    score: float | None = None
    unread: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict == "pass"


GateFunction: TypeAlias = Callable[[Item], Ruling | bool]
"""Any judge of one item: a model, a rule, or a function of your own."""


def ruling_of(gate: GateFunction[Item], item: Item) -> Ruling:
    """A gate's answer as a ruling. Text is refused, because "fail" would count as true."""
    answer = gate(item)
    if isinstance(answer, Ruling):
        return answer
    if answer not in (True, False):
        raise InputError(f"A judge returned {answer!r:.60}. Return True, False or a Ruling.")
    return Ruling("pass" if answer else "fail")
