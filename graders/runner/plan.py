"""Choosing the statements to run, and those that many notebooks can share."""

from __future__ import annotations

import hashlib
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from graders.runner.dependencies import CHECKS, SHARED_STATE, Dependencies, by_name
from graders.runner.effects import HISTORY, OUTSIDE, UNSURE
from graders.runner.launchers import Launcher
from graders.runner.statements import Statement

_SLOW_SECONDS = 0.02
_WORTH_PREPARING_SECONDS = 0.05
_MOST_HEAD_STARTS = 12


def needed(
    dependencies: Dependencies, variables: Mapping[str, str], lesson: Container[str] | None = None
) -> list[Statement]:
    """All but the lesson's own statements that no answer, check or edited cell depends on.

    `variables` has each exercise's variable, by the exercise's id.

    Given the `lesson`'s statements, the plan is hopeful. Two kinds of statement in a student's
    cells then get only what they name: those that just look at a value, and those that are still
    the lesson's. They run only to show their errors, so `is_unproven` must be asked if one fails.
    """
    statements = dependencies.statements
    if not dependencies.sure:
        return list(statements)
    wanted = set[int]().union(*(_for_answer(dependencies, *each) for each in variables.items()))
    hoped: set[int] = set()
    for statement, reach in zip(statements, dependencies.reaches, strict=True):
        if OUTSIDE in reach.reads or CHECKS in reach.reads:
            wanted.add(statement.position)
        elif statement.own and lesson is not None and (reach.looks or statement.source in lesson):
            hoped.add(statement.position)
        elif statement.own:
            wanted.add(statement.position)
    positions = dependencies.needed_by(wanted)
    # After the student's own change to a value, the lesson's statements may well fail on it.
    changed = {s.position for s in statements if s.own and s.source not in (lesson or ())}
    for position in sorted(hoped - positions):
        effects = statements[position].effects
        full = dependencies.needed_by([position])
        if any(dependencies.changes_an_object(n) for n in full & changed):
            positions |= full
        else:
            positions |= {position} | by_name(statements[:position], effects.uses | effects.later)
    return [statements[position] for position in sorted(positions)]


def answers_alone(statements: Sequence[Statement], variables: Iterable[str]) -> list[Statement]:
    """Only the checks, and what they and the variables plainly need."""
    checks = [statement for statement in statements if statement.effects.checks]
    names = [*variables, *(name for check in checks for name in check.effects.uses)]
    positions = by_name(statements, names) | {check.position for check in checks}
    positions |= {s.position for s in statements if not s.parsed}  # any may hold an answer
    return [statements[position] for position in sorted(positions)]


def is_unproven(dependencies: Dependencies, steps: Sequence[Statement], failed: set[int]) -> bool:
    """Whether any of the failed statements ran without something that it may depend on."""
    return not dependencies.needed_by(failed) <= {step.position for step in steps}


def modules_of(steps: Iterable[Statement]) -> list[str]:
    """What these statements import as they run, as far as their text shows."""
    found = []
    for step in steps:
        for path in sorted(step.effects.imports.values()):
            found += [path.rpartition(".")[0], path]  # its last part may or may not be a module
        found += ["graders.runner.kernel.shell"] * ("get_ipython" in step.source)
    return found


def _for_answer(dependencies: Dependencies, exercise: str, variable: str) -> set[int]:
    """The statements that may set an answer. After its last check, only those naming it."""
    statements, writers = dependencies.statements, dependencies.writers_of(variable)
    checks = [
        s.position for s in statements if exercise in s.effects.checks and not s.effects.later
    ]
    if later := {position for position in writers if checks and position > checks[-1]}:
        return writers - (later - by_name(statements, [variable]))
    return writers


@dataclass(frozen=True, slots=True)
class HeadStart:
    """A launcher's name for variables that it holds ready, and the statements that made them."""

    name: str = ""
    positions: frozenset[int] = frozenset()


class HeadStarts:
    """Runs a lesson's slow statements once, for all the notebooks of a class that need them.

    They run in the launcher's parent, which is not confined. So a statement is shared only if it,
    and all that it depends on, is word for word what the course's own starter has.
    """

    def __init__(self, starter: Sequence[Statement], launcher: Launcher) -> None:
        self._lesson, self._launcher = Dependencies(starter), launcher
        self._in_lesson = {s.source: s.position for s in starter if not s.effects.imports}
        self._slow: dict[str, float] = {}
        self._prepared: dict[frozenset[str], str] = {}

    def note(self, seconds: dict[str, float]) -> None:
        """Learn from a run how long its statements took."""
        for source in seconds.keys() & self._in_lesson.keys():
            if seconds[source] > _SLOW_SECONDS or source in self._slow:
                self._slow[source] = seconds[source]

    def find(self, notebook: Dependencies, steps: Sequence[Statement]) -> HeadStart:
        """The best head start for a notebook, prepared now if none comes close."""
        slow = {step.source: self._slow[step.source] for step in steps if step.source in self._slow}
        if not slow:
            return HeadStart()

        def saving(ends: frozenset[str]) -> float:
            return sum(slow.get(source, 0) for source in self._lesson_up_to(ends)) if ends else 0

        known = (s for s in notebook.statements if s.source in self._slow)
        usable = {
            end.source: found for end in known if (found := self._shared(notebook, steps, end))
        }
        ready = [ends for ends, name in self._prepared.items() if name and ends <= usable.keys()]
        best = max(ready, key=saving, default=frozenset())
        # Preparing costs nothing extra if this notebook would have run all of it anyway.
        running = {step.position for step in steps}
        free = frozenset(source for source in usable if usable[source] <= running)
        if saving(free) > saving(best) + max(_WORTH_PREPARING_SECONDS, saving(best) / 2):
            if free not in self._prepared and len(self._prepared) < _MOST_HEAD_STARTS:
                self._prepare(free)
            best = free if self._prepared.get(free) else best
        positions = frozenset[int]().union(*(usable[source] for source in best))
        if saving(best) and _sources(notebook, positions) == self._lesson_up_to(best):
            return HeadStart(self._prepared[best], positions)
        return HeadStart()

    def _lesson_up_to(self, ends: Iterable[str]) -> list[str]:
        return _sources(
            self._lesson, self._lesson.needed_by(map(self._in_lesson.__getitem__, ends))
        )

    def _prepare(self, ends: frozenset[str]) -> None:
        sources = self._lesson_up_to(ends)
        name = hashlib.sha256(repr(sources).encode()).hexdigest()
        self._prepared[ends] = name if self._launcher.prepare(name, sources) else ""

    def _shared(
        self, notebook: Dependencies, steps: Sequence[Statement], end: Statement
    ) -> set[int]:
        """A statement and what it needs, if running them ahead of all else changes nothing."""
        positions = notebook.needed_by([end.position])
        if not notebook.reaches or _sources(notebook, positions) != self._lesson_up_to(
            [end.source]
        ):
            return set()
        if any(HISTORY in reach.reads for reach in notebook.reaches):
            return set()
        written_later, bound_later = set[str](), set[str]()
        ahead = positions | {step.position for step in steps if step.position < end.position}
        for position in sorted(ahead, reverse=True):
            step, reach = notebook.statements[position], notebook.reaches[position]
            if OUTSIDE in reach.reads or UNSURE in reach.reads:
                return set()
            if step.position not in positions:
                sees = (
                    bound_later & step.effects.uses if reach.looks else written_later & reach.reads
                )
                if sees or written_later & reach.writes:
                    return set()
            elif CHECKS in reach.reads or SHARED_STATE in reach.reads:
                return set()
            else:
                written_later |= reach.writes
                bound_later.update(step.effects.binds)
        return positions


def _sources(dependencies: Dependencies, positions: Iterable[int]) -> list[str]:
    return [dependencies.statements[position].source for position in sorted(positions)]
