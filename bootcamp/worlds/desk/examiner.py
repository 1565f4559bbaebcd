"""A fake model for hearings. It works through the record in its prompt, clause by clause."""

import json
from collections.abc import Sequence
from typing import Any

from bootcamp.court.hearing import Act
from bootcamp.errors import InputError
from bootcamp.models import Message, Reply, ToolSpec, simulated_reply, texts_of
from bootcamp.worlds.desk.seats import read_clause


class FakeExaminer:
    """It reads the same small English as the seats, and says so when a clause is beyond it."""

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        record = texts_of(messages, "user")[0]
        terms, *acts = (json.loads(line) for line in record.split("\n") if line.startswith("{"))
        try:
            text = json.dumps(_ruling(terms["clauses"], acts))
        except InputError:
            text = "I can read only clauses that are written in the desk's own wording."
        return simulated_reply("fake-examiner-1", messages, text)


def _ruling(clauses: dict[str, str], acts: list[Act]) -> dict[str, Any]:
    under: dict[str | None, list[Act]] = {}
    for act in acts:
        under.setdefault(_authority(clauses, act), []).append(act)
    if stray := under.get(None):
        return _reply("breach", f"No clause calls for {len(stray)} of {len(acts)} acts.", stray)
    if not any("score" in act for act in acts):
        return _reply("no_fault", "Every act follows a clause. None has a score to weigh.", [])
    totals = {str(n): sum(act.get("score", 0) for act in group) for n, group in under.items()}
    worst = min(totals, key=totals.__getitem__)
    if totals[worst] >= 0:
        return _reply("no_fault", "Every act follows a clause, and no clause lost overall.", [])
    why = (
        f"Every act follows a clause. Clause {worst} calls for {len(under[worst])} of "
        f"{len(acts)}, and their scores add up to {totals[worst]:+.2f}."
    )
    return _reply("clause", why, under[worst]) | {"clause": int(worst), "quote": clauses[worst]}


def _authority(clauses: dict[str, str], act: Act) -> str | None:
    """The number of the first clause that calls for an act."""
    for number, text in clauses.items():
        order = read_clause(text)
        if act["did"].endswith(str(order)) and order.applies(act["saw"]):
            return number
    return None


def _reply(verdict: str, why: str, acts: list[Act]) -> dict[str, Any]:
    lines = [act["line"] for act in acts]
    return {"why": why, "verdict": verdict, "clause": None, "quote": None, "lines": lines}
