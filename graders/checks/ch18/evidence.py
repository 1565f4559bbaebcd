"""ch18-e1: the runs that the notebook carries are the student's own, apart, whole and clean."""

from functools import lru_cache
from typing import Any

from bootcamp.errors import InputError
from bootcamp.exams.experiments import FEWEST_CASES, SPLITS, Experiment
from bootcamp.exams.flaws import broken_traces, plain_question, reused
from bootcamp.exams.packing import unpack, unpacked_text
from bootcamp.worlds.library.records import EXAMPLE_MODEL
from graders.rules import Draw, Exercise, RuleBroken

SHORTEST_TEXT = 10
FEWEST_NOTES = 3
_AGAIN = "Then run the experiment again, and carry it with carry(carried, replace=True)."

evidence = Exercise(
    id="ch18-e1",
    title="Carry your experiment",
    variable="carried",
    standalone=True,
    hints=[
        "Work down the lab in order: name, cases, baseline, notes, hypothesis, experiment.",
        "Run the cell with carry(carried) twice. The first run writes the cell's first line.",
        "After any new experiment, run that cell with carry(carried, replace=True).",
    ],
)

# Every rule reads the same runs, under two seeds.
_unpack = lru_cache(maxsize=2)(unpack)


def opened(carried: Any) -> Experiment:
    try:
        return _unpack(carried if isinstance(carried, str) else "")
    except InputError as error:
        hint = "Run the cell with carry(carried) twice, so that its first line holds the runs."
        raise RuleBroken(why=str(error), hint=hint) from None


def require_own(experiment: Experiment) -> None:
    cases = experiment.development + experiment.held_out
    if any(e.get("model") == EXAMPLE_MODEL for case in cases for e in case["before"]["events"]):
        raise RuleBroken(
            why="These runs are of the worked example's agent, whose fault the lesson gave away.",
            hint=f"Put your name in my_name, or use an agent of your own. {_AGAIN}",
        )


def require_enough(experiment: Experiment) -> None:
    for split, fewest in FEWEST_CASES.items():
        count = len({plain_question(case["question"]) for case in experiment.cases(split)})
        if count < fewest:
            raise RuleBroken(
                why=f"There are {count} different {split.replace('_', '-')} questions, and the "
                f"capstone needs {fewest}. So few could show almost nothing.",
                hint=f"Write more cases. {_AGAIN}",
            )


@evidence.rule()
def packed(carried: Any, draw: Draw) -> None:
    """The cell holds an experiment's runs, undamaged and within the limits."""
    opened(carried)


@evidence.rule(needs=packed)
def own(carried: str, draw: Draw) -> None:
    """The agent is yours, or the one drawn from your name."""
    require_own(opened(carried))


@evidence.rule(needs=packed)
def enough(carried: str, draw: Draw) -> None:
    """There are at least 8 development questions and 12 held-out ones."""
    require_enough(opened(carried))


@evidence.rule(needs=packed)
def apart(carried: str, draw: Draw) -> None:
    """No held-out question is also a development question, or is asked twice."""
    development, held_out = ([c["question"] for c in opened(carried).cases(s)] for s in SPLITS)
    if again := reused(development, held_out):
        if plain_question(again[0]) in map(plain_question, development):
            why = "This held-out case is also a development case. You made the change to fit it, "
            why += "so it cannot test the change."
        else:
            why = "This held-out question is asked twice, so one result would count as two."
        raise RuleBroken(given=again[0], why=why, hint=f"Write a new case in its place. {_AGAIN}")


@evidence.rule(needs=packed)
def control(carried: str, draw: Draw) -> None:
    """No constant answer passes every held-out case."""
    constant, passes = (experiment := opened(carried)).control()
    if passes == len(experiment.held_out):
        raise RuleBroken(
            given=f"always {constant}",
            why="This passes every held-out case without reading it, so they cannot show skill.",
            hint=f"Add cases that need other answers. {_AGAIN}",
        )


@evidence.rule(needs=packed)
def whole(carried: str, draw: Draw) -> None:
    """Each finished run has a trace with a model or tool call, and with no step missing."""
    if flaw := next(broken_traces(opened(carried)), ""):
        raise RuleBroken(
            why=f"{flaw} Nobody can tell from it what the agent did.",
            hint=f"Return the recorder's whole trace, or turn on OpenTelemetry. {_AGAIN}",
        )


@evidence.rule(needs=packed)
def clean(carried: str, draw: Draw) -> None:
    """The runs hold no credential and no email address."""
    if kinds := _kinds_of_secret(carried):
        raise RuleBroken(
            why=f"The runs hold a secret ({kinds}), which anyone with this notebook could read.",
            hint="If it is a real key, revoke it. carry(carried, replace=True) packs without it.",
        )


@evidence.rule(needs=packed)
def reasoned(carried: str, draw: Draw) -> None:
    """The hypothesis, the change and notes on three failures were written before the run."""
    experiment = opened(carried)
    for name, text in ("hypothesis", experiment.hypothesis), ("change", experiment.change):
        if len(text.strip()) < SHORTEST_TEXT:
            why = f"The {name} is too short to say what was tested."
            raise RuleBroken(got=text, why=why, hint=f"Write a sentence. {_AGAIN}")
    failed = [case for case in experiment.development if not case["before"]["passed"]]
    noted = sum(len(case["note"].strip()) >= SHORTEST_TEXT for case in failed)
    if noted < (wanted := min(FEWEST_NOTES, len(failed))):
        raise RuleBroken(
            why=f"{noted} of the baseline's {len(failed)} failures have a note, and {wanted} "
            "should. A change made without reading the failures is a guess.",
            hint=f"Write notes of {SHORTEST_TEXT} characters or more in the reviewer, and run the "
            f"cell that sets my_notes. {_AGAIN}",
        )


@lru_cache(maxsize=2)
def _kinds_of_secret(carried: str) -> str:
    """Only their kinds, since feedback goes into reports."""
    from bootcamp.redaction import Redactor

    found = Redactor(personal=False).redact(unpacked_text(carried)).findings
    return ", ".join(sorted({finding.kind.replace("_", " ") for finding in found}))
