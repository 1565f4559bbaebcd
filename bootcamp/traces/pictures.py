"""A trace as a timeline: one row for each event, with a bar for its time."""

from markupsafe import Markup

from bootcamp.traces.events import Event, Trace
from bootcamp.views import style
from bootcamp.views.blocks import View

_COLOURS = {
    "retrieve": style.GREEN,
    "llm_call": style.BLUE,
    "tool_call": style.PURPLE,
    "decision": style.ORANGE,
}
_ROW = Markup(
    '<tr style="{row}"><td style="{cell};{mono};white-space:nowrap;color:{colour}">'
    '<b>{kind}</b></td><td style="{cell};{mono}">{detail}</td><td style="{cell}">{bar}</td></tr>'
)
_BAR = Markup(
    '<div style="width:110px;height:8px;margin-top:4px;background:{track}"><div style="height:8px;'
    'margin-left:{left:.1f}%;width:{width:.1f}%;background:{colour}"></div></div>'
    '<span style="opacity:.7;font-size:11px">{duration:,.0f} ms</span>'
)


def timeline(trace: Trace) -> View:
    """The trace as a table. An event that has no time gets no bar."""
    return View(lambda: _table(trace), lambda: str(trace))


def _table(trace: Trace) -> Markup:
    end = max(((e.get("start_ms") or 0) + (e.get("duration_ms") or 0) for e in trace), default=0)
    rows = Markup().join(_row(event, end) for event in trace)
    return Markup('<table style="{}">{}</table>').format(style.TABLE, rows)


def _row(event: Event, end: float) -> Markup:
    kind = event.get("kind", "?")
    colour = style.RED if event.get("error") else _COLOURS.get(kind, style.GREY)
    bar = Markup()
    if end and event.get("duration_ms") is not None:
        bar = _BAR.format(
            track=style.tint(style.GREY),
            left=min(98, 100 * (event.get("start_ms") or 0) / end),
            width=max(2, 100 * event["duration_ms"] / end),
            colour=colour,
            duration=event["duration_ms"],
        )
    styles = {"row": style.ROW, "cell": style.CELL, "mono": style.MONO, "colour": colour}
    return _ROW.format(kind=kind, detail=event.get("detail", ""), bar=bar, **styles)
