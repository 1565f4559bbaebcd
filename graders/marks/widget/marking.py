"""The part of the desk where written answers are marked, one text at a time.

Everything can be typed into one box, because ipywidgets 7 cannot move the keyboard's focus.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as ui

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.gradebook.records import Decision
from graders.marks.decisions import StudentChapter
from graders.marks.pictures.rendering import render
from graders.marks.widget.controls import button, on_change, panel, tick
from graders.marks.widget.queue import Answer, Entry, Queue
from graders.marks.widget.sitting import Change, Sitting


class Marking:
    """The tab for written answers.

    `pile` holds the answers on show, which one typed line marks together. It is empty when no
    answer is left.
    """

    def __init__(self, sitting: Sitting, status: Any, find: Callable[[str], None]) -> None:
        self._sitting, self._find = sitting, find
        self._trail: list[list[Answer]] = []
        self._resume: list[Answer] = []
        self._entered_at = -float("inf")
        self.pile: list[Answer] = []
        self.on_leave: Callable[[], None] = lambda: None

        self._question = ui.Dropdown(options=list(sitting.queues), layout={"width": "auto"})
        holding = {h.about for mark in sitting.marks for h in mark.holds if h.kind == "unmarked"}
        self._question.value = min(sitting.queues, key=lambda name: name not in holding)
        self._only_unmarked = tick("Only unmarked", True)
        self._together = tick("Identical answers together", True)
        self._line = ui.Text(continuous_update=False, layout={"width": "auto", "flex": "1 1 220px"})
        self._line.placeholder = "Points, then any comment, then Enter"
        self._comment = ui.Textarea(continuous_update=False, rows=3, layout={"width": "auto"})
        self._comment.placeholder = "Comment for the student. It is saved as you leave this box."
        self._count, self._answer, self._brief = ui.HTML(), ui.HTML(), ui.HTML()
        self._reuse = panel("desk-comments", [])
        for control in (self._question, self._only_unmarked, self._together):
            on_change(sitting, control, lambda _: self.start())
        on_change(sitting, self._line, self._typed)
        on_change(sitting, self._comment, self._commented)
        self._line.on_msg(self._pressed)

        moves = [button(sitting, "Back", self._back), button(sitting, "Next", self._next)]
        choices = [self._question, self._only_unmarked, self._together, self._count]
        keys = ui.HTML(render(__package__, "keys.html"))
        side = panel("desk-side", [self._comment, self._reuse, keys])
        rows = [panel("desk-bar", choices), panel("desk-bar desk-line", [self._line, *moves])]
        body = panel("desk-body", [self._answer, side])
        self.box = panel("desk-column", [*rows, status, body, self._brief])

    @property
    def _queue(self) -> Queue:
        return self._sitting.queues[self._question.value]

    def start(self) -> None:
        self._trail, self._resume, self.pile = [], [], []
        self._next()

    def show_student(self, student: str) -> None:
        """Show one student's answer alone. The queue then goes on from where it was."""
        own = [answer for answer in self._queue.answers if answer.mark.student == student]
        resume = self._resume or self.pile
        self._go(sorted(own, key=lambda a: (a.version.is_marked, not a.version.counts))[:1])
        self._resume = resume

    def redraw(self) -> None:
        queue, self.pile = self._queue, self._current(self.pile)
        values = {"queue": queue, "pile": self.pile, "is_search": bool(self._resume)}
        self._count.value = render(__package__, "count.html", **values)
        self._answer.value = render(__package__, "answer.html", **values)
        self._brief.value = render(__package__, "brief.html", **values)
        self._comment.disabled = not self.pile
        if not self._sitting.unsaved:
            self._comment.value = self.pile[0].version.comment if self.pile else ""
        self._list_comments()

    # Keys and clicks

    def _pressed(self, _box: object, message: dict[str, str], _buffers: object) -> None:
        """Note when Enter was pressed, and try again to save anything unsaved.

        The browser reports Enter just before the typed line, and reports no line if it is
        unchanged.
        """
        if message.get("event") == "submit":
            if self._sitting.unsaved:
                with self._sitting.action():
                    self._sitting.save()
            self._entered_at = time.monotonic()

    def _typed(self, typed: str) -> None:
        """Act on a typed line. Leaving the box saves it too, but only Enter moves on."""
        line, is_entered = typed.strip(), time.monotonic() - self._entered_at < 1
        self._entered_at, self._line.value = -float("inf"), ""
        if line in ("", ">", "<") or line.startswith("/"):
            {">": self._next, "<": self._back}.get(line, partial(self._find, line[1:]))()
            return
        self._sitting.require_time_to_read(line)
        try:
            change = self._checked(line, lambda: self._queue.entry(line))
        except InputError:
            self._line.value = typed  # to be mended
            raise
        self._sitting.save(change)
        if is_entered and all(answer.version.is_marked for answer in self._current(self.pile)):
            self._next()
            self._sitting.moved_on()

    def _commented(self, comment: str) -> None:
        self._sitting.require_time_to_read(comment)
        self._sitting.save(self._checked(comment, lambda: Entry(comment=comment)))

    def _reused(self, number: int) -> None:
        """Give the comment that was clicked. Any points that the answer has already are kept."""
        self._focus()
        entry = self._queue.entry(f"#{number}")
        if self.pile and self.pile[0].version.points is not None:
            entry = Entry(comment=entry.comment)
        self._sitting.save(self._checked(f"#{number}", lambda: entry))

    # Giving points and comments

    def _checked(self, typed: str, entry: Callable[[], Entry]) -> Change:
        try:
            if not self.pile:
                raise InputError("No answer is on show.")
            return self._change(entry())
        except InputError as error:
            raise InputError(f"Not saved: “{typed}”. {error}") from None

    def _change(self, entry: Entry) -> Change:
        sitting, queue, pile = self._sitting, self._queue, self.pile
        mark, attempt, question = pile[0].mark, pile[0].version.attempt, queue.question.id
        about, given = StudentChapter(sitting.course, sitting.chapter, mark.person, mark), []
        if entry.points is not None:
            given.append(about.points(entry.points, question, attempt=attempt))
        if entry.comment is not None:
            given.append(about.comment(entry.comment, question, attempt=attempt))
        # The members of a group share one attempt.
        attempts = {answer.version.attempt.id: answer.version.attempt for answer in pile}
        made = [replace(d, sender=a.sender, work=a.work) for a in attempts.values() for d in given]
        who = mark.student + f" and {len(pile) - 1:,} more" * (len(pile) > 1)
        what = f"{' and '.join(map(_described, given))} for {who}"
        return Change(what, made, partial(self._apply, queue, list(attempts), given))

    def _apply(self, queue: Queue, attempts: Sequence[int], given: Sequence[Decision]) -> None:
        """Update the queue after saving. Rereading the class is slow, so do it only if needed."""
        changed = [answer for answer in queue.answers if answer.version.attempt.id in attempts]
        for version in (answer.version for answer in changed):
            for decision in given:
                if decision.kind == "points":
                    version.points = decision.value
                else:
                    version.comment = decision.value or ""
            queue.remember(version)
        if any(one.holds and not one.is_marked for answer in changed for one in answer.others):
            self._sitting.read()  # the other version may no longer be able to change the mark

    # Moving about

    def _next(self) -> None:
        pile = self._following()
        if not pile:
            self._sitting.read()
            pile = self._following()
        self._go(pile)

    def _following(self) -> list[Answer]:
        """The next pile to show, going round to the first after the last."""
        piles, here = self._queue.piles(self._together.value), self._resume or self.pile
        keys = {answer.key for answer in here}
        places = [n for n, pile in enumerate(piles) if any(one.key in keys for one in pile)]
        first = (places[0] if self._resume else places[-1] + 1) if places else 0
        later = piles[first:] + piles[:first]
        only_unmarked = self._only_unmarked.value
        return next((p for p in later if not (only_unmarked and p[0].version.is_marked)), [])

    def _back(self) -> None:
        """Go back to what was on show before, marked or not, so that a mistake can be corrected."""
        if self._trail:
            earlier, trail = self._trail[-1], self._trail[:-1]
            self._go(self._current(earlier))
            self._trail = trail

    def _go(self, pile: list[Answer]) -> None:
        self._trail += [self.pile] if self.pile else []
        self.pile, self._resume, self._line.value = pile, [], ""
        self._comment.value = pile[0].version.comment if pile else ""
        self.on_leave()
        self._focus()

    def _focus(self) -> None:
        """Focus the box for points, or else the next digit would be one of Jupyter's shortcuts."""
        if hasattr(self._line, "focus"):  # from ipywidgets 8
            self._line.focus()

    def _current(self, pile: Sequence[Answer]) -> list[Answer]:
        keys = {answer.key for answer in pile}
        return [answer for answer in self._queue.answers if answer.key in keys]

    def _list_comments(self) -> None:
        buttons, comments = list(self._reuse.children), list(self._queue.comments.items())
        for number in range(len(buttons) + 1, len(comments) + 1):
            buttons.append(button(self._sitting, "", partial(self._reused, number)))
        for number, (one, (comment, points)) in enumerate(zip(buttons, comments, strict=False), 1):
            worth = "" if points is None else f" ({points:g})"
            one.description = printable(f"#{number}{worth} {' '.join(comment.split())}")
        self._reuse.children = buttons[: len(comments)]


def _described(decision: Decision) -> str:
    if decision.value is None:
        return f"no {decision.kind}"
    if decision.kind == "points":
        return f"{decision.value:g} point{'' if decision.value == 1 else 's'}"
    return f"“{decision.value}”"
