"""`bootcamp audit`: test a chapter's rules on answers whose verdicts are known."""

import random
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any

from bootcamp.errors import InputError
from graders import live
from graders.answers.calls import Discard
from graders.authoring.holes import Fate
from graders.authoring.lesson import code_until, lesson_notebook
from graders.authoring.specimens import (
    Specimen,
    constant_answers,
    garbled,
    read_specimens,
    specimens_file,
)
from graders.course.chapters import Chapter
from graders.originality import review_origin
from graders.rules import Exercise
from graders.rules.exercise import Rule
from graders.rules.judge import judge, result_of
from graders.rules.local import LocalSource
from graders.scorecard.records import Result

FEWEST_RIGHT, FEWEST_WRONG = 3, 6
GARBLED_PER_SEED = 4


@dataclass(frozen=True, slots=True)
class Audit:
    """What was tried for one exercise, and each fault with the first seed that showed it."""

    exercise: str
    right: int
    wrong: int
    faults: dict[str, str]


@dataclass(frozen=True, slots=True)
class MutantAudit:
    """What became of one exercise's mutants on `inputs` distinct inputs, and each fault.

    `unnoticed` names the wrong specimens that those inputs do not show to be wrong.
    """

    exercise: str
    inputs: int = 0
    fates: tuple[Fate, ...] = ()
    unnoticed: tuple[str, ...] = ()
    faults: dict[str, str] = field(default_factory=dict)

    def count(self, kind: str) -> int:
        return sum(fate.kind == kind for fate in self.fates)


def audit(chapter: Chapter, seeds: Sequence[int], only: str = "") -> list[Audit]:
    """Audit a chapter's exercises, or `only` one, under each seed."""
    exercises = [exercise for exercise in chapter.exercises() if only in ("", exercise.id)]
    (solved, checked), (starter, _) = (_run(chapter, solved) for solved in (True, False))
    _require_known(chapter, checked)
    audits = []
    for exercise in exercises:
        specimens = read_specimens(chapter, exercise)
        solution, stub = (found.get(exercise.variable) for found in (solved, starter))
        faults = dict.fromkeys(_gaps(chapter, exercise, specimens), "")
        faults |= _doubts(chapter, exercise, specimens)
        if exercise.id not in checked:
            faults[f'the lesson never calls check("{exercise.id}", ...)'] = ""
        if exercise.variable not in solved:
            faults[f"the lesson does not define `{exercise.variable}`"] = ""
        for seed in seeds if exercise.variable in solved else ():
            rules = [rule for rule in exercise.rules if rule.seeded or seed == seeds[0]]
            for fault, result in _faults(exercise, rules, specimens, solution, stub, seed):
                faults.setdefault(fault, f"seed {seed}, {result}")
        wrong = sum(specimen.breaks is not None for specimen in specimens)
        audits.append(Audit(exercise.id, len(specimens) - wrong, wrong, faults))
    return audits


def _require_known(chapter: Chapter, checked: list[str]) -> None:
    """Raise if an answer cell or a `check` in the lesson names an exercise that has no rules."""
    roles = [cell["metadata"].get("bootcamp", {}) for cell in lesson_notebook(chapter)["cells"]]
    known = [exercise.id for exercise in chapter.exercises()]
    for name in [*(role["answer"] for role in roles if "answer" in role), *checked]:
        if name not in known:
            raise InputError(
                f"{chapter.lesson} names {name!r}, but the rules have no Exercise with that id. "
                f"They have: {', '.join(known) or 'none'}."
            )


def _run(chapter: Chapter, solved: bool) -> tuple[dict[str, Any], list[str]]:
    """Run the lesson in this process, judging nothing. Returns its variables and checked ids."""
    checked: list[str] = []
    variables: dict[str, Any] = {"__name__": "__main__", "display": lambda *shown: None}
    cells = lesson_notebook(chapter, solved=solved)["cells"]
    live.hand_over = lambda name, answer: checked.append(name)
    try:
        for number, cell in enumerate(cells, 1):
            if cell["cell_type"] == "code":
                with redirect_stdout(Discard()):
                    code = compile("".join(cell["source"]), f"<cell {number}>", "exec")
                    exec(code, variables)
    except Exception as error:
        which = "solved" if solved else "starter"
        raise InputError(f"{chapter.id}: {which} cell {number} raised {error!r}") from error
    finally:
        live.hand_over = None
    return variables, checked


def _gaps(chapter: Chapter, exercise: Exercise, specimens: list[Specimen]) -> Iterator[str]:
    """What the exercise lacks: specimens, hints, an answer cell, or a rule stated in the text."""
    broken = [specimen.breaks for specimen in specimens if specimen.breaks]
    if len(specimens) - len(broken) < FEWEST_RIGHT or len(broken) < FEWEST_WRONG:
        path = specimens_file(chapter, exercise)
        yield f"it needs at least {FEWEST_RIGHT} right and {FEWEST_WRONG} wrong specimens in {path}"
    if not 2 <= len(exercise.hints) <= 3:
        yield "it needs two or three hints"
    cells = lesson_notebook(chapter)["cells"]
    ids = [cell["id"] for cell in cells]
    if exercise.id not in ids:
        yield f'the lesson has no cell marked answer="{exercise.id}"'
        return
    before = cells[: ids.index(exercise.id)]
    text = "".join("".join(cell["source"]) for cell in before if cell["cell_type"] == "markdown")
    for rule in exercise.rules:
        if rule.seeded and rule.name not in broken:
            yield f"no specimen breaks {rule.name}"
        if f"`{rule.name}`" not in text:
            yield f"the lesson does not state `{rule.name}` before the exercise"


def _doubts(chapter: Chapter, exercise: Exercise, specimens: list[Specimen]) -> dict[str, str]:
    """The right answers that would be taken for the kit's work, with the evidence."""
    cells = code_until(chapter, exercise.id, solved=True)
    answers = {"the solution": cells}
    for specimen in specimens:
        if not specimen.breaks:
            answers[f"the right specimen '{specimen.name}'"] = [*cells[:-1], specimen.source]
    passed = result_of(exercise, "passed")
    return {
        f"{name} would be held for the instructor": doubt
        for name, code in answers.items()
        if (doubt := review_origin(passed, exercise, code, checked=False).doubt)
    }


def _faults(
    exercise: Exercise,
    rules: list[Rule],
    specimens: list[Specimen],
    solution: Any,
    stub: Any,
    seed: int,
) -> Iterator[tuple[str, Result]]:
    def judged(answer: Any, tried: Sequence[Rule] = rules) -> Result:
        source = LocalSource(answer)
        result = judge(exercise, source, seed, tried)
        if source.stopped:
            raise KeyboardInterrupt
        return result

    if (result := judged(solution)).status != "passed":
        yield "the solution does not pass", result
        return
    if (result := judged(stub)).status != "not_attempted":
        yield "the starter does not read as not attempted", result
    for name, answer in constant_answers(exercise):
        if (result := judged(answer)).status != "failed":
            yield f"the constant answer {name} does not fail", result
    rng = random.Random(seed)
    for _ in range(GARBLED_PER_SEED):
        if (result := judged(garbled(exercise, solution, rng))).status == "grader_error":
            yield "a rule crashes on a result of the wrong shape", result
    for specimen in specimens:
        if not (tried := _rules_up_to(rules, specimen.breaks) if specimen.breaks else rules):
            continue
        result = judged(specimen.answer(exercise), tried)
        if specimen.breaks is None and result.status != "passed":
            yield f"the right specimen '{specimen.name}' does not pass", result
        if specimen.breaks and specimen.breaks not in [v.rule for v in result.broken]:
            yield f"the wrong specimen '{specimen.name}' does not break {specimen.breaks}", result


def _rules_up_to(rules: list[Rule], name: str) -> list[Rule]:
    """The named rule and all that it needs, or nothing if it is not among these."""
    wanted = {name}
    for rule in reversed(rules):
        if rule.name in wanted:
            wanted.update(need.name for need in rule.needs)
    return [rule for rule in rules if rule.name in wanted]
