"""From the gradebook to final marks."""

import typer

commands = typer.Typer()
