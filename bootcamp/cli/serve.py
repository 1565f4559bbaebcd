"""Serving the evaluator."""

import typer

commands = typer.Typer()
