"""Matplotlib charts as inline SVG, with text and axes in the page's own text colour."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

from markupsafe import Markup

from bootcamp.views import style
from bootcamp.views.blocks import View

INK = "#010203"
"""Draw in this colour to get the page's text colour."""

_TAG = re.compile(r"<[a-zA-Z][^<>]*>")
_ID = re.compile(r""" id="|url\(#|href="#""")


def chart(
    draw: Callable[[Any], object],
    description: str,
    *,
    size: tuple[float, float] = (7.0, 3.0),
    grid: tuple[int, int] = (1, 1),
) -> View:
    """A chart that `draw` makes on a Matplotlib `Axes`, or on an array of them for a `grid`.

    `description` says what it shows, for screen readers and for terminals.
    """
    frame = Markup('<div role="img" aria-label="{}">{}</div>')
    return View(lambda: frame.format(description, _svg(draw, size, grid)), lambda: description)


def panels(axes: Any) -> list[Any]:
    """A grid's panels as a list, even for a 1 by 1 grid, where Matplotlib gives a bare `Axes`."""
    return list(getattr(axes, "flat", [axes]))


def split_bars(
    axes: Any,
    names: Sequence[str],
    parts: Mapping[str, Sequence[float]],
    label: Callable[[float], str],
    colours: Sequence[str] = style.PALETTE,
) -> None:
    """Draw a stacked horizontal bar for each name, with its parts labelled and a legend above."""
    left = [0.0] * len(names)
    for (part, widths), colour in zip(parts.items(), cycle(colours)):
        bars = axes.barh(names, widths, left=left, color=colour, label=part)
        axes.bar_label(bars, list(map(label, widths)), label_type="center", color="black")
        left = [a + b for a, b in zip(left, widths, strict=True)]
    axes.invert_yaxis()
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(parts))


def with_new_ids(html: str) -> str:
    """The same picture, with ids that no other picture on the page has.

    A browser looks an id up in the whole page, so a chart would take its hatching and clipping
    from another chart with the same ids, and lose them when that one is hidden.
    """
    prefix = f"c{os.urandom(4).hex()}"
    return _TAG.sub(lambda tag: _ID.sub(rf"\g<0>{prefix}", tag[0]), html)


def _svg(draw: Callable[[Any], object], size: tuple[float, float], grid: tuple[int, int]) -> Markup:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_theme()):
        figure = Figure(figsize=size, layout="constrained")
        draw(figure.subplots(*grid))
        drawn = io.StringIO()
        figure.savefig(drawn, format="svg", transparent=True, metadata={"Date": None})
    _, _, svg = drawn.getvalue().replace(INK, "currentColor").partition("<svg")
    return Markup(with_new_ids('<svg style="max-width:100%;height:auto"' + svg))


def _theme() -> Any:
    from matplotlib.rcsetup import cycler

    inked = ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"]
    return dict.fromkeys(inked, INK) | {
        "axes.prop_cycle": cycler(color=style.PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10,
        "font.size": 9,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "bootcamp",
        "text.parse_math": False,  # a price is not a formula
    }
