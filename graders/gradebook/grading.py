"""Running the work that has no grade yet, and knowing when a stored grade still holds."""

import hashlib
import platform
import sys
import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bootcamp.errors import require_extra
from graders.course.chapters import Chapter, Course
from graders.gradebook import queries
from graders.gradebook.records import Work
from graders.gradebook.store import Gradebook
from graders.scorecard.records import Scorecard

SECONDS_BETWEEN_SAVES = 0.5


@dataclass(frozen=True, slots=True)
class Grading:
    """How to run notebooks: here, or on a Dask `scheduler`.

    `progress` is called with the number done and the total.
    """

    workers: int | None = None
    confined: bool = True
    progress: Callable[[int, int], None] = lambda done, total: None
    scheduler: str | None = None


def present_rules(
    course: Course, chapters: Iterable[str], rounds: Mapping[str, int] | None = None
) -> dict[str, str]:
    """For each of these chapters, a digest of all that a stored grade must share to be reused.

    That is the rules, the grader, the data, the limits, Python and the installed packages.
    `rounds` counts each chapter's forced regrades.
    """
    from graders.runner.fingerprint import fingerprint

    wanted, environment = set(chapters), _environment()
    return {
        found.id: f"{fingerprint(found)}/{environment}/{(rounds or {}).get(found.id, 0)}"
        for found in course.chapters()
        if found.id in wanted
    }


def _environment() -> str:
    """A digest of Python's version and the names in site-packages, which hold the versions."""
    folders = (Path(entry) for entry in sys.path if entry.endswith("-packages"))
    names = {path.name for folder in folders if folder.is_dir() for path in folder.iterdir()}
    facts = [platform.python_version(), sys.platform, *sorted(names - {"__pycache__"})]
    return hashlib.sha256("\n".join(facts).encode(errors="replace")).hexdigest()[:16]


def grade_outstanding(
    book: Gradebook, course: Course, rules: Mapping[str, str], how: Grading, *, fill: bool = True
) -> int:
    """Grade what has no grade under these rules, and say how many notebooks had to be run."""
    chapters = {chapter.id: chapter for chapter in course.chapters()}
    works = queries.outstanding(book, rules)
    if refused := [work for work in works if work.cause]:
        from graders.runner.worker import unreadable

        cards = [(work, unreadable(chapters[work.chapter], work.cause)) for work in refused]
        queries.save_grades(book, cards, fill=fill)
    if runnable := [work for work in works if not work.cause]:
        with closing(_run(book, chapters, runnable, how)) as results:
            _save_as_they_come(book, results, fill)
    return len(runnable)


def _run(
    book: Gradebook, chapters: Mapping[str, Chapter], works: Sequence[Work], how: Grading
) -> Generator[tuple[Work, Scorecard], None, None]:
    from graders.runner.batch import Job, grade_all
    from graders.runner.sandbox.readable import require_hidden

    if how.confined:
        require_hidden([book.path])
    jobs = (
        Job(work, chapters[work.chapter], queries.file_content(book, work.file)) for work in works
    )
    if how.scheduler is None:
        run = partial(grade_all, jobs)
    else:
        require_extra("distributed", "cluster")
        from graders.runner.cluster import grade_on_cluster

        needed = [chapters[name] for name in sorted({work.chapter for work in works})]
        run = partial(grade_on_cluster, jobs, needed, scheduler=how.scheduler)
    results = run(secret_seed=book.secret_seed, workers=how.workers, confined=how.confined)
    how.progress(0, len(works))
    with closing(results):
        for done, result in enumerate(results, 1):
            yield result
            how.progress(done, len(works))


def _save_as_they_come(
    book: Gradebook, results: Iterable[tuple[Work, Scorecard]], fill: bool
) -> None:
    """Grades are saved often, so that a crash wastes little."""
    unsaved, saved_at = [], time.monotonic()
    try:
        for result in results:
            unsaved.append(result)
            if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES:
                queries.save_grades(book, unsaved, fill=fill)
                unsaved, saved_at = [], time.monotonic()
    finally:
        queries.save_grades(book, unsaved, fill=fill)
