"""An exercise's contract: every input that its text allows, and which results are right.

Each rule tries one promise, on inputs chosen for it. Wrong answers also hide where two promises
meet, so the `together` rule tries a fixed sample of the contract. The audit tries far more.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

from graders.answers import plain
from graders.rules.broken import Arguments, RuleBroken
from graders.rules.compare import identical, same

if TYPE_CHECKING:
    from graders.rules.answer import Answer, Call
    from graders.rules.draw import Draw

_SIZES = (0, 1, 2, 3, 4, 5, 6, 8, 3, 4, 5, 6, 8, 12)
_LONG, _ROUNDS_PER_LONG = 40, 4
_SMALL_SIZES, _SMALL_DRAWS = (1, 2, 2, 3, 3, 4), 500
_WHY = "Each rule holds on its own examples, but the result for this input is wrong."
_HINT = "Work this input out by hand, from the exercise's text. Where does your code differ?"


@dataclass(frozen=True, slots=True)
class Raised:
    """Stands for the result of a call that raised an error of this name."""

    name: str

    def __repr__(self) -> str:
        return f"({self.name})"


def sizes(count: int) -> Iterator[int]:
    """The size to ask for in each of `count` draws: mostly up to 12, and now and then 40."""
    return islice(cycle((*_SIZES * _ROUNDS_PER_LONG, _LONG)), count)


@dataclass(frozen=True)
class Contract:
    """What one function exercise allows and promises.

    `inputs(draw, size)` makes one input: the argument itself, or a tuple if there are several.
    `size` says roughly how long its lists should be.

    `reference` takes the same arguments as the answer, and leaves them unchanged. A result is
    right if `equal(got, expected)`. Where many results are right, give `require(given, got)`
    instead, which raises `RuleBroken` for a wrong one. With neither, only the audit can use the
    contract, and it takes the lesson's solution as the reference.

    `may_raise` names errors that are results too, which are compared as `Raised`. With
    `keeps_input`, changing the arguments is wrong. `count` is how many inputs `together` tries.
    """

    inputs: Callable[[Any, int], Any]
    _: KW_ONLY
    reference: Callable[..., Any] | None = None
    equal: Callable[[Any, Any], bool] = same
    require: Callable[[Any, Any], None] | None = None
    may_raise: Collection[str] = ()
    keeps_input: bool = False
    count: int = 200
    _drawn: list[Any] = field(default_factory=list, init=False, repr=False, compare=False)

    def accepts(self, given: Any, got: Any, expected: Any) -> bool:
        """Whether `got` is right, where a right answer gave `expected`."""
        if self.require is None:
            return self.equal(got, expected)
        try:
            self.require(given, got)
        except RuleBroken:
            return False
        return True

    def try_sample(self, answer: Answer, draw: Draw) -> None:
        """Raise `RuleBroken` if the answer is wrong on the sample, which no seed changes."""
        if not self._drawn:
            draw.seed("sample")
            self._drawn.extend([self.inputs(draw, size) for size in sizes(self.count)])
        if not (wrong := list(self._wrong(answer, self._drawn))):
            return
        # Few answers get here, so there is time to look for an input that is easier to read.
        draw.seed("small")
        small = [self.inputs(draw, size) for size in islice(cycle(_SMALL_SIZES), _SMALL_DRAWS)]
        wrong += self._wrong(answer, small)
        raise min(wrong, key=lambda pair: len(plain.dumps(pair[0].given)))[1]

    def _wrong(self, answer: Answer, inputs: Iterable[Any]) -> Iterator[tuple[Call, RuleBroken]]:
        for call in answer.over(inputs, may_raise=self.may_raise, watch=self.keeps_input):
            try:
                self._require_right(call)
            except RuleBroken as broken:
                yield call, broken

    def _require_right(self, call: Call) -> None:
        given, got = call.given, Raised(call.raised) if call.raised else call.got
        if call.after is not given and not identical(call.after, given):
            why = "Your function changed the input that it was given."
            raise RuleBroken(given=given, why=why, hint="Build a new value, and return that.")
        several = isinstance(given, Arguments)
        row = tuple(given.values()) if several else (given,)
        if self.require:
            try:
                self.require(row if several else given, got)
            except RuleBroken as broken:
                broken.given = given
                raise
        elif not self.equal(got, expected := self._expected(row)):
            raise RuleBroken(given=given, got=got, expected=expected, why=_WHY, hint=_HINT)

    def _expected(self, row: tuple[Any, ...]) -> Any:
        assert self.reference
        try:
            return self.reference(*row)
        except Exception as error:
            if type(error).__name__ not in self.may_raise:
                raise
            return Raised(type(error).__name__)
