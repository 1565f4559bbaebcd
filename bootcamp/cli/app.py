"""The commands, in the order that `--help` lists them."""

import typer

from bootcamp.cli import (
    authoring,
    check,
    collecting,
    data,
    evaluate,
    marking,
    reports,
    student,
    submitting,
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
    check,
    student,
    submitting,
    collecting,
    marking,
    reports,
    authoring,
    evaluate,
    traces,
    data,
):
    app.add_typer(module.commands)
