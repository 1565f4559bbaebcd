"""What the `bootcamp trace` commands print and write. No escape code in a trace is obeyed."""

import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from bootcamp.text import printable
from bootcamp.traces import Event, Trace
from bootcamp.traces.gaps import describe_gaps
from bootcamp.traces.records import LARGEST, read_documents
from bootcamp.traces.runs import goal, passed
from bootcamp.traces.totals import Totals, totals
from bootcamp.traces.tree import is_orphan, walk
from graders.course.files import write_whole

# JSON must escape the usual control characters, but may hold these, which terminals obey too.
_CONTROLS = re.compile("[\x7f-\x9f]")
_BATCH = 64 * 1024  # one search over many short lines is much quicker than one for each
_DEEPEST_INDENT = 12


def trace_lines(trace: Trace, full: bool, mask: Callable[[Any], Any]) -> Iterator[str]:
    """A heading, the goal, a line for each event under its parent, and a line for each gap."""
    width = max(40, shutil.get_terminal_size((120, 0)).columns)
    timed = any(event.get("duration_ms") for event in trace)
    facts = {"Goal": goal(trace), "Reason": passed(trace) is False and trace.meta.get("reason")}
    rows = [f"{name}: {text}" for name, text in facts.items() if text]
    rows += (_row(trace[position], depth, timed) for position, depth in walk(trace.events))
    heading, rows, gaps = mask([_heading(trace, totals(trace)), rows, describe_gaps(trace)])
    yield printable(heading)
    for row in map(printable, rows):
        yield row if full or len(row) <= width else row[: width - 3] + "..."
    yield from map(printable, gaps)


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


def _heading(trace: Trace, total: Totals) -> str:
    counts = {"span": total.spans, "model call": total.llm_calls, "tool call": total.tool_calls}
    facts = [f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items()]
    if total.input_tokens or total.output_tokens:
        facts.append(f"{total.input_tokens:,} tokens in, {total.output_tokens:,} out")
    if (result := passed(trace)) is not None:
        facts.append("passed" if result else "FAILED")
    if "reward" in trace.meta:
        facts.append(f"reward {trace.meta['reward']}")
    return f"Trace {trace.id}: {', '.join(facts)}"


def _row(event: Event, depth: int, timed: bool) -> str:
    duration = "" if event.get("duration_ms") is None else f"{event['duration_ms']:,.0f} ms"
    marks = "[parent missing] " * is_orphan(event, depth) + "[failed] " * bool(event.get("error"))
    indent = "  " * (1 + min(depth, _DEEPEST_INDENT))
    line = f"{indent}{marks}{event.get('kind')}: {event.get('detail', '')}"
    return f"{duration:>10}{line}" if timed else line


def write_out(pieces: Iterable[str], output: Path | None) -> None:
    """UTF-8 with line ends untouched, whatever the console's own encoding."""
    if output:
        if output.exists() and not output.is_file():
            raise InputError(f"{output} is not an ordinary file. Give --output a file's name.")
        write_whole(output, (piece.encode() for piece in pieces))  # so it can be the input too
        return
    if sys.stdout.isatty():
        pieces = (_CONTROLS.sub(lambda c: f"\\u{ord(c[0]):04x}", piece) for piece in pieces)
    sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    sys.stdout.buffer.flush()


def write_redacted(file: Path, key: str | None, patterns: list[str], output: Path | None) -> str:
    """Write the clean file, and return what was replaced and what was not looked for.

    The lines before a broken one still go to standard output, before the error is raised.
    """
    from bootcamp.redaction import NOT_LOOKED_FOR, Redactor

    redactor = Redactor(key, patterns=patterns)
    kinds: Counter[str] = Counter()
    batches, broken = _batches(file)

    def pieces() -> Iterator[str]:
        for text, findings in redactor.redact_texts(batches):
            kinds.update(finding.kind for finding in findings)
            yield text
        if broken:
            raise broken

    write_out(pieces(), output)
    counts = ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common())
    return (
        f"Replaced: {counts or 'nothing'}.\nNot looked for: {NOT_LOOKED_FOR}.\n"
        "Add your own with --pattern, and read the file before you share it."
    )


def _batches(file: Path) -> tuple[list[str], InputError | None]:
    """The file's text in pieces that end where a JSON value does, and the error that stopped it."""
    if file.stat().st_size > LARGEST:
        raise InputError(f"{file} is too large. Redact {LARGEST // 10**6} MB at most at a time.")
    batches, broken = [""], None
    try:
        for document in read_documents(file):
            if len(batches[-1]) > _BATCH:
                batches.append("")
            batches[-1] += document.text
    except InputError as error:
        broken = error
    return batches, broken
