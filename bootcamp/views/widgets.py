"""Controls that redraw a picture, with a still view for readers who have no kernel."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bootcamp.views.blocks import stacked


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
        return ipywidgets.VBox([panel, canvas])

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        box = self.widget()
        still = {"text/html": box.children[-1].value, "text/plain": "A picture with controls"}
        return {**box._repr_mimebundle_(**options), **still}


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
