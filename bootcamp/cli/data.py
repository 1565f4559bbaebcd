"""Fetching the field trips' data."""

import typer

commands = typer.Typer()
