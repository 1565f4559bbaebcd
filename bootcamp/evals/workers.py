"""Running trials in worker processes, which unlike threads can be ended whatever they are doing."""

import json
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

import psutil

from bootcamp.errors import InputError
from bootcamp.evals.evals import Answer
from bootcamp.evals.outcome import Outcome
from bootcamp.evals.trials import Examiner, Task, described, failure
from bootcamp.models import METER

SECONDS_TO_IMPORT = 120
SECONDS_TO_EXIT = 5

_SPAWN = multiprocessing.get_context("spawn")  # all that Windows has, so the same everywhere


class _Briefing(NamedTuple):
    """What every worker starts from. `total` and `lock` make one spending cap for them all."""

    agent: str
    condition: str
    judge: str | None
    constants: list[Answer]
    total: Any
    lock: Any


class _Worker:
    """One process. `task` is None while it imports the agent, which no time limit includes."""

    def __init__(self, briefing: _Briefing, timeout: float) -> None:
        self._briefing, self._timeout = briefing, timeout
        self.task: Task | None = None
        self.pipe, far_end = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=_serve, args=(far_end, briefing))
        self.process.start()
        far_end.close()
        self.deadline = time.monotonic() + max(timeout, SECONDS_TO_IMPORT)

    def give(self, task: Task) -> None:
        allowed = self._timeout * (1 if task.trial else len(self._briefing.constants))
        self.task, self.deadline = task, time.monotonic() + allowed
        with suppress(OSError):  # if it has just died, the next look finds that
            self.pipe.send(task)

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= self.deadline

    def result(self, readable: bool) -> Any:
        """What it sent, or else the failure that it was stopped for."""
        with suppress(EOFError, OSError):
            if readable or self.pipe.poll():
                if isinstance(sent := self.pipe.recv(), InputError):
                    raise sent
                if self.task and self.task.trial:
                    return Outcome.from_record(self.task.case, sent)
                return sent
        late = self.is_late
        self.stop(patience=0 if late else 1)
        how = "ran out of time" if late else f"ended with exit code {self.process.exitcode}"
        if self.task is None:
            raise InputError(f"While it imported {self._briefing.agent}, the process {how}.")
        if self.task.trial == 0:
            raise InputError(f"On a constant answer to {self.task.case.id!r} the condition {how}.")
        if late:
            return failure(self.task, "timeout", f"no result within {self._timeout:g} s")
        return failure(self.task, "crash", f"the agent's process {how}")

    def stop(self, patience: float = 0) -> None:
        """Kill the worker and its children, after `patience` seconds for its exit handlers."""
        if self.pipe.closed:
            return
        started = _descendants(self.process.pid or 0) if self.process.is_alive() else []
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
        _kill(started)
        self.pipe.close()


def in_workers(
    parts: tuple[str, str, str | None, list[Answer]],
    tasks: Iterable[Task],
    jobs: int,
    timeout: float,
) -> Generator[tuple[Task, Any], None, None]:
    """Each task with its result, as it finishes. `parts` are what an `Examiner` is made from.

    A worker that dies or runs out of time is replaced. Closing this ends every worker.
    """
    briefing, waiting = _Briefing(*parts, _SPAWN.RawArray("d", 1), _SPAWN.Lock()), deque(tasks)
    workers: list[_Worker] = []
    idle: list[_Worker] = []
    try:
        while waiting or any(worker.task for worker in workers):
            while len(workers) < jobs and len(waiting) > sum(not w.task for w in workers):
                workers.append(_Worker(briefing, timeout))
            for worker, readable in _with_news(workers):
                result = worker.result(readable)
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


def _with_news(workers: list[_Worker]) -> list[tuple[_Worker, bool]]:
    """Wait for workers that have answered, died or run late. Each comes with whether it wrote."""
    signs = [sign for worker in workers for sign in (worker.pipe, worker.process.sentinel)]
    ready = wait(signs, max(0, min(worker.deadline for worker in workers) - time.monotonic()))
    return [
        (worker, worker.pipe in ready)
        for worker in workers
        if worker.pipe in ready or not worker.process.is_alive() or worker.is_late
    ]


def _serve(pipe: Any, briefing: _Briefing) -> None:
    """The worker's side: say that it is ready, then send each task's result as plain data."""
    _detach()
    METER.share(briefing.total, briefing.lock)
    try:
        examiner = Examiner(briefing.agent, briefing.condition, briefing.judge, briefing.constants)
        pipe.send("ready")
        while (task := pipe.recv()) is not None:
            pipe.send(_plain_result(examiner, task))
    except InputError as error:
        pipe.send(InputError(str(error)))  # this ends the whole run
    except (EOFError, BrokenPipeError):
        pass  # the command is gone, so nobody is waiting


def _plain_result(examiner: Examiner, task: Task) -> Any:
    try:
        result = examiner.run(task)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"On case {task.case.id!r} a check raised {described(error)}.") from None
    # Through JSON, so that no class of the agent's has to be imported by the parent.
    return json.loads(json.dumps(result.record())) if isinstance(result, Outcome) else result


def _descendants(pid: int) -> list[psutil.Process]:
    """The processes that this one started, and theirs."""
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _detach() -> None:
    """Keep all that the agent prints out of the report, and leave Ctrl-C to the command."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _kill(_descendants(os.getpid()))
        os._exit(1)
