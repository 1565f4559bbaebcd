"""The commands, in the order that `--help` lists them."""

import typer

from bootcamp.cli import (
    authoring,
    collecting,
    evaluate,
    marking,
    reports,
    student,
    traces,
)

app = typer.Typer(
    help="A Jupyter course on tracing and evaluating AI agents, with its own grader.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # rich would double the time that --help takes
)

for module in (
    student,
    collecting,
    marking,
    reports,
    authoring,
    evaluate,
    traces,
):
    app.add_typer(module.commands)
