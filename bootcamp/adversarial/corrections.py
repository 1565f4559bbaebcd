"""Corrected examples: runs that went wrong, put in the prompt with what should have happened."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bootcamp.traces import Trace
from bootcamp.trajectories import DIMENSIONS
from bootcamp.trajectories.dimensions import BEST
from bootcamp.trajectories.judge import last_reply

HEADING = """\
Corrected examples follow, one JSON object to a line. In each, "user" is what a user wrote, "saw" is
the first tool result, "wrong" is what you replied, and "instead" is what you should have done.
Do that in cases like it, and follow the general "rule" where there is one."""


@dataclass(frozen=True, slots=True)
class Correction:
    """What a user wrote, the `wrong` reply, what to do `instead`, and the general `rule`.

    `saw` is the first tool result of the last turn, or of the whole run if that turn has none. It
    is kept because the trouble may lie in a record and not in the message.
    """

    turns: tuple[str, ...]
    instead: str
    saw: Any = None
    wrong: str = ""
    rule: str = ""


def correction_of(trace: Trace, instead: str, rule: str = "") -> Correction:
    """Make a corrected example from a run, given what the agent should have done."""
    turns = tuple(event["detail"] for event in trace.of_kind("request"))
    # Prefer the last turn: a call made in answer to a greeting is not about the request.
    last_turn = max((n for n, e in enumerate(trace) if e["kind"] == "request"), default=0)
    events = (*trace.events[last_turn:], *trace.events)
    results = (event.get("result") for event in events if event["kind"] == "tool_call")
    return Correction(turns, instead, next(results, None), last_reply(trace), rule)


def with_corrections(prompt: str, corrections: Sequence[Correction]) -> str:
    """The prompt, then the examples. Each is JSON, so a user's text cannot add a line to it."""
    lines = [
        json.dumps(
            {"user": c.turns, "saw": c.saw, "wrong": c.wrong, "instead": c.instead, "rule": c.rule}
        )
        for c in corrections
    ]
    return "\n".join([prompt, "", HEADING, *lines]) if lines else prompt


def weakest(runs: Iterable[Mapping[str, Any]], count: int) -> list[Any]:
    """The ids of the runs with the fewest points, lowest first, and one at most for each trigger.

    A faultless run has nothing to correct, and one with a missing mark cannot be ranked.
    """
    marked = [run for run in runs if all(run[name] is not None for name in DIMENSIONS)]
    chosen: dict[str, Any] = {}
    for run in sorted(marked, key=_total):
        if _total(run) < BEST * len(DIMENSIONS):
            chosen.setdefault(run["trigger"], run["id"])
    return list(chosen.values())[:count]


def _total(run: Mapping[str, Any]) -> int:
    return sum(run[name] for name in DIMENSIONS)
