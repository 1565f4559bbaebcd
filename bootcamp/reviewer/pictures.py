"""Steps, labels and failure modes as HTML. All that comes from a trace or a note stays text."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from bootcamp.reviewer.labels import Label, Labels
from bootcamp.reviewer.runs import Step, steps_of
from bootcamp.stats import wilson
from bootcamp.text import counted
from bootcamp.traces import Trace
from bootcamp.traces.formats.chat import as_text, parsed
from bootcamp.traces.runs import goal, passed
from bootcamp.views import style
from bootcamp.views.blocks import View, highlight, note, stacked, table

LONGEST_TEXT = 200_000
"""In characters. More than this in one step would stall the page."""
_OPEN_UP_TO = {"user": 3_000, "agent": 3_000, "system": 200}
_PREVIEW = 110
_LINE = 170
# An opening bracket at a line's end, a few lines that open none, and the closing bracket.
_INNERMOST = re.compile(r"[\[{]\n(?: *+(?![]}])[^\n]*[^\[{\n]\n){1,20} *[]}]")
_COLOURS = {"user": style.GREEN, "agent": style.BLUE, "tool": style.PURPLE}
_PROSE = "white-space:pre-wrap;overflow-wrap:anywhere"
_CODE = f"{style.MONO};overflow-wrap:anywhere;font-size:12px"
_STEP = Markup(
    '<div class="{}" style="border-left:3px solid {};background:{};padding:4px 10px;'
    'line-height:1.45;border-radius:0 4px 4px 0">'
    '<b style="font-size:12px;opacity:.75">{}</b>{}</div>'
)
_FOLD = Markup(
    '<details><summary style="cursor:pointer;display:list-item;opacity:.8;{}">{}</summary>{}'
    "</details>"
)
_BLOCK = Markup('<div dir="auto" style="{}">{}</div>')
_BAR = Markup('<div style="width:{:.0f}px;height:12px;margin-top:3px;background:{}"></div>')


def step_html(step: Step, before: Step | None = None) -> Markup:
    """One step. Long text is folded. A tool's arguments are left out if `before` shows them."""
    role, parts = step["role"], []
    if step.get("arguments") and not (before and before["calls"]):
        parts.append(_call(step["tool"], step["arguments"]))
    if step["text"] and step["text"] != step.get("error"):
        parts.append(_text(step["text"], role))
    parts += [_call(call.get("name"), call.get("arguments")) for call in step["calls"]]
    if "error" in step:
        parts.append(_text(f"✗ {step['error']}", "agent"))
    colour = style.RED if "error" in step else _COLOURS.get(role, style.GREY)
    wash = f"{colour}18" if role == "user" or "error" in step else "none"
    speaker = f"{role}: {step['tool']}" if "tool" in step else role
    return _STEP.format(style.NO_MATHS, colour, wash, speaker, Markup().join(parts))


def run_heading(run: Trace) -> Markup:
    """A run's id, its recorded result and its goal, with the rest of its record folded."""
    result = passed(run)
    badge = highlight("passed", style.GREEN) if result else highlight("failed", style.ORANGE)
    parts = [Markup("<b>{}</b> {}").format(run.id, "" if result is None else badge)]
    if wanted := goal(run):
        parts.append(_text(f"Goal: {wanted}", "user"))
    if run.meta:
        title = f"Also recorded: {', '.join(map(str, run.meta))}"[:_PREVIEW]
        parts.append(_FOLD.format("", title, _BLOCK.format(_CODE, _laid_out(run.meta))))
    frame = Markup('<div class="{}" style="line-height:1.45;margin:4px 0">{}</div>')
    return frame.format(style.NO_MATHS, Markup().join(parts))


def transcript(run: Trace, first: int = 1, last: int | None = None) -> View:
    """A run as a conversation, or just its steps from `first` to `last`."""
    row = Markup(
        '<div style="display:flex;gap:8px;margin:4px 0"><div style="flex:0 0 28px;opacity:.7;'
        'text-align:right;padding-top:4px">{}</div><div style="flex:1;min-width:0">{}</div></div>'
    )

    def html() -> str:
        steps = steps_of(run)[first - 1 : last]
        pairs = zip(steps, [None, *steps], strict=False)
        rows = (row.format(step["step"], step_html(step, before)) for step, before in pairs)
        return run_heading(run) + Markup().join(rows)

    def text() -> str:
        steps = steps_of(run)[first - 1 : last]
        return "\n".join([run.id, *(f"{s['step']} {s['role']}: {summary(s)}" for s in steps)])

    return View(html, text)


def summary(step: Step) -> str:
    """The start of what a step says or calls, on one line."""
    calls = ", ".join(str(call.get("name")) for call in step["calls"])
    return _start(f"calls {calls}" if calls else step["text"] or step.get("error", ""))


def label_table(labels: Labels) -> View:
    """Every label, under a line that says where they are saved."""
    if not len(labels):
        return note(f"No notes yet. They will be saved in {labels.path.name}.", style.GREY)
    rows = [
        {"run": x.run, "first wrong step": step_words(x), "note": x.note, "mode": x.mode}
        for x in labels
    ]
    title = f"Notes on {counted(len(rows), 'run')}, saved in {labels.path.name} and in this output"
    return View(lambda: _FOLD.format("", title, table(rows).html()), lambda: repr(labels))


def step_words(label: Label) -> str:
    return "none" if label.passed else str(label.step or "not marked")


def mode_counts(labels: Labels) -> View:
    """How many of the failed runs that were read show each mode, with 95% intervals."""
    failures = [x for x in labels if x.passed is False or (x.mode.strip() and not x.passed)]
    if not (modes := labels.modes()):
        return note("No modes yet. Give some notes a mode, and they are counted here.", style.GREY)
    if loose := [label for label in failures if not label.mode.strip()]:
        modes = {**modes, "(no mode yet)": loose}
    return bars(
        {mode: len(group) for mode, group in modes.items()},
        len(failures),
        f"Failure modes in {counted(len(failures), 'failed run')}",
    )


def bars(counts: Mapping[str, int], total: int, caption: str) -> View:
    """Counts as a table with bars, each with its share of `total` and that share's interval."""
    most = max(counts.values())
    rows = [
        {
            "mode": mode,
            "runs": count,
            "": _BAR.format(140 * count / most, style.BLUE),
            "share, with its 95% interval": f"{wilson(count, total):.0%}",
        }
        for mode, count in counts.items()
    ]
    return table(rows, caption)


def saturation(labels: Labels) -> View:
    """Whether new runs are still adding modes: a tile for each run, in the order of reading."""
    found = labels.modes_found()
    if not any(found):
        return stacked()
    is_new = [now > before for now, before in zip(found, [0, *found], strict=False)]
    quiet = is_new[::-1].index(True)
    last = f"{quiet} runs" if quiet > 1 else "run"
    verdict = f"The last {last} added {'none' if quiet else 'one'}."
    sentence = f"{counted(found[-1], 'mode')} in {counted(len(found), 'grouped run')}. {verdict}"
    return stacked(View(lambda: _tiles(is_new), lambda: ""), f"+ is a new mode. {sentence}")


def _tiles(is_new: Sequence[bool]) -> Markup:
    tile = Markup(
        '<span style="width:18px;font:13px/18px sans-serif;text-align:center;border-radius:2px;'
        'color:#000;background:{}">{}</span>'
    )
    tiles: Iterable[Markup] = (
        tile.format(style.ORANGE, "+") if new else tile.format(style.GREY, "·") for new in is_new
    )
    frame = Markup('<div style="display:flex;flex-wrap:wrap;gap:2px;margin:10px 0 4px">{}</div>')
    return frame.format(Markup().join(tiles))


def _call(name: Any, arguments: Any) -> Markup:
    if isinstance(arguments, dict):
        arguments = ", ".join(f"{key}={as_text(value)}" for key, value in arguments.items())
    said = f"→ {name}({as_text(arguments or '')})"
    whole = _BLOCK.format(_CODE, _cut(said))
    return whole if len(said) <= 600 else _FOLD.format(_CODE, _start(said), whole)


def _text(text: str, role: str) -> Markup:
    css = _CODE if role == "tool" else _PROSE
    if len(text) <= _OPEN_UP_TO.get(role, 2 * _PREVIEW):
        return _BLOCK.format(css, text)
    whole = _laid_out(parsed(text)) if role == "tool" else _cut(text)
    return _FOLD.format(css, _start(text), _BLOCK.format(css, whole))


def _laid_out(value: Any) -> str:
    """Text as it is, and data as JSON in which each short list or object keeps to one line."""
    if isinstance(value, str):
        return _cut(value)
    text = _cut(json.dumps(value, indent=2, ensure_ascii=False, default=str))
    for _ in range(3):  # from the innermost outwards
        text = _INNERMOST.sub(_on_one_line, text)
    return text


def _on_one_line(match: re.Match[str]) -> str:
    *lines, close = (line.strip() for line in match[0].split("\n"))
    line = f"{lines[0]}{' '.join(lines[1:])}{close}"
    return line if len(line) <= _LINE else match[0]


def _start(text: str) -> str:
    line = " ".join(text[: 10 * _PREVIEW].split())
    return line if len(line) <= _PREVIEW else f"{line[:_PREVIEW]}…"


def _cut(text: str) -> str:
    left = len(text) - LONGEST_TEXT
    return f"{text[:LONGEST_TEXT]}\n… and {left:,} more characters" if left > 0 else text
