"""Showing how far the grading has got, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import typer

from graders.gradebook.grading import Grading

INTERRUPTED = 130


@contextmanager
def grading(jobs: int | None, *, confined: bool, scheduler: str | None = None) -> Iterator[Grading]:
    """Grading with a bar on a terminal, and with a line for each tenth in a log."""
    try:
        with ExitStack() as stack:
            bar = cache(lambda: _bar(stack))  # rich loads only if something has to be run
            show = (lambda done, total: bar()(done, total)) if sys.stderr.isatty() else _line
            yield Grading(jobs, confined, show, scheduler)
    except KeyboardInterrupt:
        typer.echo("Stopped. Nothing is lost: run the same command to go on.", err=True)
        raise typer.Exit(INTERRUPTED) from None


def _bar(stack: ExitStack) -> Callable[[int, int], None]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    progress = stack.enter_context(Progress(*columns, console=console, transient=True))
    task = progress.add_task("Grading", total=None)
    return lambda done, total: progress.update(task, completed=done, total=total)


def _line(done: int, total: int) -> None:
    if done * 10 // total != (done - 1) * 10 // total:
        typer.echo(f"Graded {done:,} of {total:,}", err=True)
