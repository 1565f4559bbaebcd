"""An exercise is a list of named rules, written once and run the same way everywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from graders.rules.contract import Contract
from graders.rules.draw import Draw

PUBLIC_SEED = 0

Test: TypeAlias = Callable[[Any, Any], None]


@dataclass(frozen=True, slots=True)
class Rule:
    """One promise about an answer. It is tried only once the rules that it `needs` hold.

    A rule that is not `seeded` tries the same inputs under every seed.
    """

    name: str
    promise: str
    test: Test
    needs: tuple[Rule, ...]
    seeded: bool = True


@dataclass(slots=True)
class Exercise:
    """What a student is asked for.

    `variable` is the starter's name for the answer. `parameters` names a function's arguments,
    and is empty when the answer is data. `forbids` lists the kit's functions, classes or modules
    that would do the work. `written` is the key, in a data answer, of text for the instructor.
    `dataset` names a public data set that the rules read.

    If every exercise of a chapter is `standalone`, the grader runs only the statements that the
    answers name, and not the student's other cells, which may call a real model.
    """

    id: str
    title: str
    variable: str
    hints: Sequence[str]
    parameters: Sequence[str] = ()
    required: bool = True
    forbids: Sequence[object] = ()
    draw: type[Draw] = Draw
    written: str = ""
    dataset: str = ""
    standalone: bool = False
    rules: list[Rule] = field(default_factory=list, init=False)
    contract: Contract | None = field(default=None, init=False)

    def rule(self, needs: Rule | Sequence[Rule] = ()) -> Callable[[Test], Rule]:
        """Add a function as a rule. Its docstring's first line is the scorecard's line."""

        def add(test: Test) -> Rule:
            if not test.__doc__:
                raise TypeError(f"Rule {test.__name__} needs a docstring that states its promise.")
            before = (needs,) if isinstance(needs, Rule) else tuple(needs)
            self.rules.append(Rule(test.__name__, test.__doc__.split("\n")[0], test, before))
            return self.rules[-1]

        return add

    def set_contract(self, contract: Contract) -> None:
        """Say which inputs the text allows. Call this after the last rule.

        If the contract can tell a right result, this adds the rule `together`.
        """
        self.contract = contract
        if contract.reference or contract.require:
            promise = "The rules also hold together, on inputs that mix their cases."
            needs = tuple(self.rules)
            self.rules.append(Rule("together", promise, contract.try_sample, needs, seeded=False))


def missing_data(exercises: Iterable[Exercise]) -> str:
    """Why these exercises cannot be judged on this machine, or nothing if they can."""
    for exercise in exercises:
        if exercise.dataset:
            from bootcamp.datasets import folder

            if not folder(exercise.dataset):
                return (
                    f"{exercise.id} needs the {exercise.dataset} data, which is not here. "
                    f"To get it, run: uv run bootcamp data fetch {exercise.dataset}"
                )
    return ""
