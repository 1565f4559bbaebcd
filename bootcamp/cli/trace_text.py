"""Traces and their totals for a terminal. What a trace holds is never obeyed as an escape code."""

import shutil

from bootcamp.redaction import Redactor
from bootcamp.traces import Event, Trace
from bootcamp.traces.gaps import describe_gaps, orphans
from bootcamp.traces.totals import Totals, totals
from bootcamp.traces.tree import walk
from graders.scorecard.text import printable

_DEEPEST_INDENT = 12
_MOST_LOST = 100
_without_credentials = Redactor(emails=False)  # a terminal gets shared, in class and in pictures


def trace_text(trace: Trace, full: bool) -> str:
    """A heading, a line for each event under its parent, and a line for each gap."""
    lost = {id(event) for event in orphans(trace)}
    timed = any(event.get("duration_ms") for event in trace)
    rows = [
        _row(trace[position], depth, id(trace[position]) in lost, timed)
        for position, _, depth in walk(trace.events)
    ]
    heading, *rows = map(_safe, [_heading(trace), *rows])
    width = max(40, shutil.get_terminal_size((120, 0)).columns)
    rows = [row if full or len(row) <= width else row[: width - 3] + "..." for row in rows]
    return "\n".join([heading, *rows, *map(_safe, _gaps(trace))])


def summary_text(total: Totals) -> str:
    """A line for each figure."""
    figures = {
        "traces": total.traces,
        "spans": total.spans,
        "  parent missing": total.orphans,
        "  with an error": total.errors,
        "model calls": total.llm_calls,
        "tool calls": total.tool_calls,
    }
    rows = {name: f"{figure:,}" for name, figure in figures.items()}
    rows["input tokens"] = f"{total.input_tokens:,}" if total.input_tokens else "not recorded"
    rows["output tokens"] = f"{total.output_tokens:,}" if total.output_tokens else "not recorded"
    rows["cost"] = f"${total.cost:,.4f}" if total.cost else "not recorded"
    return "\n".join(f"{name:<17}{figure:>14}" for name, figure in rows.items())


def _gaps(trace: Trace) -> list[str]:
    """Someone else's `seq` may be a clock or a counter for the whole log, and prove no gap."""
    numbers = [event["seq"] for event in trace if "seq" in event]
    if None not in numbers and max(numbers, default=0) <= len(trace) + _MOST_LOST:
        return describe_gaps(trace)
    return describe_gaps({"id": event.get("id"), "parent": event.get("parent")} for event in trace)


def _heading(trace: Trace) -> str:
    total = totals(trace)
    counts = {"span": total.spans, "model call": total.llm_calls, "tool call": total.tool_calls}
    facts = [f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items()]
    if total.input_tokens or total.output_tokens:
        facts.append(f"{total.input_tokens:,} tokens in, {total.output_tokens:,} out")
    if "reward" in trace.meta:
        facts.append(f"reward {trace.meta['reward']}")
    return f"Trace {trace.id}: {', '.join(facts)}"


def _row(event: Event, depth: int, is_orphan: bool, timed: bool) -> str:
    duration = "" if event.get("duration_ms") is None else f"{event['duration_ms']:,.0f} ms"
    marks = "[parent missing] " * is_orphan + "[failed] " * bool(event.get("error"))
    indent = "  " * (1 + min(depth, _DEEPEST_INDENT))
    line = f"{indent}{marks}{event.get('kind')}: {event.get('detail', '')}"
    return f"{duration:>10}{line}" if timed else line


def _safe(line: str) -> str:
    return printable(_without_credentials(line))
