"""A grid of the fields that a trace's steps lack, as a student's function reported them."""

from typing import Any

from bootcamp.agents.inspection import REQUIRED_FIELDS
from bootcamp.traces import Trace
from bootcamp.views import style
from bootcamp.views.blocks import View, highlight, html_of, note, table


def field_grid(trace: Trace, reported: Any) -> View:
    """A row for each field and a column for each call, marked as `reported` says."""
    if not isinstance(reported, dict):
        return note(f"A dict would be drawn here, but this is {reported!r}.", style.ORANGE)
    calls = {
        n: REQUIRED_FIELDS[e["kind"]] for n, e in enumerate(trace) if e["kind"] in REQUIRED_FIELDS
    }
    names = dict.fromkeys(name for required in calls.values() for name in required)

    def mark(position: int, name: str) -> str:
        lacking = reported.get(position)
        if isinstance(lacking, list | tuple | set) and name in lacking:
            return highlight("missing", style.RED)
        return "✓" if name in calls[position] else ""

    rows = ({"step": name, **{str(n): mark(n, name) for n in calls}} for name in names)
    grid = table(rows)
    return View(lambda: html_of(grid), lambda: repr(reported))
