"""Evaluating an agent."""

from enum import StrEnum
from typing import Annotated

import typer

commands = typer.Typer()


class Fake(StrEnum):
    PLAIN = "plain"
    READING = "reading"


@commands.command("eval")
def evaluate(
    fake: Annotated[
        Fake, typer.Option(help="The model: plain always refuses, reading reads its prompt.")
    ] = Fake.PLAIN,
    seed: Annotated[int, typer.Option(help="The reading fake's seed.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    fail_under: Annotated[
        float, typer.Option(metavar="RATE", help="Exit 1 below this pass rate, from 0 to 1.")
    ] = 0.0,
) -> None:
    """Run the golden set on the research assistant, and give the reason for each result."""
    import json

    from bootcamp.errors import InputError
    from bootcamp.evals import load_cases, run_evals
    from bootcamp.worlds.research import Assistant, FakeLLM, ReadingLLM

    if not 0 <= fail_under <= 1:
        raise InputError(f"--fail-under takes a rate from 0 to 1, such as 0.8, not {fail_under:g}.")
    model = FakeLLM() if fake is Fake.PLAIN else ReadingLLM(seed)
    report = run_evals(Assistant(model), load_cases())
    typer.echo(json.dumps(report.to_dict(), indent=2) if as_json else report)
    if report.pass_rate < fail_under:
        typer.echo(f"The pass rate, {report.pass_rate:g}, is under {fail_under:g}.", err=True)
        raise typer.Exit(1)
