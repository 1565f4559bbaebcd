"""Choosing the statements to run, and those that many notebooks can share."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graders.runner.dependencies import CHECKS, SHARED_STATE, Dependencies
from graders.runner.effects import HISTORY, OUTSIDE, UNSURE
from graders.runner.launchers import Launcher
from graders.runner.statements import Statement

_SLOW_SECONDS = 0.02
_WORTH_PREPARING_SECONDS = 0.05
_MOST_HEAD_STARTS = 12


def needed(dependencies: Dependencies, variables: Iterable[str]) -> list[Statement]:
    """All but the lesson's own statements that no answer, check or edited cell depends on."""
    statements = dependencies.statements
    if not dependencies.sure:
        return list(statements)
    wanted = {position for name in variables for position in dependencies.writers_of(name)}
    for statement, reach in zip(statements, dependencies.reaches, strict=True):
        if statement.own or OUTSIDE in reach.reads or CHECKS in reach.reads:
            wanted.add(statement.position)
    return [statements[position] for position in sorted(dependencies.needed_by(wanted))]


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
            if seconds[source] > _SLOW_SECONDS:
                self._slow[source] = seconds[source]
            else:
                self._slow.pop(source, None)

    def find(self, dependencies: Dependencies, steps: Sequence[Statement]) -> HeadStart:
        """The best head start for a notebook, prepared now if none comes close."""
        usable = {
            step.source: positions
            for step in steps
            if step.source in self._slow and (positions := self._shared(dependencies, steps, step))
        }
        ready = [ends for ends, name in self._prepared.items() if name and ends <= usable.keys()]
        best, every = max(ready, key=self._seconds, default=frozenset()), frozenset(usable)
        gain = self._seconds(every) - self._seconds(best)
        if gain > max(_WORTH_PREPARING_SECONDS, self._seconds(best) / 2):
            if every not in self._prepared and len(self._prepared) < _MOST_HEAD_STARTS:
                self._prepare(every)
            best = every if self._prepared.get(every) else best
        positions = frozenset[int]().union(*(usable[source] for source in best))
        same = _sources(dependencies, positions) == self._lesson_up_to(best)
        return HeadStart(self._prepared[best], positions) if best and same else HeadStart()

    def _seconds(self, sources: frozenset[str]) -> float:
        return sum(self._slow.get(source, 0) for source in sources)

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
        for step in reversed([step for step in steps if step.position <= end.position]):
            reach = notebook.reaches[step.position]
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
