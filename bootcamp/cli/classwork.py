"""Handing in and collecting."""

import typer

commands = typer.Typer()
