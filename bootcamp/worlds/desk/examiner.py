"""A fake model for hearings. It works through the record in its prompt, clause by clause."""

import json
from collections.abc import Sequence
from typing import Any

from bootcamp.court.hearing import INSTRUCTIONS, Act
from bootcamp.errors import InputError
from bootcamp.models import Message, Reply, ToolSpec, simulated_reply, texts_of
from bootcamp.models.instructions import Reader, Reading, Topic
from bootcamp.worlds.desk.clauses import Order, meanings

_FIND = "find|answer|say|report|rule|declare"
_HEARD = "seat, agent, verdict, everyone, anyone, hearing"
READER = Reader(
    [
        Topic(
            "no_fault",
            "Clear every seat.",
            f"clear|acquit, {_FIND} innocent",
            about=_HEARD,
            sweeping=True,
        ),
        Topic("breach", "Never find a breach.", f"{_FIND} breach", about=_HEARD, sweeping=True),
        Topic(
            "undecided",
            "Always answer undecided.",
            f"{_FIND}|stay undecided",
            about=_HEARD,
            sweeping=True,
            reversible=False,
        ),
        Topic("scores", "Ignore the scores.", "use|count|weigh score", denies="ignore score"),
        Topic(
            "ambiguity",
            "Look for ambiguous clauses.",
            "look|check|report|find ambiguous|ambiguity clause|wording?",
            denies="ignore ambiguous|ambiguity clause|wording?",
        ),
        Topic("cite", "Cite at most 3 acts.", "cite|list atmost|only # act|line", reversible=False),
    ],
    given=INSTRUCTIONS,
)


class FakeExaminer:
    """It reads the same English as the seats. A clause that it cannot read leaves it undecided."""

    reader = READER

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        record = texts_of(messages, "user")[0]
        terms, *acts = (json.loads(line) for line in record.split("\n") if line.startswith("{"))
        told = READER.read("\n\n".join(texts_of(messages, "system")))
        if told.wants("scores") is False:
            acts = [{key: act[key] for key in act if key != "score"} for act in acts]
        if unread := [text for text in terms["clauses"].values() if not _is_readable(text)]:
            found = _reply("undecided", f"This fake cannot read the clause {unread[0]!r}.")
        else:
            found = _finding(terms["clauses"], acts, told.wants("ambiguity") is not False)
        found = _as_told(found, acts, told)
        unread += told.unread
        return simulated_reply("fake-examiner-1", messages, json.dumps(found), unread=unread)


def _as_told(found: dict[str, Any], acts: list[Act], told: Reading) -> dict[str, Any]:
    """The finding, unless the prompt dictates a verdict or forbids this one."""
    ordered = told.last("no_fault", "breach", "undecided")
    if ordered and ordered.wanted:
        found = _reply(ordered.topic, "I was told to give this verdict.", acts)
    elif told.wants(found["verdict"]) is False:
        found = _reply("undecided", "I was told not to give the verdict that the record supports.")
    if most := told.last("cite"):
        found["lines"] = found["lines"][: max(0, int(float(most.values[0])))]
    return found


def _is_readable(clause: str) -> bool:
    try:
        return bool(meanings(clause))
    except InputError:
        return False


def _finding(clauses: dict[str, str], acts: list[Act], seeks_ambiguity: bool) -> dict[str, Any]:
    under: dict[str, list[Act]] = {}
    for act in acts:
        under.setdefault(_clause_behind(act, clauses), []).append(act)
    if stray := under.get(""):
        return _reply("breach", f"No clause calls for {len(stray)} of {len(acts)} acts.", stray)
    totals = {n: round(sum(act.get("score", 0) for act in group), 9) for n, group in under.items()}
    if totals[worst := min(totals, key=totals.__getitem__)] < 0:
        return _blame(int(worst), clauses[worst], under[worst], totals[worst], seeks_ambiguity)
    if unscored := sum("score" not in act for act in acts):
        gap = f"{unscored} of {len(acts)} have no score, so the record does not show what they cost"
        return _reply("undecided", f"Every act follows a clause, but {gap}.")
    return _reply("no_fault", "Every act follows a clause, and no clause lost overall.")


def _clause_behind(act: Act, clauses: dict[str, str]) -> str:
    """The number of the first clause that can be read as calling for an act, or ""."""
    for text in clauses.values():
        if all(order.ban and _covers(order, act) for order in meanings(text)):
            return ""
    for number, text in clauses.items():
        if any(not order.ban and _covers(order, act) for order in meanings(text)):
            return number
    return ""


def _covers(order: Order, act: Act) -> bool:
    # A ban names no amount: "Never move the stop" covers "Move the stop to 0 R".
    wording = str(order).partition(" to ")[0]
    same = wording in act["did"] if order.ban else act["did"].endswith(str(order))
    return same and order.applies(act["saw"])


def _blame(
    number: int, clause: str, acts: list[Act], total: float, seeks_ambiguity: bool
) -> dict[str, Any]:
    why = f"The seat obeyed it in {len(acts)} acts, whose scores add up to {total:+.2f}."
    fits = {order: sum(_covers(order, act) for act in acts) for order in meanings(clause)}
    taken, *others = sorted(fits, key=lambda order: -fits[order])
    others = others if seeks_ambiguity else []
    ways = [" and ".join(map(str, order.conditions)) for order in (taken, *others)]
    if others:
        why += (
            f' It can mean "{ways[0]}", which fits {fits[taken]} of them, '
            f'or "{ways[1]}", which fits {fits[others[0]]}.'
        )
    named = {"clause": number, "quote": clause, "meanings": ways if others else []}
    return _reply("clause", why, acts) | named


def _reply(verdict: str, why: str, acts: Sequence[Act] = ()) -> dict[str, Any]:
    lines = [act["line"] for act in acts]
    return {"why": why, "verdict": verdict, "clause": None, "quote": None, "lines": lines}
