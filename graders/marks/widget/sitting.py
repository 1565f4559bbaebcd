"""The desk's link to the gradebook: what it last read, and what it has and has not saved."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course
from graders.course.notebooks import read_notebook
from graders.gradebook import queries, store
from graders.gradebook.records import Decision
from graders.marks.final import read_class
from graders.marks.pictures.mark import MarkPictures
from graders.marks.pictures.versions import versions
from graders.marks.widget.queue import Queue
from graders.marks.written import WrittenAnswers, questions

PATIENCE_SECONDS = 2
SECONDS_TO_READ = 0.2


class Change(NamedTuple):
    """Decisions to save. `what` describes them, and `apply` brings the desk up to date."""

    what: str
    decisions: Sequence[Decision]
    apply: Callable[[], None]


class Sitting:
    """One chapter's `marks`, with a queue for each written question.

    Three fields say how the last action went: what it `saved`, the `problem` that it met, and the
    changes that are still `unsaved`. The gradebook is open only while it is read or written.
    """

    def __init__(self, course: Course, chapter: Chapter, gradebook: Path) -> None:
        self.course, self.chapter, self._gradebook = course, chapter, gradebook
        cells = read_notebook(chapter.starter, course.settings.limits).cells
        briefs = {cell.id: text.source for text, cell in pairwise(cells) if text.kind == "markdown"}
        self.queues = {q.id: Queue(q, briefs.get(q.id, "")) for q in questions(chapter).values()}
        self.saved = self.problem = ""
        self.is_acting, self._moved_at = False, -float("inf")
        self.unsaved: list[Change] = []
        self.redraw: Callable[[], None] = lambda: None
        self.read()

    def read(self) -> None:
        """Take in what has changed in the gradebook, such as newly collected work."""
        with store.reading(self._gradebook, PATIENCE_SECONDS) as book:
            self.students, marks = read_class(book, self.course)
            self.marks = [mark for mark in marks if mark.chapter in (self.chapter.id, None)]
            answers = WrittenAnswers(book, self.course)
            for queue in self.queues.values():
                own = (mark for mark in self.marks if mark.chapter)
                queue.fill([(m, versions(book, answers, m, queue.question)) for m in own])

    def work_of(self, student: str, chapter: str | None) -> Markup:
        """A student's whole mark, as of the last reading."""
        with store.reading(self._gradebook, PATIENCE_SECONDS) as book:
            pictures = MarkPictures(book, self.course)
            marks = (m for m in self.marks if (m.student, m.chapter) == (student, chapter))
            return Markup().join(pictures.picture(mark).private for mark in marks)

    def save(self, *changes: Change) -> None:
        """Save these after any that are still unsaved. If that fails, all are kept to try again."""
        self.unsaved += changes
        if not self.unsaved:
            return
        with store.deciding(self._gradebook, PATIENCE_SECONDS) as book:
            queries.add_decisions(book, [d for one in self.unsaved for d in one.decisions])
        done, self.unsaved = self.unsaved, []
        self.saved = "; ".join(filter(None, [self.saved, *(one.what for one in done)]))
        for one in done:
            one.apply()

    def moved_on(self) -> None:
        """Note that saving has brought another student's work onto the screen."""
        self._moved_at = time.monotonic()

    def require_time_to_read(self, given: str) -> None:
        """Refuse input that comes just after new work has appeared on the screen.

        It is a double click, or was typed while the kernel was busy, and was meant for the work
        before.
        """
        if time.monotonic() - self._moved_at < SECONDS_TO_READ:
            raise InputError(f"Not saved: “{given}”. It came before this work was on the screen.")

    @contextmanager
    def action(self) -> Iterator[None]:
        """Wrap the handling of a key or a click: show any error, and then redraw the desk.

        Jupyter would hide an error raised in a widget's callback.
        """
        self.saved, self.problem, self.is_acting = "", "", True
        try:
            yield
        except (InputError, OSError) as error:
            self.problem = str(error)
        except Exception as error:
            self.problem = f"The desk met a fault of its own: {error!r}"
            raise
        finally:
            try:
                self.redraw()
            finally:
                self.is_acting = False
