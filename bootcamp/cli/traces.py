"""Reading, converting and redacting trace files."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()
trace = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(trace, name="trace", help="Show, total, convert or redact a file of traces.")

File = Annotated[
    Path,
    typer.Argument(help="Traces, spans, chat messages, an eval's log or a saved run."),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write here instead of to standard output.")
]


class Format(StrEnum):
    JSONL = "jsonl"
    OTLP = "otlp"


@trace.command()
def show(
    file: File,
    only: Annotated[
        str | None, typer.Option("--id", help="Show only the trace with this id.")
    ] = None,
    failed: Annotated[
        bool,
        typer.Option("--failed", help="Show only runs that failed or, if unscored, have an error."),
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="Do not cut long lines short.")] = False,
) -> None:
    """Print each trace as a tree, and say which spans are missing."""
    from bootcamp.cli.trace_output import trace_lines
    from bootcamp.errors import InputError
    from bootcamp.redaction import Redactor
    from bootcamp.traces.formats import read_traces
    from bootcamp.traces.runs import has_failed

    mask = Redactor(emails=False)  # a terminal gets shared, in class and in pictures
    matched = shown = 0
    for run in read_traces(file):
        matched += (is_match := only in (None, run.id))
        if is_match and (not failed or has_failed(run)):
            print("\n" * bool(shown) + "\n".join(trace_lines(run, full, mask)))
            shown += 1
    if not matched:
        raise InputError(f"{file} has no trace {only!r}. Leave out --id to see them all.")
    if not shown:
        print(f"No run failed, of {matched:,}.")


@trace.command()
def summary(
    file: File,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Count spans, calls and tokens. A call that several wrappers recorded counts once."""
    import json
    from dataclasses import asdict

    from bootcamp.cli.trace_output import summary_text
    from bootcamp.traces.formats import read_traces
    from bootcamp.traces.totals import Totals, totals

    total = sum(map(totals, read_traces(file)), Totals())
    typer.echo(json.dumps(asdict(total)) if as_json else summary_text(total))


@trace.command()
def convert(
    file: File,
    to: Annotated[Format, typer.Option(help="The kit's JSON Lines, or OTLP JSON.")] = Format.JSONL,
    output: Output = None,
) -> None:
    """Write the traces in another format. Secrets stay in: use `redact` before sharing."""
    from bootcamp.cli.trace_output import write_out
    from bootcamp.traces.formats import exporting, native, read_traces

    traces = read_traces(file)
    saved = file.stat().st_mtime_ns
    write_out(exporting.lines(traces, saved) if to is Format.OTLP else native.lines(traces), output)


@trace.command()
def redact(
    file: Annotated[Path, typer.Argument(help="Any JSON or JSON Lines file.")],
    key: Annotated[
        str | None,
        typer.Option(
            envvar="BOOTCAMP_REDACTION_KEY",
            help="With the same key, placeholders match across runs. Default: a random key.",
        ),
    ] = None,
    pattern: Annotated[
        list[str] | None,
        typer.Option(help="Also replace what this regular expression matches. Can be repeated."),
    ] = None,
    output: Output = None,
) -> None:
    """Write the same file with its credentials and personal data replaced."""
    from bootcamp.cli.trace_output import write_redacted

    typer.echo(write_redacted(file, key, pattern or [], output), err=True)
