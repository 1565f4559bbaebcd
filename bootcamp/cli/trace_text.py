"""Traces and their totals for a terminal. What a trace holds is never obeyed as an escape code."""

import shutil
from collections.abc import Iterator

from bootcamp.redaction import Redactor
from bootcamp.text import printable
from bootcamp.traces import Event
from bootcamp.traces.formats import TraceStream
from bootcamp.traces.gaps import counts_events, each_missing_number, gap_sentences
from bootcamp.traces.large_tree import LargeTree
from bootcamp.traces.spilling import Seen
from bootcamp.traces.totals import Totals, counted_part, totals_in_tree_order
from bootcamp.traces.tree import is_orphan

_DEEPEST_INDENT = 12
_SHOWN = ("seq", "duration_ms")
_without_credentials = Redactor(emails=False)  # a terminal gets shared, in class and in pictures


def trace_lines(trace: TraceStream, full: bool) -> Iterator[str]:
    """A heading, a line for each event under its parent, and a line for each gap."""
    width = max(40, shutil.get_terminal_size((120, 0)).columns)
    with LargeTree(trace.subject) as tree, Seen() as seen:
        timed, highest = False, 0
        for event in trace.events:
            shown = {key: event[key] for key in _SHOWN if event.get(key) is not None}
            detail = str(event.get("detail", ""))
            tree.add(counted_part(event) | shown | {"detail": detail}, len(detail))
            timed, highest = (
                timed or bool(shown.get("duration_ms")),
                max(highest, shown.get("seq", 0)),
            )
        total = totals_in_tree_order(tree)
        yield _safe(_heading(trace, total))
        for event, depth in tree:
            row = _safe(_row(event, depth, timed))
            yield row if full or len(row) <= width else row[: width - 3] + "..."
        counted = counts_events(highest, total.spans)
        numbers = each_missing_number(event for event, _ in tree) if counted else ()
        lost = (e["parent"] for e, depth in tree if is_orphan(e, depth)) if total.orphans else ()
        yield from map(_safe, gap_sentences(numbers, filter(seen.is_new, lost)))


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


def _heading(trace: TraceStream, total: Totals) -> str:
    counts = {"span": total.spans, "model call": total.llm_calls, "tool call": total.tool_calls}
    facts = [f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items()]
    if total.input_tokens or total.output_tokens:
        facts.append(f"{total.input_tokens:,} tokens in, {total.output_tokens:,} out")
    if "reward" in trace.meta:
        facts.append(f"reward {trace.meta['reward']}")
    return f"Trace {trace.id}: {', '.join(facts)}"


def _row(event: Event, depth: int, timed: bool) -> str:
    duration = "" if event.get("duration_ms") is None else f"{event['duration_ms']:,.0f} ms"
    marks = "[parent missing] " * is_orphan(event, depth) + "[failed] " * bool(event.get("error"))
    indent = "  " * (1 + min(depth, _DEEPEST_INDENT))
    line = f"{indent}{marks}{event.get('kind')}: {event.get('detail', '')}"
    return f"{duration:>10}{line}" if timed else line


def _safe(line: str) -> str:
    return printable(_without_credentials(line))
