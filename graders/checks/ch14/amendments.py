"""ch14-e6, homework: amend a clause, and show the gain on fresh seeds."""

from statistics import fmean
from typing import Any

from bootcamp.court import Contract
from bootcamp.errors import InputError
from bootcamp.worlds import desk
from bootcamp.worlds.desk.clauses import meanings
from graders.rules import Draw, Exercise, RuleBroken, is_number

KEYS = ("seat", "clause", "text", "seeds", "mean_gain")
IN_THE_LESSON = ("guardian", "gatekeeper")
FRESH = range(100, 10_000)
# Fixed, so that a verdict never depends on luck, and so that a whole class shares their markets.
OUR_SEEDS = (10_001, 10_002, 10_003)
LEAST_GAIN = 5

amendments = Exercise(
    id="ch14-e6",
    title="Amend a clause, and show the gain",
    variable="amendment",
    required=False,
    hints=[
        "Look at the chart of what ended each trade. Which seat plans where a trade ends?",
        "Change one number at a time, and try it both larger and smaller.",
        "`sum(idea_gains) / len(idea_gains)` is the mean gain on the seeds that you last ran.",
    ],
)


def _contracts(answer: dict[str, Any]) -> dict[str, Contract]:
    return desk.amended(answer["seat"].strip().lower(), answer["clause"], answer["text"])


@amendments.rule()
def shape(answer: Any, draw: Draw) -> None:
    """The answer is a dict with a seat, a clause's number, its new text, seeds and a mean gain."""
    if not isinstance(answer, dict) or not all(key in answer for key in KEYS):
        raise RuleBroken(got=answer, why=f"The answer needs these keys: {', '.join(KEYS)}.")
    kinds = {
        "seat": (isinstance(answer["seat"], str), "a seat's name"),
        "clause": (type(answer["clause"]) is int, "the clause's number"),
        "text": (isinstance(answer["text"], str), "the new sentence"),
        "seeds": (isinstance(answer["seeds"], list | tuple | set), "a list of seeds"),
        "mean_gain": (is_number(answer["mean_gain"]), "one number"),
    }
    for key, (holds, wanted) in kinds.items():
        if not holds:
            raise RuleBroken(got=answer, at=(key,), why=f"`{key}` should be {wanted}.")


@amendments.rule(needs=shape)
def readable(answer: dict[str, Any], draw: Draw) -> None:
    """The clause exists, and a seat can read the new text in only one way."""
    try:
        _contracts(answer)
    except InputError as error:
        raise RuleBroken(why=str(error), hint="Does `desk.amended` accept it?") from None
    if len(meanings(answer["text"])) > 1:
        why = "This is ambiguous, so the seat may not read it as you do."
        raise RuleBroken(got=answer, at=("text",), why=why, hint="Can you say it with numbers?")


@amendments.rule(needs=shape)
def new(answer: dict[str, Any], draw: Draw) -> None:
    """The seat is not the guardian or the gatekeeper."""
    if answer["seat"].strip().lower() in IN_THE_LESSON:
        why = "The lesson has already amended this seat."
        raise RuleBroken(got=answer, at=("seat",), why=why, hint="Which seats are left?")


@amendments.rule(needs=shape)
def fresh(answer: dict[str, Any], draw: Draw) -> None:
    """The seeds are five different whole numbers from 100 to 9999."""
    seeds = list(answer["seeds"])
    if (
        not all(type(s) is int and s in FRESH for s in seeds)
        or not len({*seeds}) == len(seeds) == 5
    ):
        why = "A seed that you searched on, or one that you count twice, is no fair test."
        raise RuleBroken(
            got=answer, at=("seeds",), why=why, hint="Seeds below 100 are for searching."
        )


@amendments.rule(needs=[readable, new, fresh])
def measured(answer: dict[str, Any], draw: Draw) -> None:
    """`mean_gain` is the mean gain in R on those seeds, to within 0.1, and is above 0."""
    gain = fmean(desk.gains(_contracts(answer), answer["seeds"]))
    if abs(gain - answer["mean_gain"]) > 0.1001:
        why = "Running your amendment on your seeds gives a different mean gain."
        hint = "Did you run it with this text and these seeds? Report the mean, not the sum."
        raise RuleBroken(got=answer, at=("mean_gain",), why=why, hint=hint)
    if gain <= 0:
        why = "You measured it correctly, and it does not help."
        raise RuleBroken(got=answer, at=("mean_gain",), why=why, hint="Can another change help?")


@amendments.rule(needs=measured)
def repeats(answer: dict[str, Any], draw: Draw) -> None:
    """On three more seeds, which the grader chooses, the mean gain is 5R or more."""
    if (gain := fmean(desk.gains(_contracts(answer), OUR_SEEDS))) < LEAST_GAIN:
        raise RuleBroken(
            why=f"There it gains {gain:+.1f}R on average. A small gain on five seeds can be luck.",
            hint="Look for a change whose whole interval is well above zero.",
        )
