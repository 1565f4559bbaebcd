"""Handing tasks to workers, and replacing a worker that dies or runs out of time."""

import multiprocessing
import time
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from bootcamp.errors import InputError
from bootcamp.evals.own.conditions import constant_answers
from bootcamp.evals.own.plan import Plan
from bootcamp.evals.own.trials import Task, failure
from bootcamp.evals.own.worker import Briefing, descendants, kill, serve

SECONDS_TO_IMPORT = 120
SECONDS_TO_EXIT = 5

_SPAWN = multiprocessing.get_context("spawn")  # all that Windows has, so the same everywhere


class _Worker:
    """`task` is None while it imports the agent, which no trial's time limit pays for."""

    def __init__(self, briefing: Briefing, timeout: float) -> None:
        self._briefing, self._timeout = briefing, timeout
        self.task: Task | None = None
        self.pipe, far_end = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=serve, args=(far_end, briefing))
        self.process.start()
        far_end.close()
        self.deadline = time.monotonic() + max(timeout, SECONDS_TO_IMPORT)

    def give(self, task: Task) -> None:
        allowed = self._timeout * (1 if task.trial else len(self._briefing.constants))
        self.task, self.deadline = task, time.monotonic() + allowed
        with suppress(OSError):  # if it has just died, the next look finds that
            self.pipe.send(task)

    def has_news(self) -> bool:
        with suppress(OSError):
            if self.process.is_alive() and time.monotonic() < self.deadline:
                return self.pipe.poll()
        return True

    def result(self) -> Any:
        """What it sent, or else the failure that it was stopped for."""
        with suppress(EOFError, OSError):
            if self.pipe.poll():
                if isinstance(sent := self.pipe.recv(), InputError):
                    raise sent
                return sent
        late = time.monotonic() >= self.deadline
        self.stop(patience=0 if late else 1)
        how = "ran out of time" if late else f"ended with exit code {self.process.exitcode}"
        if self.task is None:
            raise InputError(f"While it imported {self._briefing.agent}, the process {how}.")
        if self.task.trial == 0:
            raise InputError(f"On a constant answer to {self.task.case.id!r} the condition {how}.")
        if late:
            return failure("timeout", f"no result within {self._timeout:g} s")
        return failure("crash", f"the agent's process {how}")

    def stop(self, patience: float = 0) -> None:
        """With patience, the agent's exit handlers can flush its own logs first."""
        if self.pipe.closed:
            return
        started = descendants(self.process.pid or 0) if self.process.is_alive() else []
        with suppress(OSError):
            if patience:
                self.pipe.send(None)
        self.process.join(patience)
        # A worker that was killed with the meter's lock in hand would block all the others.
        held = self._briefing.lock.acquire(timeout=1)
        self.process.kill()
        self.process.join()
        if held:
            self._briefing.lock.release()
        kill(started)
        self.pipe.close()


def run_tasks(plan: Plan, tasks: Iterable[Task]) -> Generator[tuple[Task, Any], None, None]:
    """Each task with its result, as it finishes. Closing this ends every worker."""
    constants = list(constant_answers(plan.cases).values())
    meter = _SPAWN.RawArray("d", 1), _SPAWN.Lock()
    briefing, waiting = Briefing(plan.agent, plan.condition, constants, *meter), deque(tasks)
    workers: list[_Worker] = []
    idle: list[_Worker] = []
    try:
        while waiting or any(worker.task for worker in workers):
            while len(workers) < plan.jobs and len(waiting) > sum(not w.task for w in workers):
                workers.append(_Worker(briefing, plan.timeout))
            for worker in _with_news(workers):
                result = worker.result()
                if worker.task:
                    yield worker.task, result
                if waiting and not worker.pipe.closed:
                    worker.give(waiting.popleft())
                else:
                    workers.remove(worker)
                    idle.append(worker)
        for worker in idle:
            worker.stop(SECONDS_TO_EXIT)
    finally:
        for worker in [*workers, *idle]:
            worker.stop()


def _with_news(workers: list[_Worker]) -> list[_Worker]:
    signs = [sign for worker in workers for sign in (worker.pipe, worker.process.sentinel)]
    wait(signs, max(0, min(worker.deadline for worker in workers) - time.monotonic()))
    return [worker for worker in workers if worker.has_news()]
