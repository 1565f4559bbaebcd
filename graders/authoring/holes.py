"""Finding holes in an exercise's rules: wrong answers that they pass.

Each mutant that passes the rules runs beside the solution on the contract's inputs. If its result
is not acceptable on one of them, it is wrong, and the rules have a hole.
"""

import ast
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from textwrap import indent
from types import CodeType
from typing import Any, Literal

from bootcamp.errors import InputError
from graders.answers import plain
from graders.answers.refusal import name_of, refusing
from graders.authoring.lesson import code_until
from graders.authoring.mutants import Mutant, Program, mutants_of, needed_for, statements_of
from graders.authoring.specimens import read_specimens
from graders.course.chapters import Chapter
from graders.rules import Contract, Exercise, Raised, RuleBroken, identical
from graders.rules.broken import Arguments
from graders.rules.contract import sizes
from graders.rules.exercise import PUBLIC_SEED
from graders.rules.judge import judge
from graders.rules.local import LocalSource

_DRAWS, _DRAWS_FOR_A_SAMPLE = 3_000, 450
_FEWEST_STEPS, _STEPS_TO_SPARE = 2_000, 20


@dataclass(frozen=True, slots=True)
class Fate:
    """What became of one mutant. For a hole, `given` is the smallest input that shows it."""

    kind: Literal["killed", "never differs", "hole", "crashes a rule"]
    change: str = ""
    evidence: str = ""
    given: str = ""


class _OutOfSteps(KeyboardInterrupt):
    """Stops a mutant's endless loop. As an interrupt, it gets past `except Exception`.

    It also ends the whole batch of calls.
    """


class Trial:
    """One function exercise, with its right answers and the inputs of its contract.

    `most` asks for a quick trial: a sample of that many mutants, on fewer inputs.
    `watch` is told which input is about to run, or -1 for the rules, so that another process
    can tell where a mutant got stuck.
    """

    def __init__(
        self,
        chapter: Chapter,
        exercise: Exercise,
        contract: Contract,
        most: int | None,
        watch: Callable[[int], None],
    ) -> None:
        self._exercise, self._contract, self._watch = exercise, contract, watch
        self._steps, self._most_steps = 0, 0
        self._allowed_steps = float("inf")
        self._texts = _drawn(exercise, contract, _DRAWS_FOR_A_SAMPLE if most else _DRAWS)
        self._most = most
        self._rows = [plain.pack(plain.loads(text)) for text in self._texts]
        self._right, self._wrong = _programs(chapter, exercise)
        self.unnoticed: list[str] = []
        self._expected: list[Any] = []
        self._accepted: list[set[int]] = [set() for _ in self._rows]

    @property
    def input_count(self) -> int:
        return len(self._rows)

    def faults(self) -> dict[str, str]:
        """What prevents judging the mutants, each with its evidence. Call this before `fate`."""
        for program in self._right:
            try:
                result = judge(self._exercise, self._source(program.statements), PUBLIC_SEED)
                shown = "" if result.status == "passed" else str(result)
            except Exception as error:
                shown = repr(error)
            if shown:
                return {f"{program.name} does not pass by itself, so nothing was mutated": shown}
        solution = self._source(self._right[0].statements).answer
        self._expected = [self._plain(self._run(solution, row)[0]) for row in self._rows]
        for position, expected in enumerate(self._expected):
            if isinstance(expected, Raised) and expected.name not in self._contract.may_raise:
                shown = self._evidence(position, got=expected)
                return {"the solution fails on an input that the contract allows": shown}
        faults = {}
        for program in self._right:
            if found := self._difference(self._source(program.statements).answer):
                faults[f"the contract does not accept {program.name}"] = found[1]
        self._allowed_steps = _FEWEST_STEPS + _STEPS_TO_SPARE * self._most_steps
        if not faults and not self._find_unnoticed():
            faults["the contract takes every wrong specimen for right"] = ""
        return faults

    def _find_unnoticed(self) -> bool:
        """List in `unnoticed` the wrong specimens that the contract accepts.

        Returns False if it accepted every one that could be tried.
        """
        tried = 0
        for program in self._wrong:
            with suppress(Exception):
                answer = self._source(program.statements).answer
                differs = self._difference(answer, record=False)
                with refusing(map(name_of, self._exercise.forbids)):
                    refused = not differs and self._difference(answer, record=False)
                tried += not refused
                if not differs and not refused:
                    self.unnoticed.append(program.name)
        return not tried or len(self.unnoticed) < tried

    def mutants(self) -> list[Mutant]:
        """All of them, or a sample that is the same on every run."""
        found = list(mutants_of(self._right))
        if self._most is None or self._most >= len(found):
            return found
        return random.Random(self._exercise.id).sample(found, self._most)

    def fate(self, mutant: Mutant) -> Fate:
        """Run a mutant against the rules and then, if it passes, on the contract's inputs."""
        self._watch(-1)
        try:
            source = self._source(mutant.statements)
        except (Exception, _OutOfSteps):
            return Fate("killed")
        result = judge(self._exercise, source, PUBLIC_SEED, first_failure=True)
        if result.status == "grader_error":
            return Fate("crashes a rule", str(mutant), result.verdicts[0].why)
        if result.status != "passed":
            return Fate("killed")
        if found := self._difference(source.answer):
            return Fate("hole", str(mutant), found[1], self._texts[found[0]])
        self._watch(-1)
        result = judge(self._exercise, source, PUBLIC_SEED + 1, first_failure=True)
        if result.status != "passed":
            shown = f"It passes under the public seed, but not under seed 1.\n{result.broken[0]}"
            return Fate("hole", str(mutant), shown, shown)
        return Fate("never differs", str(mutant))

    def fate_if_stuck(self, mutant: Mutant, position: int) -> Fate:
        """The fate of a mutant whose process was killed. `position` is what `watch` last got."""
        if position < 0:
            return Fate("killed")
        shown = self._evidence(position, got=Raised("ran out of time or memory"))
        return Fate("hole", str(mutant), shown, self._texts[position])

    def _source(self, statements: Sequence[str]) -> LocalSource:
        variables: dict[str, Any] = {"__name__": "__main__", "__step__": self._step}
        self._steps = 0
        for statement in statements:
            exec(_compiled(statement), variables)
        answer = variables[self._exercise.variable]

        def counted(*arguments: Any) -> Any:
            self._most_steps, self._steps = max(self._most_steps, self._steps), 0
            return answer(*arguments)

        return LocalSource(counted)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > self._allowed_steps:
            raise _OutOfSteps

    def _difference(self, answer: Any, record: bool = True) -> tuple[int, str] | None:
        """The position of the smallest input that the answer gets wrong, with evidence, or None."""
        for position, row in enumerate(self._rows):
            self._watch(position)
            got, after = self._run(answer, row)
            if self._contract.keeps_input and _changed(plain.unpack(row), after):
                return position, self._evidence(position, got=Raised("changed its input"))
            # Nearly every result has been seen before, and a digest is far quicker to compare.
            if (digest := hash(repr(got))) in self._accepted[position]:
                continue
            got, expected = self._plain(got), self._expected[position]
            if not self._accepts(plain.unpack(row), got, expected):
                return position, self._evidence(position, got=got, expected=expected)
            if record:
                self._accepted[position].add(digest)
        return None

    def _accepts(self, arguments: list[Any], got: Any, expected: Any) -> bool:
        if isinstance(got, Raised) and got.name not in self._contract.may_raise:
            return False
        given = arguments[0] if len(arguments) == 1 else tuple(arguments)
        try:
            return bool(self._contract.accepts(given, got, expected))
        except Exception:
            return False

    @staticmethod
    def _run(answer: Any, row: bytes) -> tuple[Any, list[Any]]:
        arguments = plain.unpack(row)
        try:
            return answer(*arguments), arguments
        except _OutOfSteps:
            return Raised("a loop that does not end"), arguments
        except (Exception, SystemExit) as error:
            return Raised(type(error).__name__), arguments

    @staticmethod
    def _plain(value: Any) -> Any:
        try:
            return value if isinstance(value, Raised) else plain.loads(plain.dumps(value))
        except ValueError as error:
            return Raised(str(error))

    def _evidence(self, position: int, **results: Any) -> str:
        arguments = plain.unpack(self._rows[position])
        given = Arguments(zip(self._exercise.parameters, arguments, strict=True))
        lines = RuleBroken(why="", given=given, **results).evidence()
        return "\n".join(f"{label:<8}  {shown}" for label, shown in lines)


def describe_holes(fates: Sequence[Fate]) -> Iterator[tuple[str, str]]:
    """A title and evidence for each fault. Mutants that one input would kill are shown once."""
    holes: dict[str, list[Fate]] = {}
    for fate in fates:
        if fate.kind == "hole":
            holes.setdefault(fate.given, []).append(fate)
    for number, given in enumerate(sorted(holes, key=len), 1):
        first, *others = holes[given]
        more = f", and {len(others)} more that this input would kill" if others else ""
        shown = f"{first.change}\n{indent(first.evidence, '  ')}"
        yield f"hole {number}: the rules pass this mutant{more}", shown
    crashes = {fate.evidence: fate for fate in reversed(fates) if fate.kind == "crashes a rule"}
    for why, fate in crashes.items():
        yield why, fate.change


def _changed(before: list[Any], after: list[Any]) -> bool:
    return before != after and not identical(before, after)  # NaN is unequal to itself


def _drawn(exercise: Exercise, contract: Contract, count: int) -> list[str]:
    """The contract's distinct inputs as text, smallest first."""
    draw, texts = exercise.draw(exercise.id), set()
    where = f"The inputs of {exercise.id}'s contract"
    for size in sizes(count):
        try:
            given = contract.inputs(draw, size)
            row = [given] if len(exercise.parameters) == 1 else list(given)
            texts.add(plain.dumps(row))
        except Exception as error:
            raise InputError(f"{where} could not be made: {error!r}.") from error
        if len(row) != len(exercise.parameters):
            raise InputError(f"{where} should be tuples of ({', '.join(exercise.parameters)}).")
    return sorted(texts, key=lambda text: (len(text), text))


def _programs(chapter: Chapter, exercise: Exercise) -> tuple[list[Program], list[Program]]:
    """The solution followed by the right specimens, and the wrong specimens."""
    solved, starter = (_lesson_until(chapter, exercise, solved) for solved in (True, False))
    right = [Program("the solution", needed_for(exercise.variable, solved), frozenset(starter))]
    wrong = []
    for specimen in read_specimens(chapter, exercise):
        specimen.answer(exercise)  # names a specimen that does not run
        statements = needed_for(exercise.variable, statements_of(specimen.source))
        if specimen.breaks:
            wrong.append(Program(specimen.name, statements))
        else:
            name = f"the right specimen '{specimen.name}'"
            right.append(Program(name, statements, frozenset(starter)))
    return right, wrong


def _lesson_until(chapter: Chapter, exercise: Exercise, solved: bool) -> list[str]:
    statements = []
    for cell in code_until(chapter, exercise.id, solved=solved):
        with suppress(SyntaxError):  # running the lesson reports this, with the cell's number
            statements += statements_of(cell)
    return statements


@lru_cache(maxsize=256)
def _compiled(statement: str) -> CodeType:
    """Compile a statement with a step counter in each loop, to stop endless ones on any system."""
    tree = ast.parse(statement)
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While):
            node.body[:0] = ast.parse("__step__()").body
    return compile(tree, "<mutant>", "exec")
