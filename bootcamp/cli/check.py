"""Checking a notebook."""

import typer

commands = typer.Typer()
