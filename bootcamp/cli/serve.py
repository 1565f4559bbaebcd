"""Serving the evaluator."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def mcp(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Stores of runs, or traces.")
    ] = None,
    prices: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Date and Price, in place of the simulation.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The simulated market's seed.")] = 0,
    redact: Annotated[bool, typer.Option(help="Replace secrets in what is served.")] = True,
) -> None:
    """Serve runs, the evaluator and the backtester to an MCP client, on standard input."""
    from bootcamp.errors import require_extra

    require_extra("mcp", "mcp")
    from bootcamp.serving.server import build_server
    from bootcamp.serving.sources import Sources
    from bootcamp.worlds.market import read_prices, simulate_market

    # The reserved years stay out of reach: a client could look at them any number of times.
    period = read_prices(prices) if prices else simulate_market(seed).development
    build_server(Sources(files or []), period, redact=redact).run("stdio")
