"""Reading, converting and redacting trace files."""

import typer

commands = typer.Typer()
