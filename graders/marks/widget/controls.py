"""The desk's controls. Each runs its callback inside `Sitting.action`."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as ui

from graders.marks.widget.sitting import Sitting


def on_change(sitting: Sitting, control: Any, act: Callable[[Any], None]) -> None:
    """Call `act` with each value that the instructor gives, but not those that the desk sets."""

    def changed(change: dict[str, Any]) -> None:
        if not sitting.is_acting:
            with sitting.action():
                act(change["new"])

    control.observe(changed, "value")


def button(sitting: Sitting, label: str, act: Callable[[], None]) -> Any:
    def clicked(_button: object) -> None:
        with sitting.action():
            act()

    made = ui.Button(description=label, layout={"width": "auto"})
    made.on_click(clicked)
    return made


def tick(label: str, value: bool) -> Any:
    return ui.Checkbox(value, description=label, indent=False, layout={"width": "auto"})


def panel(classes: str, children: Sequence[Any]) -> Any:
    """A box that `desk.css` lays out by its classes."""
    box = ui.Box(children)
    for name in classes.split():
        box.add_class(name)
    return box
