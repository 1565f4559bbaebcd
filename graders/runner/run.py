"""One run through a notebook's statements, on a kernel that may need replacing along the way."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from typing import Any

from graders.course.notebooks import Cell
from graders.course.settings import Limits
from graders.rules.answer import Halted
from graders.rules.broken import RuleBroken
from graders.runner import explain
from graders.runner.connection import Allowance, Connection, KernelLost
from graders.runner.launchers import Launcher
from graders.runner.plan import HeadStart
from graders.runner.statements import Statement
from graders.scorecard.records import Problem

MOST_RESTARTS = 5
"""For cells. An answer that never returns costs a restart too, and those are counted apart."""
_MOST_RESTARTS_FOR_ANSWERS = 20
_MOST_MODULES = 3000
_SHORT_OF_TASKS = ("BlockingIOError", "can't start new thread")


class Exhausted(Exception):
    """The notebook has used up its time or its restarts."""


@dataclass(slots=True)
class Log:
    """What happened in a run. Statements go by their positions, and problems by their cells."""

    problems: dict[int, Problem] = field(default_factory=dict)
    errors: dict[int, dict[str, str]] = field(default_factory=dict)
    harmful: set[int] = field(default_factory=set)
    """Each of these cost a kernel."""
    cut_off: set[int] = field(default_factory=set)
    """These stood below a mishap in their cell."""
    unreached: set[int] = field(default_factory=set)
    exhausted: str = ""
    """Why the run could not go on, if it could not."""
    disturbed: bool = False
    """Other work on the machine may have caused one of the problems."""
    crashed: bool = False
    misplanned: bool = False
    """Something suggests that a statement which was left out, or run ahead, did matter."""
    seconds: dict[str, float] = field(default_factory=dict)
    loaded: list[str] = field(default_factory=list)

    def copy(self) -> Log:
        return Log(*(copy(getattr(self, part.name)) for part in fields(self)))


class Run:
    """A statement that runs too long, breaks a limit or crashes costs the kernel its life. The
    next kernel replays the statements that did no harm.
    """

    def __init__(
        self,
        cells: Sequence[Cell],
        launcher: Launcher,
        limits: Limits,
        left_out: Sequence[Statement] = (),
        head_start: HeadStart | None = None,
    ) -> None:
        self.limits, self.log = limits, Log()
        self._cells, self._launcher, self._left_out = cells, launcher, left_out
        self._head_start = head_start or HeadStart()
        code = (cell for cell in cells if cell.kind == "code" and cell.source.strip())
        self._counts = {cell.number: count for count, cell in enumerate(code, 1)}
        self._time = Allowance(limits.notebook_seconds)
        self._at_cell = 0
        self._harmless: list[Statement] = []
        self._lost_by_answers = 0
        self._connection: Connection | None = None

    def through(
        self, steps: Sequence[Statement], past_errors: bool = False
    ) -> Iterator[tuple[Statement, list[str]]]:
        """Run each statement, and yield it with the exercises that it checked.

        As in Jupyter, an error ends its cell, unless `past_errors` is set.
        """
        allowance, stopped = Allowance(0), 0
        for number, step in enumerate(steps):
            if step.cell.number == stopped and not past_errors:
                self.log.cut_off.add(step.position)
                self.log.misplanned |= step.position in self._head_start.positions
            elif step.position not in self._head_start.positions:
                if step.cell.number != self._at_cell or stopped == self._at_cell:
                    allowance = Allowance(self.limits.cell_seconds)
                self._at_cell = step.cell.number
                try:
                    handed = self._run(step, allowance)
                except Exhausted as why:
                    self._give_up(steps[number:], str(why))
                    break
                if step.position in self.log.errors or step.position in self.log.harmful:
                    stopped = step.cell.number
                yield step, handed
        self._at_cell = len(self._cells) + 1

    def ask(self, action: str, request: dict[str, Any], calls: int = 0) -> dict[str, Any]:
        """Ask the kernel about an answer. Raises `Halted` if no reply comes."""
        seconds = self.limits.call_seconds if calls else self.limits.cell_seconds
        try:
            connection = self._connect()
            # The kit's imports may come first, and must not stop an answer short of its own limit.
            allowance = Allowance(max(seconds, self.limits.cell_seconds))
            try:
                return self._noted(connection.ask(action, request, allowance, calls))
            except KernelLost as lost:
                position, kind = connection.calls_started() - 1, lost.kind
            self._lost_by_answers += 1
            self._lose(kind)
            self._require_time()
        except Exhausted as why:
            self.log.exhausted = str(why)
            raise Halted(0, f"Your answer could not be tried, because {why}.") from None
        raise Halted(position, f"Your answer {explain.mishap(kind, self.limits, seconds)}.")

    def advice(self, error: dict[str, Any]) -> str:
        """The likely cause of an error that was just met."""
        self.log.disturbed |= any(sign in str(error) for sign in _SHORT_OF_TASKS)
        if error.get("raised") == "NameError":
            above = (step for step in self._left_out if step.cell.number < self._at_cell)
            self.log.misplanned |= any(str(error.get("missing")) in s.effects.binds for s in above)
        return explain.advice(error, self._cells, self._at_cell, self.log.problems)

    def close(self) -> None:
        if self._connection:
            self.log.disturbed |= self._connection.hit_backstop
            self._connection.close()
            self._connection = None
            self._launcher.end()

    def _run(self, step: Statement, allowance: Allowance) -> list[str]:
        if self._time.spent:
            raise Exhausted(f"the notebook ran past its limit of {self._time.seconds:g} s")
        connection = self._connect()
        began = time.monotonic()
        if (reply := self._send(connection, step, allowance)) is None:
            return []
        self.log.seconds[step.source] = time.monotonic() - began
        self._harmless.append(step)
        if "error" in reply:
            error = self.log.errors[step.position] = {k: str(v) for k, v in reply["error"].items()}
            problem = explain.error_problem(step.cell, error, self.advice(error))
            self.log.problems.setdefault(step.cell.number, problem)
        return list(reply.get("handed", ()))

    def _send(
        self, connection: Connection, step: Statement, allowance: Allowance
    ) -> dict[str, Any] | None:
        count = self._counts[step.cell.number] if step.last else 0
        request = {"source": step.source, "unread": step.unread, "count": count}
        try:
            return self._noted(connection.ask("run", request, allowance))
        except KernelLost as lost:
            self._lose(lost.kind)
            self._require_time()
            what = explain.mishap(lost.kind, self.limits, self.limits.cell_seconds)
            problem = explain.cell_problem(step.cell, lost.kind, f"{what}.")
            self.log.problems[step.cell.number] = problem
            self.log.harmful.add(step.position)
            return None

    def _noted(self, reply: dict[str, Any]) -> dict[str, Any]:
        self.log.misplanned |= "read_a_file" in reply and bool(self._left_out)
        if len(self.log.loaded) < _MOST_MODULES:
            self.log.loaded += map(str, reply.get("loaded", [])[:_MOST_MODULES])
        return reply

    def _connect(self) -> Connection:
        """A kernel that has run every harmless statement so far."""
        self._require_time()
        while not self._connection:
            if len(self.log.harmful) > MOST_RESTARTS:
                raise Exhausted(f"Python had to be restarted more than {MOST_RESTARTS} times")
            if self._lost_by_answers > _MOST_RESTARTS_FOR_ANSWERS:
                raise Exhausted("too many of the notebook's answers had to be stopped")
            started = self._launcher.start(self.limits, self._head_start.name)
            self._connection = connection = Connection(started, self.limits, self._time)
            for step in self._harmless:
                if self._send(connection, step, Allowance(self.limits.cell_seconds)) is None:
                    self._harmless.remove(step)
                    break
        return self._connection

    def _require_time(self) -> None:
        """Raise at twice the time limit. Cells stop at the limit; judging gets the rest."""
        if self._time.used > 2 * self._time.seconds:
            raise Exhausted("the notebook ran out of time")

    def _lose(self, kind: str) -> None:
        self.log.crashed |= kind == "crash"
        self.close()

    def _give_up(self, rest: Sequence[Statement], why: str) -> None:
        self.log.exhausted, self.log.unreached = why, {step.position for step in rest}
        what = f"and the cells after it were not run, because {why}."
        self.log.problems[rest[0].cell.number] = explain.cell_problem(rest[0].cell, "not_run", what)


class KernelSource:
    """An answer in a run's kernel, for the rules to judge.

    `where` is `{"exercise": id}` for what `check()` was given, or `{"variable": name}`.
    The answer is not called again on an input that it was given through the source `earlier`.
    """

    def __init__(
        self, run: Run, where: dict[str, str], earlier: KernelSource | None = None
    ) -> None:
        self._run, self._where = run, where
        self._asked: list[tuple[dict[str, Any], Any]] = []
        self._known = earlier._outcomes() if earlier else {}
        self.halted = self.beyond_reach = False
        self._described: dict[str, Any] = {}
        self._failure = ""
        try:
            self._described = self._ask("describe", {}).get("described", {})
        except Halted as halted:
            self._failure = str(halted)
        self.origin = str(self._described.pop("origin", ""))
        """Where the function was defined, by the kernel's account."""

    def describe(self) -> dict[str, Any]:
        if self._failure:
            raise RuleBroken(why=self._failure)
        return self._described

    def call(self, request: dict[str, Any]) -> Any:
        known = self._known.get(request["watch"], {})
        new = [packed for packed in request["inputs"] if packed not in known]
        if len(new) == len(request["inputs"]):
            self._asked.append((request, outcomes := self._call(request)))
            return outcomes
        outcomes = self._call(request | {"inputs": new}) if new else []
        if not (isinstance(outcomes, list) and len(outcomes) == len(new)):
            return None
        fresh = iter(outcomes)
        return [known[packed] if packed in known else next(fresh) for packed in request["inputs"]]

    def _call(self, request: dict[str, Any]) -> Any:
        return self._ask("call", {"request": request}, len(request["inputs"])).get("outcomes")

    def _outcomes(self) -> dict[bool, dict[bytes, Any]]:
        """What came of each input, apart for the calls that were watched."""
        found: dict[bool, dict[bytes, Any]] = {False: {}, True: {}}
        for request, outcomes in self._asked:
            if isinstance(outcomes, list):
                found[request["watch"]].update(zip(request["inputs"], outcomes, strict=False))
        return found

    def explain(self, error: dict[str, Any]) -> str:
        self.beyond_reach |= "beyond_reach" in error
        return self._run.advice(error)

    def _ask(self, action: str, request: dict[str, Any], calls: int = 0) -> dict[str, Any]:
        try:
            return self._run.ask(action, {"where": self._where, **request}, calls)
        except Halted:
            self.halted = True
            raise
