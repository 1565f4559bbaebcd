"""Seeing an evaluation through on the command line: where it is saved, and how it stops."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from secrets import token_hex
from typing import Any

import typer

from bootcamp.errors import InputError
from bootcamp.evals.own.plan import MATCHES, Plan
from bootcamp.evals.own.running import finish
from bootcamp.evals.own.saved import SavedRun
from bootcamp.evals.own.summary import require_comparable, summarise
from bootcamp.redaction import Redactor
from bootcamp.text import printable

RUNS = Path("eval-runs")
INTERRUPTED = 130
_SECONDS_BETWEEN_LINES = 5


def run_plan(
    plan: Plan, *, save: Path | None, resume: Path | None, compare: Path | None, redact: bool
) -> dict[str, Any]:
    """The summary of the finished run."""
    if earlier := SavedRun.read(compare) if compare else None:
        require_comparable(plan, earlier)
    _mention_unread_columns(plan)
    run = _open(plan, save, resume, Redactor() if redact else None)
    try:
        finish(plan, run, _progress())
    except KeyboardInterrupt:
        typer.echo(f"Stopped.{_how_to_go_on(run)}", err=True)
        raise typer.Exit(INTERRUPTED) from None
    except InputError as error:
        raise InputError(printable(run.clean(str(error))) + _how_to_go_on(run)) from None
    finally:
        if not (resume or run.passes()):
            run.path.unlink(missing_ok=True)
    return summarise(plan, run, earlier)


def _open(plan: Plan, save: Path | None, resume: Path | None, clean: Redactor | None) -> SavedRun:
    if not resume:
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{token_hex(2)}.jsonl"
        return SavedRun.start(save or RUNS / name, plan, clean)
    if save and save.resolve() != resume.resolve():
        raise InputError("--resume adds to its own file, so leave out --save.")
    run = SavedRun.read(resume, clean)
    run.require_same(plan, "agent", "condition", "timeout", "cases")
    return run


def _how_to_go_on(run: SavedRun) -> str:
    if not (kept := sum(map(len, run.passes().values()))):
        return ""
    return f' Trials kept: {kept:,}. To go on, run the command again with --resume "{run.path}"'


def _mention_unread_columns(plan: Plan) -> None:
    """A misspelt `expected` would otherwise go unchecked, and unnoticed."""
    unread = sorted({name for case in plan.cases for name in case.extra})
    if unread and plan.condition in MATCHES:
        typer.echo(printable(f"Not read from the cases: {', '.join(unread):.200}"), err=True)


def _progress() -> Callable[[int, int], None]:
    """Lines, not a bar, because the agent prints to the same stream."""
    last = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            print(f"Ran {done:,} of {total:,}", file=sys.stderr)
            last = time.monotonic()

    return show
