"""Controls that redraw a picture, with a saved copy that shows when no kernel is running."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bootcamp.views import style
from bootcamp.views.blocks import note, stacked
from bootcamp.views.charts import with_new_ids

RUN_AGAIN = (
    "This is a saved picture. To use its controls, click this cell, choose "
    "Run > Run All Above Selected Cell, and then run this cell."
)
_STILL = "bootcamp-still"
# ipywidgets gives this class to a widget whose kernel has restarted.
_DEAD = "jupyter-widgets-disconnected"
_WHILE_ALIVE = (
    "<style>"
    f"body:not(:has(.{{name}}.{_DEAD})) .{{name}}-still, .{{name}}.{_DEAD} {{{{display:none}}}}"
    "</style>"
)
# All that is left of a widget in a reopened notebook is the text "model not found".
_HIDE_ERROR = (
    f"<style>.jp-OutputArea-child:has(+ * .{_STILL}) .jupyter-widgets.jp-OutputArea-output"
    ":not(:has(*)) {display:none}</style>"
)


@dataclass(frozen=True, slots=True)
class Explorer:
    """A picture with controls. The widgets are made when it is shown."""

    picture: Callable[..., Any]
    controls: Mapping[str, Any]

    def widget(self) -> Any:
        """A box holding the controls and then the picture."""
        import ipywidgets

        controls = {name: _control(name, values) for name, values in self.controls.items()}
        canvas = ipywidgets.HTML()
        canvas.add_class("jp-RenderedHTMLCommon")

        def redraw(_change: object = None) -> None:
            shown = self.picture(**{name: control.value for name, control in controls.items()})
            canvas.value = f'<div style="line-height:1.4">{stacked(shown)._repr_html_()}</div>'

        for control in controls.values():
            control.observe(redraw, "value")
        redraw()
        panel = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        panel.add_class("bootcamp-controls")
        return ipywidgets.VBox([panel, canvas])

    def _ipython_display_(self) -> None:
        show_with_still(box := self.widget(), box.children[-1].value)


def show_with_still(widget: Any, still: str) -> None:
    """Show a widget, and under it a copy of its picture, as HTML, for when the widget is dead.

    A saved notebook keeps the copy but not the widget. The rule that hides the copy is inside the
    widget, so the copy appears wherever the widget does not, trusted notebook or not.
    """
    import ipywidgets
    from IPython.display import display

    name = f"bootcamp-{os.urandom(4).hex()}"
    rules = ipywidgets.HTML(_WHILE_ALIVE.format(name=name), layout={"display": "none"})
    box = ipywidgets.VBox([rules, widget])
    box.add_class(name)
    display(box)
    advice = note(RUN_AGAIN, style.GREY)._repr_html_()
    copy = f'{_HIDE_ERROR}<div class="{_STILL} {name}-still">{advice}{with_new_ids(still)}</div>'
    display({"text/html": copy, "text/plain": "A picture with controls"}, raw=True)


def explore(picture: Callable[..., Any], **controls: Any) -> Explorer:
    """Show `picture(**values)`, and redraw it when a control moves.

    A list or a dict of labels makes a menu, a bool a checkbox, and `(start, low, high, step)` a
    slider.
    """
    return Explorer(picture, controls)


def _control(name: str, values: Any) -> Any:
    import ipywidgets

    common = {
        "description": name.replace("_", " "),
        "style": {"description_width": "initial"},
        "layout": {"width": "auto", "min_width": "300px", "margin": "2px 16px 2px 0"},
    }
    if isinstance(values, bool):
        return ipywidgets.Checkbox(value=values, **common)
    if isinstance(values, tuple):
        start, low, high, step = values
        whole = all(isinstance(number, int) for number in values)
        slider = ipywidgets.IntSlider if whole else ipywidgets.FloatSlider
        return slider(value=start, min=low, max=high, step=step, continuous_update=False, **common)
    options = list(values.items()) if isinstance(values, Mapping) else values
    return ipywidgets.Dropdown(options=options, **common)
