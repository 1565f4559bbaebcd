"""A student's function as a rule sees it: inputs go out in a batch, plain data comes back."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from graders.answers import plain
from graders.answers.refusal import name_of
from graders.rules.broken import Arguments, RuleBroken
from graders.rules.compare import same
from graders.rules.exercise import Exercise
from graders.scorecard.text import error_line, hidden_builtin_advice

_LONGEST_LINE = 120


class Source(Protocol):
    """Where an answer lives: in this process, or in a kernel. Nothing it says is trusted."""

    def describe(self) -> Any:
        """What `graders.answers.calls.describe` made of the answer."""

    def call(self, request: dict[str, Any]) -> Any:
        """What `graders.answers.calls.call_each` returned. Raises `Halted` if it never did."""

    def explain(self, error: dict[str, Any]) -> str:
        """A beginner's explanation of an error that the answer raised, if there is one."""


class Halted(Exception):
    """The answer never came back from the input at `position`."""

    def __init__(self, position: int, why: str) -> None:
        super().__init__(why)
        self.position = position


class Unwritten(Exception):
    """The answer is still the starter's stub."""


class Unusable(RuleBroken):
    """The answer raised an error, or gave something that is not plain data.

    If several rules meet the same fault, only the first reports it.
    """


class Unfinished(RuleBroken):
    """The answer never returned, so no further rule is tried."""


@dataclass(frozen=True, slots=True)
class Call:
    """One call of the answer. `raised` names its error, if any.

    `given` holds the arguments as they were sent. With `watch=True`, `after` holds them as the
    call left them.
    """

    given: Any
    got: Any
    raised: str
    after: Any


class Answer:
    """The function under test.

    An input is the argument itself if the exercise has one parameter, and otherwise a tuple of
    arguments. They are passed by position, since students rename parameters.
    """

    def __init__(self, exercise: Exercise, source: Source) -> None:
        self._exercise = exercise
        self._source = source
        self._forbids = [name_of(target) for target in exercise.forbids]

    def over(
        self, inputs: Iterable[Any], *, may_raise: Collection[str] = (), watch: bool = False
    ) -> list[Call]:
        """Call the answer on each input, in order and in one batch.

        An exception breaks the rule unless its type is named in `may_raise`.
        """
        single = len(self._exercise.parameters) == 1
        rows = [[given] if single else list(given) for given in inputs]
        packed = list(map(plain.pack, rows))
        try:
            outcomes = self._source.call(
                {"inputs": packed, "forbids": self._forbids, "watch": watch}
            )
        except Halted as halted:
            row = rows[max(0, min(halted.position, len(rows) - 1))]
            hint = "Call it on this input yourself. Does every loop in it come to an end?"
            raise Unfinished(given=self._named(row), why=str(halted), hint=hint) from None
        if not _well_formed(outcomes, len(rows)):
            raise Unusable(why="The notebook sent back a reply that the grader could not read.")
        if outcomes and all(o.get("raised") == "NotImplementedError" for o in outcomes):
            raise Unwritten
        # Smallest first, so that of several errors the easiest to read is the one reported.
        order = sorted(range(len(rows)), key=lambda position: len(packed[position]))
        calls = {n: self._call(rows[n], outcomes[n], may_raise) for n in order}
        return [calls[position] for position in range(len(rows))]

    def expect(
        self,
        cases: Iterable[tuple[Any, Any]],
        *,
        why: str,
        hint: str = "",
        equal: Callable[[Any, Any], bool] = same,
    ) -> None:
        """For each `(input, expected)`, insist on `equal(got, expected)`. Report the smallest."""
        pairs = list(cases)
        calls = self.over(given for given, _ in pairs)
        results = zip(calls, (expected for _, expected in pairs), strict=True)
        if wrong := [(call, right) for call, right in results if not equal(call.got, right)]:
            call, right = min(wrong, key=lambda pair: len(plain.dumps(pair[0].given)))
            raise RuleBroken(given=call.given, got=call.got, expected=right, why=why, hint=hint)

    def _named(self, row: list[Any]) -> Any:
        names = self._exercise.parameters
        return row[0] if len(names) == 1 else Arguments(zip(names, row, strict=True))

    def _call(self, row: list[Any], outcome: dict[str, Any], may_raise: Collection[str]) -> Call:
        given, raised = self._named(row), outcome.get("raised", "")
        if raised and raised not in may_raise:
            why = f"Your function raised {error_line(outcome)}"
            if line := outcome.get("line"):
                why += f", at `{str(line)[:_LONGEST_LINE]}`"
            hint = hidden_builtin_advice(outcome) or self._source.explain(outcome)
            raise Unusable(given=given, why=why, hint=hint)
        got = None if raised else read_value(outcome, "Your function returned", given=given)
        after = given
        if "after" in outcome:
            try:
                after = self._named(plain.loads(outcome["after"]))
            except (ValueError, TypeError, LookupError):
                after = None
        return Call(given, got, raised, after)


def read_value(outcome: dict[str, Any], subject: str, **evidence: Any) -> Any:
    """The plain data that came back. If it is not plain, raises `Unusable`, saying what it is."""
    try:
        if "value" not in outcome:
            raise plain.NotPlain(str(outcome.get("unplain", "nothing"))[:200])
        return plain.loads(outcome["value"])
    except plain.NotPlain as error:
        hint = "Use dicts, lists, tuples, sets, text, numbers, True, False and None."
        if str(error) == plain.UNFILLED:
            hint = "Put your own answer in place of each `...`."
        raise Unusable(why=f"{subject} {error}.", hint=hint, **evidence) from None


def _well_formed(outcomes: Any, count: int) -> bool:
    return (
        isinstance(outcomes, list)
        and len(outcomes) == count
        and all(isinstance(o, dict) and isinstance(o.get("raised", ""), str) for o in outcomes)
    )
