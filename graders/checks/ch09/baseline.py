"""The baseline's failures, and every way in which a student may have seen their traces."""

import json
import re
from functools import cache

from bootcamp.evals import BUCKETS, Outcome, load_cases, run_evals
from bootcamp.traces import Event
from bootcamp.worlds.research import Assistant, FakeLLM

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
