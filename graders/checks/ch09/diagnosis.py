"""ch09-e1: name the baseline failure's bucket, and quote the evidence. No message names it."""

import re
from typing import Any

from bootcamp.evals import BUCKETS, diagnose
from graders.checks.ch09 import baseline
from graders.rules import Draw, Exercise, RuleBroken

SHORTEST_WHY = 20

diagnosis = Exercise(
    id="ch09-e1",
    title="Diagnose the baseline failure",
    variable="diagnosis",
    written="why",
    hints=[
        "Read one failing trace from the top. Of each line, ask: did this step do its job?",
        "The last line is only the symptom. Which is the first line that should have differed?",
        "Compare what the model was shown with what it replied. Could a person have answered?",
    ],
)


@diagnosis.rule()
def form(answer: Any, draw: Draw) -> None:
    """The answer is a dict with text under "bucket", "line" and "why"."""
    if not isinstance(answer, dict):
        raise RuleBroken(why="The answer is not a dict.", hint="Keep the starter's curly brackets.")
    for key in ("bucket", "line", "why"):
        if not isinstance(answer.get(key), str):
            raise RuleBroken(why=f'There is no text under "{key}".', hint="Put it in quotes.")


@diagnosis.rule(needs=form)
def bucket(answer: dict[str, str], draw: Draw) -> None:
    """The bucket is the one that the trace's evidence points to."""
    chosen = "_".join(re.findall(r"[^\s_-]+", answer["bucket"].lower()))
    failure = baseline.failures()[0]
    if chosen not in BUCKETS:
        raise RuleBroken(
            got=answer["bucket"],
            why="That is not the name of a bucket.",
            hint="Copy one name from the table of five.",
        )
    if chosen != diagnose(failure.case, failure.trace).bucket:
        raise RuleBroken(
            got=answer["bucket"],
            why=f"That bucket means: {BUCKETS[chosen]} No line of the trace shows this.",
            hint="Set a failing trace beside that bucket's example. Where do they differ?",
        )


@diagnosis.rule(needs=form)
def line(answer: dict[str, str], draw: Draw) -> None:
    """The line is copied from a failing baseline trace, and shows part of what happened."""
    quote = answer["line"]
    if len(baseline.bare(quote)) < baseline.SHORTEST_QUOTE:
        why = "That is too short for a reader to find in the trace."
    elif not baseline.is_copied(quote):
        why = "No failing baseline trace says that, so a reader could not confirm it."
    elif not baseline.is_telling(quote):
        why = "That is in the trace, but it does not show what the assistant did."
    else:
        return
    hint = 'Run print(baseline["timeout"].trace), and copy the line that convinced you.'
    raise RuleBroken(got=quote, why=why, hint=hint)


@diagnosis.rule(needs=form)
def why(answer: dict[str, str], draw: Draw) -> None:
    """The reason is in your own words, and 20 characters or longer."""
    reason = " ".join(answer["why"].split())
    if len(reason) < SHORTEST_WHY or baseline.is_only_copied(reason):
        raise RuleBroken(
            got=answer["why"],
            why="A bucket can be guessed, so your instructor reads this to follow your reasoning.",
            hint="In a sentence of your own: what does the line show, and what does it rule out?",
        )
