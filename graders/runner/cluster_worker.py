"""What runs on a Dask worker. It grades with its own copy of the course, if that is the same."""

import socket
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from graders.course.chapters import Chapter, find_course
from graders.course.settings import Limits, Settings
from graders.runner.fingerprint import fingerprint
from graders.runner.launchers import CannotStart
from graders.runner.worker import Worker
from graders.scorecard.records import Scorecard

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


def rules_digest(chapter: Chapter) -> str:
    """A chapter's fingerprint less its limits, which travel with each order."""
    return fingerprint(replace(chapter, settings=Settings()))


def grade(order: Order) -> tuple[Scorecard, bool]:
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
