"""The desk as a whole: its two parts, finding a student, and saying what was saved."""

from typing import Any

import ipywidgets as ui
from IPython.display import display

from bootcamp.errors import InputError
from graders.handins.names import spelling
from graders.marks.pictures.rendering import render
from graders.marks.records import Mark
from graders.marks.students import find_student
from graders.marks.widget.controls import button, on_change, panel
from graders.marks.widget.marking import Marking
from graders.marks.widget.settling import Settling
from graders.marks.widget.sitting import Sitting

MOST_NAMED = 8

# All that is left of a widget in a reopened notebook is an error, so this is shown beside it.
# The desk's own styles hide it for as long as the desk is alive.
_ASLEEP = (
    '<p class="desk-asleep">The desk is closed, as its kernel has stopped. All that it called '
    "saved is in the gradebook. Run this cell again to go on.</p>"
)


class Desk(ui.Box):  # type: ignore[misc]
    """The widget that `mark_written` returns. It is drawn again after each action."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._message, self._work = sitting, ui.HTML(), ui.HTML()
        self._again = button(sitting, "Save again", sitting.save)
        status = panel("desk-bar desk-status", [self._message, self._again])
        self._marking = Marking(sitting, status, self._find) if sitting.queues else None
        self._settling = Settling(sitting, status, self._show_work)
        self._to_mark = button(sitting, "", lambda: self._open(self._marking))
        self._to_settle = button(sitting, "", lambda: self._open(self._settling))
        self._search = ui.Text(placeholder="Find a student", continuous_update=False)
        on_change(sitting, self._search, self._find)
        tabs = [self._to_mark] * bool(self._marking) + [self._to_settle]
        refresh = button(sitting, "Refresh", lambda: self._open(self._part))
        style = ui.HTML(render(__package__, "style.html"), layout={"display": "none"})
        self._top = [style, panel("desk-bar desk-tabs", [*tabs, self._search, refresh])]
        super().__init__()
        for name in ("desk", "desk-column", "marks", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)  # the last two stop MathJax from reading $...$ as a formula
        if self._marking:
            self._marking.on_leave = lambda: self._show_work(None)
        self._part: Any = self._marking or self._settling
        sitting.redraw = self._redraw
        with sitting.action():
            self._part.start()

    def _ipython_display_(self, **_options: object) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        # The usual text for a widget quotes its content, which would be saved in the notebook.
        shown = {"application/vnd.jupyter.widget-view+json": view, "text/plain": "The desk"}
        display(shown, {"text/html": _ASLEEP, "text/plain": ""}, raw=True)

    def _open(self, part: Any) -> None:
        self._sitting.read()
        self._part = part
        part.start()

    def _find(self, typed: str) -> None:
        """Show a student's answer or their hold, with all of their work for the chapter below."""
        if not (typed := typed.strip()):
            return
        sitting, self._search.value = self._sitting, ""
        sitting.read()
        partly = [one for one in sitting.students if spelling(typed) in spelling(one.name)]
        if len(partly) > 1 and spelling(typed) not in [spelling(one.name) for one in partly]:
            names = ", ".join(one.name for one in partly[:MOST_NAMED])
            raise InputError(f"{len(partly):,} names hold “{typed}”, such as: {names}.")
        name = (partly[0] if len(partly) == 1 else find_student(sitting.students, typed)).name
        own = [mark for mark in sitting.marks if mark.student == name]
        if self._marking and self._part is self._marking:
            self._marking.show_student(name)
        else:
            self._settling.start(name)
        self._show_work(own[0] if own else None)
        if not any(mark.workings for mark in own):
            raise InputError(f"{name} has not handed in {sitting.chapter.id}.")

    def _show_work(self, mark: Mark | None) -> None:
        self._work.value = ""
        if mark:
            work = self._sitting.work_of(mark.student, mark.chapter)
            self._work.value = render(__package__, "student.html", mark=mark, work=work)

    def _redraw(self) -> None:
        sitting = self._sitting
        self._message.value = render(__package__, "status.html", sitting=sitting)
        self._again.layout.display = None if sitting.unsaved else "none"
        if self._marking:
            self._marking.redraw()
        queues = list(sitting.queues.values())
        expected = [q for q in queues if any(answer.version.is_expected for answer in q.answers)]
        left = sum(queue.left for queue in expected or queues)
        self._to_mark.description = f"Written answers · {left:,}"
        holds = sum(map(len, self._settling.waiting.values()))
        self._to_settle.description = f"Held marks · {holds:,}"
        for tab, part in ((self._to_mark, self._marking), (self._to_settle, self._settling)):
            (tab.add_class if part is self._part else tab.remove_class)("desk-open")
        self.children = [*self._top, self._part.box, self._work]
