"""The part of the desk where held marks are settled, one or many at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as ui

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.gradebook.records import Decision
from graders.marks import held
from graders.marks.deadlines import moment, read_deadlines
from graders.marks.pictures.rendering import render
from graders.marks.records import Hold, Mark
from graders.marks.students import find_student
from graders.marks.text import WAITING
from graders.marks.widget.controls import button, on_change, panel
from graders.marks.widget.sitting import Change, Sitting

Way = Callable[[Mark, Hold], list[Decision]]


class Settling:
    """Lists the holds of one kind, with a button for each way to settle the chosen ones."""

    def __init__(self, sitting: Sitting, status: Any, show: Callable[[Mark | None], None]) -> None:
        self._sitting, self._show = sitting, show
        self._listed: list[tuple[Mark, Hold]] = []
        wide = {"width": "auto", "flex": "1 1 200px"}
        self._kind = ui.Dropdown(layout={"width": "auto", "max_width": "100%"})
        self._list = ui.SelectMultiple(rows=6, layout={"width": "auto"})
        self._reason = ui.Text(placeholder="Your reason, which is private", layout=wide)
        self._time = ui.Text(placeholder="2027-03-26 18:30", layout=wide)
        self._owner = ui.Dropdown(layout=wide)
        self._about, self._ways = ui.HTML(), panel("desk-bar", [])
        on_change(sitting, self._kind, lambda _: self.start())
        on_change(sitting, self._list, lambda _: self._show_chosen())
        way = self._way
        nobody = way("Nobody's", partial(self._give, to_nobody=True))
        owners = [self._owner, way("Give it to them", self._give), nobody]
        owners += [
            way("Keep its name", lambda mark, _: held.settle_as_named([mark], self._why)),
            way("Go by its receipt", lambda mark, _: held.settle_by_receipt([mark], self._why)),
        ]
        self._controls = {
            "time": [
                way("On time", lambda mark, _: held.settle_time([mark], None, self._why)),
                *(self._time, way("Sent then", self._sent)),
            ],
            "result": [
                way("Passed", lambda m, hold: held.settle_result([m], True, hold.about, self._why)),
                way(
                    "Failed", lambda m, hold: held.settle_result([m], False, hold.about, self._why)
                ),
            ],
            "no_chapter": [nobody],
            **dict.fromkeys(held.OF_OWNERS, owners),
        }
        top = panel("desk-bar", [self._kind, button(sitting, "Choose all", self._choose_all)])
        self._chooser = panel("desk-column", [top, self._list])
        self.box = panel("desk-column", [self._chooser, self._about, self._ways, status])

    @property
    def waiting(self) -> dict[str, list[tuple[Mark, Hold]]]:
        """The holds by kind. Unmarked written answers are left out, as `Marking` shows those."""
        found = held.waiting(self._sitting.marks)
        return {kind: holds for kind, holds in found.items() if kind != "unmarked"}

    def start(self, student: str = "") -> None:
        """List the holds afresh, and choose the first of them, or the first of this student's."""
        waiting = self.waiting
        theirs = [k for k, holds in waiting.items() if any(m.student == student for m, _ in holds)]
        kind = next((k for k in (*theirs, self._kind.value, *waiting) if k in waiting), None)
        self._kind.options = [
            (f"{len(holds):,} {WAITING[k][0]}", k) for k, holds in waiting.items()
        ]
        self._kind.value, self._listed = kind, waiting.get(kind or "", [])
        names = [mark.student for mark, _ in self._listed]
        self._list.options = [
            (printable(f"{n + 1}. {mark.student}: {hold.reason}"), n)
            for n, (mark, hold) in enumerate(self._listed)
        ]
        first = [n for n, name in enumerate(names) if student in ("", name)]
        self._list.value = first[:1]
        people = [(printable(one.name), one.name) for one in self._sitting.students]
        self._owner.options = [("Whose is it?", ""), *people]
        self._owner.value = ""
        controls = self._controls.get(kind or "", [])
        self._ways.children = [*controls, self._reason] if controls else []
        self._chooser.layout.display = None if names else "none"
        self._show_chosen()

    @property
    def _chosen(self) -> list[tuple[Mark, Hold]]:
        return [self._listed[n] for n in self._list.value]

    @property
    def _why(self) -> str:
        return str(self._reason.value)

    def _choose_all(self) -> None:
        self._list.value = list(range(len(self._listed)))
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen, has_buttons = self._chosen, bool(self._ways.children)
        self._about.value = render(
            __package__, "hold.html", chosen=chosen, listed=self._listed, has_buttons=has_buttons
        )
        self._show(chosen[0][0] if len(chosen) == 1 else None)

    def _way(self, label: str, way: Way) -> Any:
        return button(self._sitting, label, partial(self._settle, label, way))

    def _settle(self, label: str, way: Way) -> None:
        self._sitting.require_time_to_read(label)
        try:
            made = [(mark, way(self._narrowed(mark, hold), hold)) for mark, hold in self._chosen]
            if not (settled := [mark for mark, decisions in made if decisions]):
                raise InputError("It has no receipt." if made else "Choose a mark first.")
        except InputError as error:
            raise InputError(f"Not saved: “{label}”. {error}") from None
        who = settled[0].student + f" and {len(settled) - 1:,} more" * (len(settled) > 1)
        decisions = [decision for _, decisions in made for decision in decisions]
        self._sitting.save(Change(f"“{label}” for {who}", decisions, self._after_saving))

    def _after_saving(self) -> None:
        self._reason.value = self._time.value = ""
        self._sitting.read()
        self.start()
        self._sitting.moved_on()

    def _narrowed(self, mark: Mark, hold: Hold) -> Mark:
        """The mark with only this hold and its attempt, so that nothing else is settled with it."""
        home = next(m for m in self._sitting.marks if hold.attempt.id in [a.id for a in m.attempts])
        workings = tuple(one for one in home.workings if one.attempt.id == hold.attempt.id)
        return replace(mark, holds=(hold,), workings=workings)

    def _sent(self, mark: Mark, _hold: Hold) -> list[Decision]:
        when = moment(self._time.value, read_deadlines(self._sitting.course).zone)
        return held.settle_time([mark], when, self._why)

    def _give(self, mark: Mark, _hold: Hold, to_nobody: bool = False) -> list[Decision]:
        if not to_nobody and len({hold.attempt.sender for _, hold in self._chosen}) > 1:
            raise InputError("Give work to a student one sender at a time.")
        if not to_nobody and not self._owner.value:
            raise InputError("First choose whose it is.")
        owners = [] if to_nobody else [find_student(self._sitting.students, self._owner.value)]
        return held.settle_owner([mark], owners, self._why)
