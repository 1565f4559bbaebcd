"""A run, one step at a time, with every field that was recorded for the step."""

import json
from collections.abc import Iterable
from pprint import pformat
from typing import Any

from markupsafe import Markup

from bootcamp.errors import InputError
from bootcamp.traces import Event, Trace
from bootcamp.views import style
from bootcamp.views.blocks import View
from bootcamp.views.widgets import Explorer, explore

_PHASES = {
    "request": ("ask", style.GREY),
    "llm_call": ("think", style.BLUE),
    "tool_call": ("act", style.PURPLE),
    "decision": ("end", style.ORANGE),
}
_FIGURES = ("model", "tool", "input_tokens", "output_tokens", "cost", "start_ms", "duration_ms")
_CHIP = Markup(
    '<span style="display:inline-block;padding:2px 8px;margin:2px;border-radius:4px;font-size:12px;'
    'background:{wash};border:2px solid {edge};font-weight:{weight}">{text}</span>'
)
_FIELD = Markup(
    '<tr style="{row}"><th style="{cell};white-space:nowrap;width:1%">{name}</th>'
    '<td style="{cell};{mono}">{value}</td></tr>'
)
_MESSAGE = Markup('<div style="background:{};padding:1px 4px"><b>{}</b> {}</div>')


def step_through(trace: Trace, start: int = 0) -> Explorer:
    """A slider that moves through a run."""
    _require(trace, start)
    return explore(lambda step: step_view(trace, step), step=(start, 0, len(trace) - 1, 1))


def step_view(trace: Trace, position: int) -> View:
    """One step's fields, under a strip that shows where in the run it is."""
    _require(trace, position)
    layout = Markup('{}<table style="{};width:100%">{}</table>')
    return View(
        lambda: layout.format(_strip(trace, position), style.TABLE, _fields(trace, position)),
        lambda: pformat(trace[position], width=100, sort_dicts=False),
    )


def pointed_out(trace: Trace, position: Any) -> View:
    """The step at `position`, which a student's function chose, or a sentence if there is none."""
    if type(position) is int and 0 <= position < len(trace):
        return step_view(trace, position)
    said = f"{position!r} points at no step of this run."
    return View(lambda: _strip(trace, None) + said, lambda: said)


def _require(trace: Trace, position: int) -> None:
    if not 0 <= position < len(trace):
        raise InputError(f"There is no step {position}: this run has {len(trace)}, counted from 0.")


def _strip(trace: Trace, current: int | None) -> Markup:
    chips = (_chip(n, event, n == current) for n, event in enumerate(trace))
    return Markup("<div>{}</div>").format(Markup().join(chips))


def _chip(position: int, event: Event, current: bool) -> Markup:
    kind = str(event.get("kind"))
    phase, colour = _PHASES.get(kind, (kind, style.GREY))
    if event.get("error"):
        phase, colour = f"{phase} ✗", style.RED
    edge, weight = ("currentColor", 700) if current else ("transparent", 400)
    text = f"{position} {phase}"
    return _CHIP.format(wash=style.tint(colour), edge=edge, weight=weight, text=text)


def _fields(trace: Trace, position: int) -> Markup:
    event = trace[position]
    figures = [(name, event[name]) for name in ("kind", "id", "seq", *_FIGURES) if name in event]
    shown: dict[str, Any] = {"step": _joined(Markup("<b>{}</b> {}").format(*f) for f in figures)}
    shown |= {name: _text(value) for name, value in event.items() if name not in dict(figures)}
    if _are_dicts(event.get("prompt")):
        shown["prompt"] = _prompt(event["prompt"], _messages_before(trace, position))
    if _are_dicts(event.get("tools")):
        shown["tools"] = _tools(event["tools"])
    styles = {"row": style.ROW, "cell": style.CELL, "mono": style.MONO}
    return Markup().join(_FIELD.format(name=n, value=v, **styles) for n, v in shown.items())


def _joined(figures: Iterable[Markup]) -> Markup:
    spaced = Markup('<span style="display:inline-block;margin-right:16px">{}</span>')
    return Markup().join(map(spaced.format, figures))


def _messages_before(trace: Trace, position: int) -> int:
    earlier = [e["prompt"] for e in trace.events[:position] if _are_dicts(e.get("prompt"))]
    return len(earlier[-1]) if earlier else 0


def _prompt(messages: list[dict[str, Any]], already_sent: int) -> Markup:
    lines = []
    for number, message in enumerate(messages):
        new = 0 < already_sent <= number
        label = " ".join(str(message[key]) for key in ("role", "name") if key in message)
        wash = style.tint(style.GREEN) if new else "none"
        lines.append(_MESSAGE.format(wash, f"{'+ ' * new}{label}:", _said(message)))
    return Markup().join(lines)


def _said(message: dict[str, Any]) -> str:
    calls = message["tool_calls"] if _are_dicts(message.get("tool_calls")) else []
    functions = [call.get("function") for call in calls]
    asked = [f"{f.get('name')}({f.get('arguments')})" for f in functions if isinstance(f, dict)]
    return " → ".join([_text(message.get("content") or message.get("parts") or ""), *asked])


def _tools(specs: list[dict[str, Any]]) -> Markup:
    names = ", ".join(str(spec.get("name", "?")) for spec in specs)
    folded = Markup("<details><summary>{}</summary>{}</details>")
    return folded.format(names, "\n".join(map(_text, specs)))


def _are_dicts(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(v, dict) for v in value)


def _text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return str(value)
    return json.dumps(value, ensure_ascii=False, default=str)
