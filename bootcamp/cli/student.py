"""A student's everyday commands."""

import typer

commands = typer.Typer()
