"""Running trials inside this process: several at once, against a time limit, and async ones.

Every async agent runs on one event loop, because an async client is tied to the loop that it
first met. Only a process can be killed, so a late sync agent is left behind in its thread.
"""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterable
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import cache
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from bootcamp.errors import InputError
from bootcamp.evals.evals import run_evals

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from concurrent.futures import Future

    from bootcamp.evals.report import Report

T = TypeVar("T")
_LONGEST_WAIT = 0.5  # Windows notices Ctrl-C only between waits

_CALLERS_LOOP: ContextVar[AbstractEventLoop | None] = ContextVar("callers_loop", default=None)
_AWAITED: ContextVar[_Awaited | None] = ContextVar("awaited", default=None)
_MAKING_LOOP, _RUNNING_LOOP = threading.Lock(), threading.Lock()


class _Awaited:
    """The coroutine that a thread is waiting for, so that another thread can cancel it."""

    def __init__(self, within: _Awaited | None = None) -> None:
        self.future: Future[Any] | None = None
        self._within, self._cancelled = within, False

    @property
    def cancelled(self) -> bool:
        return self._cancelled or bool(self._within and self._within.cancelled)

    def cancel(self) -> None:
        self._cancelled = True
        if self.future:
            self.future.cancel()


async def run_evals_async(*arguments: Any, **settings: Any) -> Report:
    """`run_evals` on the caller's own event loop, for an agent that has already been used on it."""
    import asyncio

    context, awaited = copy_context(), _Awaited()
    context.run(_CALLERS_LOOP.set, asyncio.get_running_loop())
    context.run(_AWAITED.set, awaited)
    try:
        return await asyncio.to_thread(context.run, run_evals, *arguments, **settings)
    finally:
        awaited.cancel()


def stop_if_cancelled() -> None:
    """Nobody waits for a cancelled run, so it must not go on to pay for more trials."""
    if (awaited := _AWAITED.get()) and awaited.cancelled:
        raise KeyboardInterrupt


def wait_for(awaitable: Awaitable[T]) -> T:
    """The result of an awaitable, from any thread, even in a notebook whose own loop is running."""
    import asyncio

    async def caught() -> tuple[Any, BaseException | None]:
        try:
            return await awaitable, None
        except (SystemExit, asyncio.CancelledError) as error:  # the first would end the loop
            return None, error

    with _MAKING_LOOP:
        loop = _CALLERS_LOOP.get() or _shared_loop()
    here = None
    with suppress(RuntimeError):
        here = asyncio.get_running_loop()
    if here is loop:
        raise InputError("Inside an async agent or check, use `await run_evals_async(...)`.")
    in_main = threading.current_thread() is threading.main_thread()
    if in_main and not here and _RUNNING_LOOP.acquire(blocking=False):
        task = loop.create_task(caught())
        try:
            result, error = loop.run_until_complete(task)
        finally:
            task.cancel()
            _RUNNING_LOOP.release()
    else:
        if not _CALLERS_LOOP.get():
            _run_in_background(loop)
        awaited = _AWAITED.get() or _Awaited()
        awaited.future = future = asyncio.run_coroutine_threadsafe(caught(), loop)
        try:
            result, error = future.result()
        finally:
            future.cancel()
    if error:
        raise error
    return result  # type: ignore[no-any-return]


@cache
def _shared_loop() -> AbstractEventLoop:
    import asyncio

    return asyncio.new_event_loop()


@cache
def _run_in_background(loop: AbstractEventLoop) -> None:
    def run() -> None:
        with _RUNNING_LOOP:
            loop.run_forever()

    threading.Thread(target=run, daemon=True).start()


class _Job:
    """A thread that works on one task after another. A daemon, so that it cannot hold up exit."""

    def __init__(self, work: Callable[[Any], Any], finished: SimpleQueue[Any]) -> None:
        self._work, self._finished = work, finished
        self._tasks: SimpleQueue[Any] = SimpleQueue()
        self._awaited = _Awaited(_AWAITED.get())
        threading.Thread(target=copy_context().run, args=[self._serve], daemon=True).start()

    def give(self, task: Any, timeout: float) -> None:
        self.task, self.deadline = task, time.monotonic() + timeout
        self._tasks.put(task)

    def stop(self) -> None:
        self._awaited.cancel()
        self._tasks.put(None)

    def _serve(self) -> None:
        _AWAITED.set(self._awaited)
        while (task := self._tasks.get()) is not None:
            try:
                self._finished.put((self, self._work(task), None))
            except BaseException as error:
                self._finished.put((self, None, error))


def in_threads(
    work: Callable[[T], Any], tasks: Iterable[T], jobs: int, timeout: float | None
) -> Generator[tuple[T, Any], None, None]:
    """Each task with its result as it finishes, or with None if it ran out of time."""
    waiting = deque(tasks)
    finished: SimpleQueue[Any] = SimpleQueue()
    busy: list[_Job] = []
    idle: list[_Job] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                busy.append(idle.pop() if idle else _Job(work, finished))
                busy[-1].give(waiting.popleft(), timeout or math.inf)
            left = busy[0].deadline - time.monotonic()  # the oldest is the first to be due
            try:
                job, result, error = finished.get(timeout=min(max(left, 0), _LONGEST_WAIT))
            except Empty:
                if left <= 0:
                    (job := busy.pop(0)).stop()
                    yield job.task, None
                continue
            if job in busy:
                if error:
                    raise error
                busy.remove(job)
                idle.append(job)
                yield job.task, result
    finally:
        for job in [*busy, *idle]:
            job.stop()
