"""Evaluating an agent."""

import typer

commands = typer.Typer()
