"""Grading many hand-ins on all of this machine's cores."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Generic, TypeVar

from graders.cores import usable_cores
from graders.course.chapters import Chapter
from graders.runner.launchers import CannotStart
from graders.runner.worker import Worker
from graders.scorecard.records import Scorecard

Key = TypeVar("Key")
Outcome = Future[tuple[Scorecard, bool]]

_worker: Worker | None = None


@dataclass(frozen=True, slots=True)
class Job(Generic[Key]):
    """One notebook to grade. `key` comes back with its scorecard."""

    key: Key
    chapter: Chapter
    content: bytes


def grade_all(
    jobs: Iterable[Job[Key]], *, secret_seed: int, workers: int | None = None, confined: bool = True
) -> Generator[tuple[Key, Scorecard], None, None]:
    """Unweighted scorecards as they finish. Jobs are read only a few ahead."""
    waiting = iter(jobs)
    if not (first := next(waiting, None)):
        return
    count = _fit_to_memory(workers, first.chapter.settings.limits.memory_mb)
    context = multiprocessing.get_context("spawn")  # a fork would inherit the open gradebook
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start_worker, (lifeline,))

    def submit(job: Job[Key]) -> Outcome:
        return pool.submit(_grade, job.chapter, job.content, secret_seed, confined)

    try:
        yield from in_turn(chain([first], waiting), submit, lambda: 2 * count, alone=count == 1)
    except BrokenProcessPool:
        raise CannotStart("A grading process was killed. Run the command again to go on.") from None
    finally:
        held.close()
        pool.shutdown(cancel_futures=True)


def in_turn(
    jobs: Iterable[Job[Key]],
    submit: Callable[[Job[Key]], Outcome],
    ahead: Callable[[], int],
    alone: bool,
) -> Generator[tuple[Key, Scorecard], None, None]:
    """Keep the workers busy; then give each disturbed job another try with nothing beside it.

    `ahead` says how many jobs may be out at once. It is asked at least once a second, so it can
    end a wait that is hopeless by raising.
    """
    again: list[Job[Key]] = []
    for job, scorecard, disturbed in _as_finished(jobs, submit, ahead):
        if disturbed and not alone:
            again.append(job)
        else:
            yield job.key, scorecard
    for job, scorecard, _ in _as_finished(again, submit, lambda: min(1, ahead())):
        yield job.key, scorecard


def _as_finished(
    jobs: Iterable[Job[Key]], submit: Callable[[Job[Key]], Outcome], ahead: Callable[[], int]
) -> Iterator[tuple[Job[Key], Scorecard, bool]]:
    waiting = iter(jobs)
    running: dict[Outcome, Job[Key]] = {}
    while True:
        running |= {submit(job): job for job in islice(waiting, max(0, ahead() - len(running)))}
        if not running:
            return
        for finished in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            yield running.pop(finished), *finished.result()


def _fit_to_memory(workers: int | None, memory_mb: float) -> int:
    import psutil

    room = int(psutil.virtual_memory().available / (memory_mb * 2**20))
    return max(1, min(workers or usable_cores(), room))


def _start_worker(lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_when_cut, args=[lifeline], daemon=True).start()


def _exit_when_cut(lifeline: Any) -> None:
    """The pipe closes when the parent finishes or is killed. Kernels end with their worker."""
    try:
        lifeline.recv()
    finally:
        os._exit(0)


def _grade(chapter: Chapter, content: bytes, seed: int, confined: bool) -> tuple[Scorecard, bool]:
    global _worker
    _worker = _worker or Worker(confined)
    graded = _worker.grade(chapter, content, seed)
    return graded.scorecard, graded.disturbed
