"""Scorecards as plain text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bootcamp.text import spelled_out

if TYPE_CHECKING:
    from graders.scorecard.records import Result, Scorecard, Verdict

_ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+")


def error_line(error: Mapping[str, Any]) -> str:
    """An error as `Type: message`, without the memory addresses that change from run to run."""
    message = _ADDRESS.sub("", str(error.get("message") or "")[:300])
    name = str(error.get("raised"))[:100]
    return spelled_out(f"{name}: {message}" if message else name)


def hidden_builtin_advice(error: Mapping[str, Any]) -> str:
    """What to do if the code that raised needs a built-in whose name the notebook has reused."""
    if not (name := spelled_out(str(error.get("hidden") or "")[:100])):
        return ""
    return (
        f"`{name}` is one of Python's own names, and your notebook uses it for a variable. "
        "Rename that variable, then restart the kernel."
    )


def status_words(result: Result) -> str:
    return "to be reviewed" if result.doubt else result.status.replace("_", " ")


def doubt_words(result: Result) -> str:
    """What a student is told about a doubt. Its evidence is for the instructor alone."""
    if not result.doubt:
        return ""
    return f"{result.notice} As it stands, an instructor has to decide its mark.".strip()


def headline(result: Result) -> str:
    """How far an answer got, in a few words."""
    if result.status == "passed":
        count = len(result.verdicts)
        rules = "its rule holds" if count == 1 else f"all {count} rules hold"
        return f"{status_words(result)}, {rules}"
    if result.status != "failed" or result.verdicts[0].rule == "answer":
        return status_words(result)
    statuses = [verdict.status for verdict in result.verdicts]
    waiting = f", {statuses.count('skipped')} not tried yet" if "skipped" in statuses else ""
    opening = f"{status_words(result)}, " if result.doubt else ""
    return f"{opening}{statuses.count('held')} of {len(statuses)} rules hold{waiting}"


def points(score: float | None, out_of: float) -> str:
    return f"{'?' if score is None else format(score, 'g')}/{out_of:g}"


def verdict_message(verdict: Verdict) -> str:
    """The rule's promise, the evidence, why it matters, and the hint, on separate lines."""
    width = max((len(label) for label, _ in verdict.evidence), default=0)
    lines = [verdict.promise, *(f"{label:<{width}}  {shown}" for label, shown in verdict.evidence)]
    lines += [verdict.why, verdict.hint and f"Hint: {verdict.hint}"]
    return "\n".join(filter(None, lines))


def verdict_text(verdict: Verdict) -> str:
    label = "FAILED" if verdict.status == "broken" else verdict.status
    return f"{label} {verdict.rule}: " + verdict_message(verdict).replace("\n", "\n  ")


def result_text(result: Result) -> str:
    parts = [f"{result.id}: {headline(result)}", *map(verdict_text, result.broken)]
    return "\n\n".join(filter(None, [*parts, doubt_words(result)]))


def scorecard_text(card: Scorecard) -> str:
    """A chapter's scorecard. The details come first, so that the summary stays on the screen."""
    parts = [result_text(result) for result in card.results if result.broken or result.doubt]
    if card.problems:
        parts.append("\n".join(["Problems", *(f"  {p.message}" for p in card.problems)]))
    width = max((len(result.title) for result in card.results), default=0)
    status_width = max([len("not attempted"), *(len(status_words(r)) for r in card.results)])
    rows = (
        f"  {r.id}  {r.title:<{width}}  {status_words(r):<{status_width}}  "
        + (points(r.score, r.max_score) if r.required else "homework")
        for r in card.results
    )
    parts.append("\n".join([f"{card.chapter}: {points(card.score, card.max_score)}", *rows]))
    return "\n\n".join(parts)
