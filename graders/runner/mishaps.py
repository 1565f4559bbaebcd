"""Keeping a mishap from costing an answer that does not need the cell where it happened.

After a notebook has run as written, an answer that did not pass may get a second run with the
mishaps mended. If it still does not pass, its result names the cause, or is put in doubt.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from graders.course.notebooks import Cell
from graders.originality import review_origin
from graders.rules.exercise import Exercise
from graders.rules.judge import unusable
from graders.runner import explain
from graders.runner.dependencies import by_name
from graders.runner.effects import UNSURE
from graders.runner.run import Log
from graders.runner.statements import Statement
from graders.scorecard.records import Result

_STUB = re.compile(r"raise NotImplementedError|\.\.\.")


@dataclass(frozen=True, slots=True)
class Judged:
    """A result, and how it came about."""

    result: Result
    after: int | None
    """How many of the notebook's statements stood above it, or None at the end of the run."""
    checked: bool
    """It is of what `check()` was given, not of the exercise's variable."""
    untried: str
    """Why the notebook ran out before this answer could be tried, if it did."""
    beyond_reach: bool
    """The answer wanted a file or a right that a confined kernel lacks."""
    was_checked: bool = False
    """Some check of the exercise ran."""


class Inquest:
    """What a first run's mishaps mean for each exercise. `steps` are what it set out to run."""

    def __init__(
        self,
        cells: Sequence[Cell],
        statements: Sequence[Statement],
        steps: Sequence[Statement],
        log: Log,
        confined: bool,
    ) -> None:
        self._cells, self._statements, self._steps = cells, statements, steps
        self._log, self._confined = log, confined

    @property
    def suspect(self) -> bool:
        """Whether a kernel died, or a cell failed in a notebook that needed IPython."""
        magics = (step.unread or "get_ipython" in step.source for step in self._steps)
        return self._log.crashed or (bool(self._log.errors) and any(magics))

    def may_do_better(self, exercise: Exercise, judged: Judged) -> bool:
        if judged.result.status not in ("failed", "not_attempted"):
            return False
        if self._unreached(exercise, judged) or self._stubs_over(exercise, judged):
            return True
        if self._log.cut_off and self._log.cut_off & self._needs(exercise):
            return True
        # With no check to catch it in time, a later cell may have spoiled it.
        end = None if judged.was_checked else self.end_of(exercise)
        return end is not None and end is not self._steps[-1]

    def end_of(self, exercise: Exercise) -> Statement | None:
        """The last step in the last of the student's cells that defines the exercise's variable."""
        cells = [step.cell for step in self._definitions(exercise) if step.own]
        return [step for step in self._steps if step.cell is cells[-1]][-1] if cells else None

    def mended(self, waiting: Sequence[Exercise], judged: Mapping[str, Judged]) -> list[Statement]:
        """The steps of a second run. If the first ran out, only what these answers plainly need."""
        dropped = self._log.harmful.union(*(self._stubs_over(e, judged[e.id]) for e in waiting))
        steps = self._steps
        if self._log.exhausted:
            wanted = set[int]().union(*map(self._needs, waiting))
            wanted |= {end.position for e in waiting if (end := self.end_of(e))}
            steps = [self._statements[position] for position in sorted(wanted)]
        return [step for step in steps if step.position not in dropped]

    def better(self, exercise: Exercise, first: Judged, second: Judged, again: Log) -> Judged:
        """Which of two runs counts. `again` is the second one's log."""
        if second.result.status in ("passed", "grader_error"):
            return second
        if self._unreached(exercise, first):
            if second.result.status == "not_attempted" and self._missed(exercise, again):
                why = f"Your answer could not be tried, because {self._log.exhausted}."
                second = replace(second, result=unusable(exercise, why))
            attempted = second.untried or second.result.status == "failed"
            return replace(second, untried=self._log.exhausted if attempted else "")
        return second if first.result.status == "not_attempted" else first

    def explained(self, exercise: Exercise, judged: Judged) -> Result:
        """The result to report."""
        result = judged.result
        if result.status == "not_attempted" and (cause := self._why_missing(exercise)):
            result = unusable(exercise, cause)
        if result.status == "failed" and (doubt := self._doubt(exercise, judged)):
            return replace(result, doubt=doubt, notice=doubt)
        above = [statement.source for statement in self._statements[: judged.after]]
        return review_origin(result, exercise, above, judged.checked)

    def _doubt(self, exercise: Exercise, judged: Judged) -> str:
        if judged.untried:
            return f"The answer could not be tried as written, because {judged.untried}."
        if not self._log.errors and not judged.beyond_reach:
            return ""
        needed = sorted(self._needs(exercise) & self._log.errors.keys())
        failures = [(self._statements[n], self._log.errors[n]) for n in needed]
        if self._confined and (
            judged.beyond_reach or any("beyond_reach" in e for _, e in failures)
        ):
            return (
                "The answer uses a file outside its folder, or something else that a confined "
                "notebook may not. It may work on the machine where it was written."
            )
        for step, error in failures:
            if not step.own and error.get("raised") in ("ImportError", "ModuleNotFoundError"):
                return f"The lesson's own cell {step.cell.number} cannot import what it needs here."
        return ""

    def _why_missing(self, exercise: Exercise) -> str:
        """Why an attempted answer is missing, such as an error in its cell, or ""."""
        failed = [self._statements[position] for position in self._log.errors]
        handed = [step for step in self._checks(exercise) if step.own]
        names = [name for step in handed for name in step.effects.values]
        needed = by_name(self._statements, names) if failed and names else set()
        blamed = {s.cell.number for s in failed if s.position in needed or _loads_a_file(s)}
        for cell in reversed(self._cells):
            problem = self._log.problems.get(cell.number)
            if problem and problem.kind != "not_run":
                if cell.number in blamed or explain.defines(cell, exercise.variable):
                    return problem.message
            elif cell.id == exercise.id and cell.kind != "code":
                return explain.not_code(cell)
        in_text = explain.defined_in_text(self._cells, exercise.variable)
        return explain.not_code(in_text) if in_text else ""

    def _unreached(self, exercise: Exercise, judged: Judged) -> bool:
        """Whether the run gave out before the answer had had its last chance."""
        if judged.untried or not self._log.unreached:
            return bool(judged.untried)
        return bool(self._log.unreached & self._needs(exercise))

    def _missed(self, exercise: Exercise, log: Log) -> bool:
        """Whether a run failed to get through the student's own code for an answer."""
        missed = self._needs(exercise) & {*log.unreached, *log.harmful, *log.errors}
        return any(self._statements[position].own for position in missed)

    def _stubs_over(self, exercise: Exercise, judged: Judged) -> set[int]:
        """The statements in the stub's cell that overwrite an answer written above it."""
        definitions = self._definitions(exercise)
        if judged.result.status != "not_attempted" or not definitions:
            return set()
        stub = definitions[-1]
        if stub.position in self._log.cut_off or not _STUB.search(stub.source):
            return set()
        own = [step for step in self._statements[: stub.position] if step.own]
        if not any(step in definitions for step in own):
            return set()
        above = {name for step in own if step.cell is not stub.cell for name in step.effects.binds}
        given = (s for s in self._steps if s.cell is stub.cell and not s.effects.imports)
        return {stub.position, *(s.position for s in given if above & s.effects.binds.keys())}

    def _definitions(self, exercise: Exercise) -> list[Statement]:
        binding = (step for step in self._steps if exercise.variable in step.effects.binds)
        return [step for step in binding if not step.source.startswith("del ")]

    def _checks(self, exercise: Exercise) -> list[Statement]:
        return [step for step in self._steps if exercise.id in step.effects.checks]

    def _needs(self, exercise: Exercise) -> set[int]:
        """The exercise's checks, and all that they and its variable plainly depend on."""
        checks = self._checks(exercise)
        names = [exercise.variable, *(name for step in checks for name in step.effects.uses)]
        unknown = {s.position for s in self._steps if s.unread or s.source.endswith("import *")}
        return by_name(self._statements, names) | {step.position for step in checks} | unknown


def _loads_a_file(step: Statement) -> bool:
    """As `from mine import *` and `%run mine.py` do, either of which may hold any answer."""
    named = step.source.endswith("import *") or re.search(r"\w\.py\b", step.source)
    return step.own and UNSURE in step.effects.uses and bool(named)
