"""The reviewer: controls for reading runs in Jupyter and labelling them.

Each run has its own note and mode boxes. A browser may deliver the last keys typed in a box after
a click on "Next", and they must still reach the run that they were about.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as w
from IPython.display import display
from markupsafe import Markup

from bootcamp.errors import InputError
from bootcamp.reviewer import pictures
from bootcamp.reviewer.labels import Labels
from bootcamp.reviewer.runs import Step, steps_of
from bootcamp.traces import Trace
from bootcamp.views import style
from bootcamp.views.blocks import html_of, note, stacked
from bootcamp.views.widgets import show_with_still

STEPS_ON_A_PAGE = 100
STEPS_IN_THE_STILL = 8
_CSS = f"""<style>
.bootcamp-reviewer .widget-html-content {{ line-height: 1.4; min-width: 0 }}
.bootcamp-reviewer .jp-RenderedHTMLCommon {{ padding-right: 0 }}
.bootcamp-steps {{ height: min(620px, 70vh); overflow-y: auto !important; border: {style.RULE} }}
.bootcamp-step {{ flex: 0 0 auto !important; padding: 1px 4px }}
.bootcamp-step > button {{ flex: 0 0 44px; padding: 0; border-radius: 4px }}
.bootcamp-step > div {{ flex: 1 1 0; min-width: 0 }}
.bootcamp-wrong {{ background: {style.tint(style.RED)} }}
</style>"""


class Reviewer:
    """Shows `runs`, and keeps what the reader finds in `labels`. It opens on the first unread."""

    def __init__(self, runs: list[Trace], labels: Labels) -> None:
        self.runs, self.labels = runs, labels
        self._position = next((n for n, run in enumerate(runs) if run.id not in labels), 0)
        self._steps: list[Step] = []
        self._page = 0
        self._rows: list[Any] = []
        self._boxes: dict[tuple[str, str], Any] = {}
        self._copy: Any = None
        self._redrawing = False
        self._menu = w.Dropdown(layout={"width": "280px"})
        self._menu.observe(self._by_reader(self.go), "index")
        self._heading, self._progress, self._marked, self._saved = (_html() for _ in range(4))
        self._counts, self._pages = _html(), w.HBox()
        self._fine = w.Checkbox(description="Nothing went wrong", indent=False)
        self._fine.observe(self._by_reader(self._tick), "value")
        self._conversation = w.Box(layout={"flex": "3 1 420px", "min_width": "0"})
        self._form, self._groups = w.VBox(), w.VBox()
        self._tabs = w.Tab([self._reading_tab(), self._groups, self._counts])
        for number, title in enumerate(["1. Read", "2. Group", "3. Count"]):
            self._tabs.set_title(number, title)
        self._tabs.observe(lambda _: self._draw_tab(), "selected_index")
        self.widget = w.VBox([w.HTML(_CSS, layout={"display": "none"}), self._tabs, self._saved])
        self.widget.add_class("bootcamp-reviewer")
        self.go(self._position)

    def go(self, position: int) -> None:
        """Show the run at this position. After the last comes the first."""
        self._position = position % len(self.runs)
        run = self.runs[self._position]
        self._steps, self._heading.value = steps_of(run), pictures.run_heading(run)
        self._form.children = [self._box(run.id, "note"), self._box(run.id, "mode")]
        self._turn_to(((self.labels[run.id].step or 1) - 1) // STEPS_ON_A_PAGE)

    def _ipython_display_(self) -> None:
        still = pictures.transcript(self.runs[0], last=STEPS_IN_THE_STILL)
        show_with_still(self.widget, still._repr_html_())
        self._copy = display(self.labels, display_id=True)

    @property
    def _run(self) -> str:
        return self.runs[self._position].id

    def _reading_tab(self) -> Any:
        back = _button("‹ Previous", lambda: self.go(self._position - 1))
        on = _button("Next ›", lambda: self.go(self._position + 1))
        unread = _button("Next unread run", self._next_unread, button_style="primary")
        side = w.VBox(
            [self._marked, self._fine, self._form, unread],
            layout={"flex": "1 1 230px", "padding": "0 0 0 10px"},
        )
        wrapping = {"flex_flow": "row wrap"}
        bar = w.HBox([back, self._menu, on, self._progress], layout=wrapping)
        page = w.HBox([self._conversation, side], layout=wrapping)
        return w.VBox([bar, self._heading, page, self._pages])

    def _next_unread(self) -> None:
        later = (n % len(self.runs) for n in range(self._position + 1, 2 * len(self.runs)))
        if (found := next((n for n in later if self.runs[n].id not in self.labels), None)) is None:
            self._tabs.selected_index = 1
        else:
            self.go(found)

    def _turn_to(self, page: int) -> None:
        last = max(len(self._steps) - 1, 0) // STEPS_ON_A_PAGE
        self._page = max(0, min(page, last))
        first = self._page * STEPS_ON_A_PAGE
        shown = self._steps[first : first + STEPS_ON_A_PAGE]
        self._rows += [self._new_row(n) for n in range(len(self._rows), len(shown))]
        for row, step, before in zip(self._rows, shown, [None, *shown], strict=False):
            row.children[1].value = pictures.step_html(step, before)
        # A new box starts at the top, where the old one would keep its scroll position.
        steps = w.VBox(self._rows[: len(shown)], layout={"width": "100%"})
        steps.add_class("bootcamp-steps")
        _fill(self._conversation, [steps])
        turns = [
            _button(name, partial(self._turn_to, self._page + by))
            for name, by in (("Earlier steps", -1), ("Later steps", 1))
            if 0 <= self._page + by <= last
        ]
        _fill(self._pages, turns)
        self._draw_label()

    def _new_row(self, place: int) -> Any:
        button = _button("", lambda: self._mark(self._page * STEPS_ON_A_PAGE + place + 1))
        button.tooltip = "Mark this as the first wrong step"
        return w.HBox([button, w.HTML()]).add_class("bootcamp-step")

    def _mark(self, step: int) -> None:
        is_undo = self.labels[self._run].step == step
        self._set(self._run, **({"step": None, "passed": None} if is_undo else {"step": step}))

    def _tick(self, is_fine: bool) -> None:
        self._set(self._run, passed=is_fine or None)

    def _by_reader(self, act: Callable[[Any], None]) -> Callable[[Any], None]:
        """An observer that acts on a control's new value, unless the reviewer itself set it."""
        return lambda change: None if self._redrawing else act(change.new)

    def _box(self, run: str, key: str) -> Any:
        if (run, key) not in self._boxes:
            if key == "note":
                box = w.Textarea(placeholder="Note: what went wrong there?", rows=8)
            else:
                box = w.Combobox(placeholder="Failure mode (this can wait)")
            box.value, box.layout.width = getattr(self.labels[run], key), "auto"
            box.observe(self._by_reader(lambda text: self._set(run, **{key: text})), "value")
            self._boxes[run, key] = box
        return self._boxes[run, key]

    def _set(self, run: str, **changes: Any) -> None:
        self._save(partial(self.labels.set, run, **changes))
        if "mode" in changes:
            self._suggest_modes(but=run)

    def _save(self, change: Callable[[], None]) -> None:
        try:
            change()
            self._saved.value = _faint(f"Saved in {self.labels.path.name}.")
        except InputError as error:
            warning = f"NOT SAVED. {error}\nKeep this page open, mend that, and change any label."
            self._saved.value = note(warning, style.RED).html()
        if self._copy:
            self._copy.update(self.labels)
        self._draw_label()

    def _draw_label(self) -> None:
        label, self._redrawing = self.labels[self._run], True
        try:
            read = [run.id in self.labels for run in self.runs]
            names = [f"{'✓' if r else '○'} {x.id}" for r, x in zip(read, self.runs, strict=True)]
            with self._menu.hold_sync():
                if tuple(names) != self._menu.options:
                    self._menu.options = tuple(names)
                self._menu.index = self._position
            self._fine.value = label.passed is True
        finally:
            self._redrawing = False
        self._progress.value = _faint(f"{sum(read)} of {len(read)} read")
        for number, row in enumerate(self._rows, self._page * STEPS_ON_A_PAGE + 1):
            is_wrong = number == label.step
            row.children[0].description = f"✗ {number}" if is_wrong else str(number)
            row.children[0].button_style = "danger" if is_wrong else ""
            (row.add_class if is_wrong else row.remove_class)("bootcamp-wrong")
        marked = self._steps[label.step - 1 : label.step] if label.step else []
        self._marked.value = Markup('<div style="min-height:76px"><b>{}</b>{}</div>').format(
            f"First wrong step: {pictures.step_words(label)}",
            _faint(pictures.summary(marked[0]) if marked else "Click a step's number to mark it."),
        )

    def _suggest_modes(self, but: str = "") -> None:
        """Offer the known modes in each box but the one being typed in.

        That one would suggest its own half-typed word.
        """
        modes = tuple(self.labels.modes())
        for (run, key), box in self._boxes.items():
            if key == "mode" and run != but:
                box.options = modes

    def _draw_tab(self) -> None:
        if self._tabs.selected_index == 1:
            _fill(self._groups, self._grouping())
            self._suggest_modes()
        elif self._tabs.selected_index == 2:
            counts = stacked(pictures.mode_counts(self.labels), pictures.saturation(self.labels))
            self._counts.value = counts._repr_html_()

    def _grouping(self) -> list[Any]:
        """Every note beside its mode's box, and a way to rename or merge modes."""
        if not (failures := [label for label in self.labels if not label.passed]):
            return [_html(_faint("Your notes will be listed here. Read some runs first."))]
        rows = [_html(_faint("Give notes that one fix would cure the same short name."))]
        for label in sorted(failures, key=lambda label: label.mode.casefold()):
            where = _faint(f"{label.run}, first wrong step: {pictures.step_words(label)}")
            text = _html(where + html_of(label.note), flex="3 1 0")
            box = w.VBox([self._box(label.run, "mode")], layout={"flex": "2 1 0"})
            rows.append(w.HBox([text, box], layout={"margin": "0 0 8px 0"}))
        old = w.Text(placeholder="A mode's name")
        new = w.Text(placeholder="Its new name, or another mode's")
        rename = _button("Rename or merge", lambda: self._rename(old.value, new.value))
        return [*rows, w.HBox([old, new, rename], layout={"flex_flow": "row wrap"})]

    def _rename(self, mode: str, new_name: str) -> None:
        if not (mode.strip() and new_name.strip()):
            return
        self._save(partial(self.labels.rename, mode, new_name))
        self._redrawing = True
        for (run, key), box in self._boxes.items():
            box.value = getattr(self.labels[run], key)
        self._redrawing = False
        self._draw_tab()


def _button(text: str, action: Callable[[], None], **options: Any) -> Any:
    button = w.Button(description=text, layout={"width": "auto"}, **options)
    button.on_click(lambda _: action())
    return button


def _html(value: str = "", **layout: str) -> Any:
    html = w.HTML(value, layout=layout)
    for name in ("jp-RenderedHTMLCommon", *style.NO_MATHS.split()):
        html.add_class(name)
    return html


def _faint(text: str) -> Markup:
    return Markup('<div style="opacity:.75;font-size:12px;padding:4px 0">{}</div>').format(text)


def _fill(box: Any, children: list[Any]) -> None:
    """Replace a box's children, and free the old ones, which would pile up in an hour's reading."""
    old, box.children = box.children, children
    for child in old:
        child.close()
