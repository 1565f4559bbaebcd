"""A notebook's cells on a kernel that may need replacing along the way."""

from typing import Any

from graders.course.notebooks import Cell
from graders.course.settings import Limits
from graders.runner import explain
from graders.runner.connection import Connection
from graders.runner.launchers import Launcher
from graders.runner.limits import BACKSTOP_FACTOR, Clock, KernelLost
from graders.scorecard.records import Problem

MOST_RESTARTS = 5
_SHORT_OF_TASKS = ("BlockingIOError", "can't start new thread")


class Exhausted(Exception):
    """The notebook has used up its time or its restarts."""


class Session:
    """After a kernel is lost, the next one replays the cells that have run and did no harm.

    `disturbed` says that other work on the machine may have caused one of the `problems`.
    """

    def __init__(self, cells: list[Cell], launcher: Launcher, limits: Limits) -> None:
        self.cells, self.limits = cells, limits
        self.problems: dict[int | None, Problem] = {}
        self.position = 0
        self.disturbed = False
        self._launcher = launcher
        self._clock = Clock(limits.notebook_seconds)
        self._harmless: list[Cell] = []
        self._losses = 0
        self._connection: Connection | None = None

    def run(self, cell: Cell) -> list[str]:
        """Run a cell, note any problem, and return the exercises that it checked."""
        if self._clock.expired:
            seconds = self.limits.notebook_seconds
            raise Exhausted(f"the notebook ran past its limit of {seconds:g} s")
        connection = self.connection()
        self.position = cell.number
        try:
            report = connection.run_cell(cell.source)
        except KernelLost as lost:
            self._blame(cell, lost.kind)
            self.lose()
            return []
        self._harmless.append(cell)
        if connection.timed_out:
            self._blame(cell, "timeout")
        elif report.error:
            problem = explain.error_problem(cell, report.error, self.advice(report.error))
            self.problems[cell.number] = problem
        return report.handed

    def connection(self) -> Connection:
        """A kernel that has run every harmless cell so far."""
        while not self._connection:
            if self._losses > MOST_RESTARTS:
                raise Exhausted(f"Python had to be restarted more than {MOST_RESTARTS} times")
            started = self._launcher.start(self.limits)
            self._connection = Connection(started, self.limits, self._clock)
            self._replay(self._connection)
        return self._connection

    def rewind(self, cell: Cell) -> None:
        """Have the next kernel stop at this cell, as if no later one had run."""
        if any(kept.number > cell.number for kept in self._harmless):
            self._harmless = [kept for kept in self._harmless if kept.number <= cell.number]
            self.close()

    def advice(self, error: dict[str, Any]) -> str:
        self.disturbed |= any(sign in str(error) for sign in _SHORT_OF_TASKS)
        failed = [number for number in self.problems if number]
        return explain.advice(error, self.cells, self.position, failed)

    def out_of_time(self) -> bool:
        """Past its limit a notebook runs no more cells, but gets as long again to be judged."""
        used = max(self._clock.cpu, self._clock.waited / BACKSTOP_FACTOR)
        return used > 2 * self._clock.allowed

    def lose(self) -> None:
        self._losses += 1
        self.close()

    def close(self) -> None:
        if self._connection:
            self.disturbed |= self._connection.hit_backstop
            self._connection.close()
            self._connection = None
            self._launcher.end()

    def _replay(self, connection: Connection) -> None:
        for cell in self._harmless:
            if self.out_of_time():
                self.close()
                raise Exhausted("the notebook ran out of time while Python was restarted")
            try:
                connection.run_cell(cell.source)
            except KernelLost as lost:
                self._harmless.remove(cell)
                self._blame(cell, lost.kind)
                return self.lose()

    def _blame(self, cell: Cell, kind: str) -> None:
        what = explain.mishap(kind, self.limits, self.limits.cell_seconds)
        self.problems[cell.number] = explain.cell_problem(cell, kind, f"{what}.")
