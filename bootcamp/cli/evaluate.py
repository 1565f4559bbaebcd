"""Evaluating an agent: your own, or the course's research assistant."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

commands = typer.Typer()

_FOR_THE_FAKE = {"fake", "seed"}
_FOR_EITHER = {"as_json", "fail_under"}


class Fake(StrEnum):
    PLAIN = "plain"
    READING = "reading"


@commands.command("eval")
def evaluate(
    context: typer.Context,
    agent: Annotated[
        str | None, Option(metavar="MODULE:FUNCTION", help="Takes a question, gives an answer.")
    ] = None,
    cases: Annotated[
        Path | None, Option(metavar="FILE", help="JSON Lines or CSV. The default: the golden set.")
    ] = None,
    condition: Annotated[
        str, Option(metavar="RULE", help="What passes: contains, exact or MODULE:FUNCTION.")
    ] = "contains",
    trials: Annotated[int, Option(help="Times to run each case.")] = 1,
    jobs: Annotated[int, Option(help="Trials to run at once, each in a process.")] = 1,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The limit for one trial.")] = 60,
    save: Annotated[Path | None, Option(help="A new file. The default is in eval-runs/.")] = None,
    resume: Annotated[Path | None, Option(help="A saved run to finish.")] = None,
    compare: Annotated[Path | None, Option(help="A saved run to compare with.")] = None,
    control: Annotated[bool, Option(help="Score constant answers too.")] = True,
    redact: Annotated[bool, Option(help="Replace secrets in what is saved and shown.")] = True,
    fake: Annotated[
        Fake, Option(help="Without --agent: plain always refuses, reading reads its prompt.")
    ] = Fake.PLAIN,
    seed: Annotated[int, Option(help="The reading fake's seed.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    fail_under: Annotated[
        float, Option(metavar="RATE", help="Exit 1 below this pass rate, from 0 to 1.")
    ] = 0.0,
) -> None:
    """Run cases on your agent, or the golden set on the research assistant, and give reasons."""
    import json

    _check_options(context, agent, fail_under)
    if agent is None:
        report, text = _research_assistant(fake, seed)
    else:
        from bootcamp.cli.eval_run import run_plan
        from bootcamp.cli.eval_text import summary_text
        from bootcamp.evals.cases import GOLDEN, read_cases
        from bootcamp.evals.own.plan import Plan

        plan = Plan(agent, read_cases(cases or GOLDEN), condition, trials, jobs, timeout, control)
        report = run_plan(plan, save=save, resume=resume, compare=compare, redact=redact)
        text = summary_text(report)
    typer.echo(json.dumps(report, indent=2) if as_json else text)
    if report["pass_rate"] < fail_under:
        typer.echo(f"The pass rate, {report['pass_rate']:g}, is under {fail_under:g}.", err=True)
        raise typer.Exit(1)


def _check_options(context: typer.Context, agent: str | None, fail_under: float) -> None:
    from bootcamp.errors import InputError

    if not 0 <= fail_under <= 1:
        raise InputError(f"--fail-under takes a rate from 0 to 1, such as 0.8, not {fail_under:g}.")
    sources = {name: context.get_parameter_source(name) for name in context.params}
    given = {name for name, source in sources.items() if source and source.name == "COMMANDLINE"}
    if agent is None and (stray := given - _FOR_THE_FAKE - _FOR_EITHER):
        raise InputError(f"--{min(stray)} needs --agent module:function.")
    if agent is not None and (stray := given & _FOR_THE_FAKE):
        raise InputError(f"--{min(stray)} is for the research assistant, so leave out --agent.")


def _research_assistant(fake: Fake, seed: int) -> tuple[dict[str, Any], str]:
    from bootcamp.evals import load_cases, run_evals
    from bootcamp.worlds.research import Assistant, FakeLLM, ReadingLLM

    model = FakeLLM() if fake is Fake.PLAIN else ReadingLLM(seed)
    report = run_evals(Assistant(model), load_cases())
    return report.to_dict(), str(report)
