"""ch09-e1: name the baseline failure's bucket, and quote the evidence. No message names it."""

import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import Any

from bootcamp import kit
from bootcamp.evals import BUCKETS, Outcome, diagnose, load_cases, run_evals
from bootcamp.evals.grounding import sentences
from bootcamp.traces import Event
from bootcamp.worlds.research import INSTRUCTIONS, Assistant, FakeLLM
from bootcamp.worlds.research.assistant import REFUSAL
from graders.checks.ch09.reasons import is_gibberish, is_off_the_subject
from graders.rules import Draw, Exercise, RuleBroken, Unsure

SHORTEST_WHY = 20
EXAMPLE_WHY = "The search came back empty, so the model had nothing to read."
_FILLER_TEXT = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor"
SHORTEST_QUOTE = 10
_PUTTING_OFF = (
    "TODO TBD FIXME: I will write, add or fill in this sentence later. Your own answer, reason or "
    "explanation goes here. I don't know why."
)
_DENIALS = {"not", "no", "never", "if", "unlike", "but", "false", "wrong"}

# A dict's repr spells a line break as \n, and pasting that into quotes turns it back.
_LAYOUT = re.compile(r"\\[nrt]|[\W_]")
_BREAK = re.compile(r"[\r\n…]|\.\.\.")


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
        why = "That is in the trace, but alone it shows neither what the model was given "
        why += "nor what it decided."
    else:
        return
    hint = 'Run print(baseline["timeout"].trace), and copy the line that convinced you.'
    raise RuleBroken(got=quote, why=why, hint=hint)


@diagnosis.rule(needs=form)
def why(answer: dict[str, str], draw: Draw) -> None:
    """The reason is a sentence of your own, 20 characters or longer."""
    reason = " ".join(answer["why"].split())
    if len(reason) < SHORTEST_WHY:
        fault = "That is too short to be a reason."
    elif is_only_copied(reason):
        fault = "That is copied or only fills the space, and says nothing of your own."
    elif is_gibberish(reason):
        fault = "That does not look like a sentence, in any language."
    elif is_off_the_subject(reason):
        raise Unsure(
            got=answer["why"],
            why="The check cannot see what this has to do with the failing runs.",
            hint="Say what the model was given, and what it then did.",
        )
    else:
        return
    raise RuleBroken(
        got=answer["why"],
        why=f"{fault} A bucket can be guessed, so your instructor reads this for your reasoning.",
        hint="In a sentence of your own: what does the line show, and what does it rule out?",
    )


@cache
def failures() -> list[Outcome]:
    return run_evals(Assistant(FakeLLM()), load_cases()).failures


def is_copied(quote: str) -> bool:
    """Whether each of a quote's lines occurs in a failing trace, or in its row of the report."""
    pieces = [piece for piece in map(bare, _BREAK.split(quote)) if piece]
    return bool(pieces) and all(piece in _on_screen() or piece in _as_data() for piece in pieces)


def is_only_copied(text: str) -> bool:
    """Whether a text adds nothing to the traces, the buckets, the hints and the lesson."""
    buckets = [f"{name} {meaning}" for name, meaning in BUCKETS.items()]
    printed = [*buckets, *diagnosis.hints, *_lessons_prose(), _FILLER_TEXT]
    given = "|".join([_on_screen(), *map(bare, printed)])
    example = {*map(bare, EXAMPLE_WHY.split())}
    pieces = [piece for piece in sentences(text) if bare(piece)]
    finds_nothing = re.search("nothing|empty", text, re.I) and _is_nearly(text, [EXAMPLE_WHY], 0.75)
    if finds_nothing or _is_nearly(text, BUCKETS.values(), 0.9):
        return True
    return bool(pieces) and all(
        _unrepeated(bare(piece)) in given
        or {*map(bare, piece.split())} <= example
        or {*map(bare, piece.split())} <= {*map(bare, _PUTTING_OFF.split())}
        or _is_the_example_retouched(piece)
        for piece in pieces
    )


@cache
def _lessons_prose() -> list[str]:
    starters = kit.ROOT.glob("sessions/ch09-*/.starter/notebook.ipynb")
    cells = [cell for path in starters for cell in json.loads(path.read_bytes())["cells"]]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]


def _is_nearly(text: str, originals: Iterable[str], likeness: float) -> bool:
    """Whether it has nearly the same letters as one of the originals, and adds no denial."""
    words = {*map(bare, text.split())}
    return any(
        not (words - {*map(bare, original.split())}) & _DENIALS
        and get_close_matches(bare(text), [bare(original)], 1, likeness)
        for original in originals
    )


def _is_the_example_retouched(sentence: str) -> bool:
    """Whether it keeps a claim of the example's, both false here, and changes only a few words."""
    keeps_a_claim = any(bare(claim) in bare(sentence) for claim in EXAMPLE_WHY.split(","))
    new_words = {*map(bare, sentence.split())} - {*map(bare, EXAMPLE_WHY.split())}
    return keeps_a_claim and len(new_words) <= 3 and not new_words & _DENIALS


def is_telling(quote: str) -> bool:
    """Whether a quote holds a stretch of the evidence, and not only labels or the question."""
    letters = bare(quote)
    if any(letters in bare(f"request {outcome.case.question}") for outcome in failures()):
        return False
    stretches = (letters[n : n + SHORTEST_QUOTE] for n in range(len(letters) - SHORTEST_QUOTE + 1))
    # "I cannot answer" is said in every refusal. Only the whole message blames the documents.
    return bare(REFUSAL.text) in letters or any(stretch in _evidence() for stretch in stretches)


def _unrepeated(text: str) -> str:
    """The shortest text that gives this one when it is repeated."""
    return text[: (text + text).find(text, 1)]


def bare(text: str) -> str:
    """Letters and digits alone, since quotes, tabs and colons depend on where text was copied."""
    return _LAYOUT.sub("", text).casefold()


@cache
def _evidence() -> str:
    """What bears on the failure: the search, the right passages, the orders and the refusal."""
    texts = ["decision refused: I cannot", *sentences(INSTRUCTIONS)[:2]]
    for outcome in failures():
        (search,), (call,) = outcome.trace.of_kind("retrieve"), outcome.trace.of_kind("llm_call")
        texts += [outcome.reason, f"retrieve {search['detail']}"]
        texts.append(call["detail"].removeprefix(call["model"]))
        texts += [p["text"] for p in call["passages"] if p["source"] in outcome.case.sources]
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
