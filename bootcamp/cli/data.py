"""Fetching the course's public data."""

from typing import Annotated

import typer

commands = typer.Typer()
data = typer.Typer(help="Get the public data that the chapters use.", no_args_is_help=True)
commands.add_typer(data, name="data")


@data.command()
def fetch(
    name: Annotated[
        str, typer.Argument(help="agentrx, tau-bench, llmbar, tempo-trace or oil-prices.")
    ],
) -> None:
    """Download a data set and verify it.

    BOOTCAMP_DATA_DIR chooses the folder, and BOOTCAMP_DATA_URL a mirror.
    """
    from bootcamp import datasets

    typer.echo(f"{name} is in {datasets.fetch(name)}")
    typer.echo(datasets.dataset(name).attribution)
