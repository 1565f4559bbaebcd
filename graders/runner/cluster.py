"""Grading many hand-ins on a Dask cluster. Only this process ever writes the gradebook.

Each Dask worker grades with its own copy of the course, if that is the same as ours.
"""

import asyncio
import socket
import threading
import time
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from distributed import Client, KilledWorker, Security
from distributed.comm.core import connect

from bootcamp.errors import InputError
from graders.course.chapters import Chapter, find_course
from graders.course.settings import Limits, Settings
from graders.runner.batch import Job, Key, Outcome, in_turn
from graders.runner.fingerprint import fingerprint
from graders.runner.launchers import CannotStart
from graders.runner.worker import Worker
from graders.scorecard.records import Scorecard

PATIENCE_SECONDS = 10.0

_GO_ON = "Nothing is lost: run the same command to go on."


_thread = threading.local()


@dataclass(frozen=True, slots=True, repr=False)  # Dask logs a failed task's arguments
class Order:
    """One notebook to grade. It holds no path, since the worker's are its own."""

    chapter: str
    rules: str
    limits: Limits
    content: bytes
    secret_seed: int
    confined: bool


def grade_on_cluster(
    jobs: Iterable[Job[Key]],
    chapters: Sequence[Chapter],
    *,
    scheduler: str,
    secret_seed: int,
    workers: int | None = None,
    confined: bool = True,
) -> Generator[tuple[Key, Scorecard], None, None]:
    """What `grade_all` gives, for jobs of these chapters. `workers` caps how many run at once."""
    rules = {chapter.id: rules_digest(chapter) for chapter in chapters}
    with closing(_connect(scheduler)) as client:
        executor = client.get_executor(pure=False)

        def submit(job: Job[Key]) -> Outcome:
            name, limits = job.chapter.id, job.chapter.settings.limits
            order = Order(name, rules[name], limits, job.content, secret_seed, confined)
            outcome: Outcome = executor.submit(grade_order, order)
            return outcome

        def ahead() -> int:
            threads = _threads(client, scheduler)
            return workers or 2 * threads

        try:
            _threads(client, scheduler)
            client.run(require_rules, rules)
            yield from in_turn(jobs, submit, ahead, alone=False)
        except InputError:
            raise
        except Exception as error:
            raise CannotStart(_explained(error, scheduler)) from None


def _connect(scheduler: str) -> Client:
    if not scheduler.strip():  # given no address, Dask would start a cluster of its own
        raise InputError("--scheduler needs an address, such as tcp://10.0.0.5:8786.")
    try:
        asyncio.run(asyncio.wait_for(_greet(scheduler), PATIENCE_SECONDS))
        return Client(scheduler, timeout=PATIENCE_SECONDS, set_as_default=False)
    except Exception as error:  # what answers there may speak any protocol
        cause = str(error) or "nothing answers"
        raise CannotStart(
            f"No Dask scheduler can be reached at {scheduler!r} ({cause}). "
            "Use the address that `dask scheduler` prints."
        ) from None


async def _greet(scheduler: str) -> None:
    """Dask's own timeout does not cover a port that accepts a connection and then says nothing."""
    connection = await connect(scheduler, **Security().get_connection_args("client"))
    await connection.close()


def _threads(client: Client, scheduler: str) -> int:
    """The cluster's number of threads. Raises if no worker appears, as Dask would wait for ever."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (threads := sum(client.nthreads(callback_timeout=PATIENCE_SECONDS).values())):
        if time.monotonic() > deadline:
            raise CannotStart(
                f"The scheduler has no workers. Run `dask worker {scheduler}` in the course "
                f"folder on each machine. {_GO_ON}"
            )
        time.sleep(0.2)
    return int(threads)


def _explained(error: Exception, scheduler: str) -> str:
    if isinstance(error, KilledWorker):
        return f"The cluster's workers keep dying. Look at their logs. {_GO_ON}"
    if isinstance(error, OSError | CancelledError):
        return f"The connection to the cluster at {scheduler} broke. {_GO_ON}"
    cause = f"{type(error).__name__}: {error}".splitlines()[0]
    return (
        f"The cluster cannot run the grader ({cause}). Start the scheduler and its workers "
        f"with `uv run --extra cluster` in a copy of this course folder. {_GO_ON}"
    )


def rules_digest(chapter: Chapter) -> str:
    """A chapter's fingerprint less its limits, which travel with each order."""
    return fingerprint(replace(chapter, settings=Settings()))


def grade_order(order: Order) -> tuple[Scorecard, bool]:
    """Every order is checked, because a worker may join at any time."""
    require_rules({order.chapter: order.rules})
    chapter = replace(find_course().chapter(order.chapter), settings=Settings(order.limits))
    workers: dict[bool, Worker] = vars(_thread).setdefault("workers", {})
    # Taken out while in use, so that one whose launcher has died is not used again.
    worker = workers.pop(order.confined, None) or Worker(order.confined)
    try:
        graded = worker.grade(chapter, order.content, order.secret_seed)
    except CannotStart as error:
        worker.close()
        raise CannotStart(f"{_this_worker()} cannot grade. {error}") from None
    workers[order.confined] = worker
    return graded.scorecard, graded.disturbed


def require_rules(wanted: Mapping[str, str]) -> None:
    """Both the files and what this process may have loaded from them earlier must match."""
    chapters, at_first = {found.id: found for found in find_course().chapters()}, _rules_at_first()
    for name, rules in wanted.items():
        if name not in chapters or not at_first.get(name) == rules_digest(chapters[name]) == rules:
            raise CannotStart(
                f"{_this_worker()} is refused: its kit, rules or data for {name} differ from "
                "yours. Restart it in an up-to-date copy of the course folder, or stop it. "
                "Then run the same command to go on."
            )


@cache
def _rules_at_first() -> dict[str, str]:
    return {chapter.id: rules_digest(chapter) for chapter in find_course().chapters()}


def _this_worker() -> str:
    return f"The worker on {socket.gethostname()}, in {Path.cwd()},"
