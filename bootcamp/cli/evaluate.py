"""Evaluating an agent, and serving the evaluator to an MCP client."""

import time
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

if TYPE_CHECKING:
    from bootcamp.evals import Comparison, Report
    from bootcamp.evals.engine import Plan

commands = typer.Typer()

RUNS = Path("eval-runs")
INTERRUPTED = 130
_SECONDS_BETWEEN_LINES = 5
_FOR_THE_FAKE = {"fake", "seed"}
_FOR_EITHER = {"as_json", "fail_under"}


class Fake(StrEnum):
    PLAIN = "plain"
    READING = "reading"


class Regression(StrEnum):
    ANY = "any"
    SIGNIFICANT = "significant"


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
    judge: Annotated[
        str | None, Option(metavar="MODULE:MODEL", help="The model for the cases' judge checks.")
    ] = None,
    split: Annotated[str | None, Option(metavar="NAME", help="Run only this split.")] = None,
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
    fail_if_worse: Annotated[
        Regression | None,
        Option(help="With --compare, exit 1 if any case got worse, or on a significant drop."),
    ] = None,
) -> None:
    """Run cases on your agent, or the golden set on the research assistant, and give reasons."""
    import json

    _check_options(context, agent, fail_under)
    change = None
    if agent is None:
        report = _research_assistant(fake, seed)
        typer.echo(json.dumps(report.to_dict(), indent=2) if as_json else str(report))
    else:
        from bootcamp.evals.cases import GOLDEN
        from bootcamp.evals.engine import make_plan
        from bootcamp.evals.pictures import summary_text
        from bootcamp.evals.saved import redactor_for

        settings = {"judge": judge, "trials": trials, "jobs": jobs, "timeout": timeout}
        plan = make_plan(
            agent,
            cases or GOLDEN,
            condition,
            split=split,
            control=control,
            save=save if save or resume else _new_file(),
            resume=resume,
            redact=redactor_for(redact),
            progress=_progress(),
            keep_traces=False,
            **settings,
        )
        report, change = _run(plan, compare)
        summary = report.summary(change, plan.redact)
        typer.echo(json.dumps(summary, indent=2) if as_json else summary_text(summary))
    faults = [report.shortfall(fail_under)]
    if change and fail_if_worse:
        faults.append(change.regression(fail_if_worse is Regression.SIGNIFICANT, redact))
    if any(faults):
        typer.echo(" ".join(faults).strip(), err=True)
        raise typer.Exit(1)


@commands.command()
def mcp(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Stores of runs, or traces.")
    ] = None,
    prices: Annotated[
        Path | None, Option(metavar="CSV", help="Date and Price, in place of the simulation.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="The simulated market's seed.")] = 0,
    redact: Annotated[bool, Option(help="Replace secrets in what is served.")] = True,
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


def _run(plan: "Plan", compare: Path | None) -> "tuple[Report, Comparison | None]":
    from bootcamp.errors import InputError
    from bootcamp.evals.engine import run_plan
    from bootcamp.evals.saved import SavedRun, redactor_for
    from bootcamp.text import printable

    if earlier := SavedRun.read(compare) if compare else None:
        earlier.shared(plan.cases, plan.settings)  # a wrong file must fail before the run is paid
    if unread := plan.unread_columns:
        typer.echo(printable(f"Not read from the cases: {', '.join(unread):.200}"), err=True)
    try:
        report = run_plan(plan)
    except KeyboardInterrupt as stop:
        typer.echo(f"Stopped.{_how_to_go_on(stop)}", err=True)
        raise typer.Exit(INTERRUPTED) from None
    except InputError as error:
        said = printable(redactor_for(plan.redact)(str(error)))
        raise InputError(said + _how_to_go_on(error)) from None
    return report, earlier.compare(report) if earlier else None


def _new_file() -> Path:
    from secrets import token_hex

    return RUNS / f"{time.strftime('%Y%m%d-%H%M%S')}-{token_hex(2)}.jsonl"


def _how_to_go_on(stop: BaseException) -> str:
    if not (kept := getattr(stop, "report", None)):
        return ""
    again = f'To go on, run the command again with --resume "{kept.path}"'
    return f" Trials kept: {len(kept):,}. {again}"


def _progress() -> Callable[[int, int], None]:
    """Lines, not a bar, because the agent prints to the same stream."""
    last = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            typer.echo(f"Ran {done:,} of {total:,}", err=True)
            last = time.monotonic()

    return show


def _check_options(context: typer.Context, agent: str | None, fail_under: float) -> None:
    from bootcamp.errors import InputError

    if not 0 <= fail_under <= 1:
        raise InputError(f"--fail-under takes a rate from 0 to 1, such as 0.8, not {fail_under:g}.")
    sources = {name: context.get_parameter_source(name) for name in context.params}
    given = {name for name, source in sources.items() if source and source.name == "COMMANDLINE"}
    if agent is None and (stray := given - _FOR_THE_FAKE - _FOR_EITHER):
        raise InputError(f"--{min(stray).replace('_', '-')} needs --agent module:function.")
    if "fail_if_worse" in given and "compare" not in given:
        raise InputError("--fail-if-worse needs --compare, with a saved run.")
    if agent is not None and (stray := given & _FOR_THE_FAKE):
        raise InputError(f"--{min(stray)} is for the research assistant, so leave out --agent.")


def _research_assistant(fake: Fake, seed: int) -> "Report":
    from bootcamp.evals import load_cases, run_evals
    from bootcamp.worlds.research import Assistant, FakeLLM, ReadingLLM

    model = FakeLLM() if fake is Fake.PLAIN else ReadingLLM(seed)
    return run_evals(Assistant(model), load_cases())
