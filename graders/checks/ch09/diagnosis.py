"""ch09-e1: name the baseline failure's bucket, and quote the evidence. No message names it."""

import json
import re
from functools import cache
from typing import Any

from bootcamp.evals import BUCKETS, Outcome, diagnose, load_cases, run_evals
from bootcamp.traces import Event
from bootcamp.worlds.research import Assistant, FakeLLM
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
    failure = failures()[0]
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
    if len(bare(quote)) < SHORTEST_QUOTE:
        why = "That is too short for a reader to find in the trace."
    elif not is_copied(quote):
        why = "No failing baseline trace says that, so a reader could not confirm it."
    elif not is_telling(quote):
        why = "That is in the trace, but it does not show what the assistant did."
    else:
        return
    hint = 'Run print(baseline["timeout"].trace), and copy the line that convinced you.'
    raise RuleBroken(got=quote, why=why, hint=hint)


@diagnosis.rule(needs=form)
def why(answer: dict[str, str], draw: Draw) -> None:
    """The reason is in your own words, and 20 characters or longer."""
    reason = " ".join(answer["why"].split())
    if len(reason) < SHORTEST_WHY or is_only_copied(reason):
        raise RuleBroken(
            got=answer["why"],
            why="A bucket can be guessed, so your instructor reads this to follow your reasoning.",
            hint="In a sentence of your own: what does the line show, and what does it rule out?",
        )


SHORTEST_QUOTE = 10

# A dict's repr spells a line break as \n, and pasting that into quotes turns it back.
_LAYOUT = re.compile(r"\\[nrt]|[\W_]")
_BREAK = re.compile(r"[\r\n…]|\.\.\.")


@cache
def failures() -> list[Outcome]:
    return run_evals(Assistant(FakeLLM()), load_cases()).failures


def is_copied(quote: str) -> bool:
    """Whether each of a quote's lines occurs in a failing trace, or in its row of the report."""
    pieces = [piece for piece in map(bare, _BREAK.split(quote)) if piece]
    return bool(pieces) and all(piece in _on_screen() or piece in _as_data() for piece in pieces)


def is_only_copied(text: str) -> bool:
    """Whether a text adds nothing to what the traces, the report and the table of buckets say."""
    buckets = bare(" ".join(f"{name} {meaning}" for name, meaning in BUCKETS.items()))
    return bool(letters := bare(text)) and (letters in _on_screen() or letters in buckets)


def is_telling(quote: str) -> bool:
    """Whether a quote holds a stretch of what happened, and not only labels or the question."""
    letters = bare(quote)
    if any(letters in bare(f"request {outcome.case.question}") for outcome in failures()):
        return False
    starts = range(len(letters) - SHORTEST_QUOTE + 1)
    return any(letters[n : n + SHORTEST_QUOTE] in _what_happened() for n in starts)


def bare(text: str) -> str:
    """Letters and digits alone, since quotes, tabs and colons depend on where text was copied."""
    return _LAYOUT.sub("", text).casefold()


@cache
def _what_happened() -> str:
    texts = {outcome.reason for outcome in failures()}
    for event in (event for outcome in failures() for event in outcome.trace.without("request")):
        texts.add(f"{event['kind']} {event['detail']}")
        texts.update(passage["text"] for passage in event.get("passages", ()))
        texts.update(m["content"] for m in event.get("prompt", ()) if m["role"] == "system")
    return "|".join(map(bare, texts))


@cache
def _on_screen() -> str:
    """Printed traces, timelines with their times, and the report as text and as a table."""
    views = []
    for outcome in failures():
        case, timeline = outcome.case, " ".join(map(_timeline_row, outcome.trace))
        views += [str(outcome.trace), timeline, f"FAIL {case.id} {outcome.reason}"]
        views.append(f"FAIL {case.id} {case.question} {outcome.reason}")
    return "|".join(map(bare, views))


@cache
def _as_data() -> str:
    """Dicts with their keys in order or sorted, and the DataFrame's rows."""
    views = []
    for position, outcome in enumerate(failures()):
        run, row = outcome.run(), outcome.row()
        views += [repr(outcome), repr(run), json.dumps(run, sort_keys=True), repr(row)]
        views.append(f"{position} {[*row.values()]}")
    return "|".join(map(bare, views))


def _timeline_row(event: Event) -> str:
    return f"{event['kind']} {event['detail']} {event['duration_ms']} ms"
