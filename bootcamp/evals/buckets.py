"""Sorting a failed run into one of five buckets, by the first thing in its trace to go wrong."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bootcamp.evals.grounding import claims
from bootcamp.evals.words import coverage, denies, figures, terms
from bootcamp.traces import Event, Trace

if TYPE_CHECKING:
    from bootcamp.evals.evals import Case

BUCKETS = {
    "retrieval": "The passage that holds the answer never reached the model.",
    "tool_selection": "The model chose a tool that could not do the job.",
    "instruction_following": "The model had what it needed, and did not do as it was told.",
    "formatting": "The model's reply was not in a form that the program could read.",
    "unsupported_claim": "The answer says something that no passage says.",
}
MOST = 0.6
"""The share of a text's terms that a passage must hold to count as being about the same thing."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """A bucket, and the line of the trace that points to it. The line is empty if none does."""

    bucket: str
    line: str

    def __str__(self) -> str:
        return f"{self.bucket}: {BUCKETS[self.bucket]}"


def diagnose(case: Case, trace: Trace) -> Diagnosis:
    """Why a run that failed did so. It believes the trace, so look for gaps in that first.

    It reads `passages` and `error` on `llm_call` events, and `answer` and `citations` on the
    `decision`. A case's `quote` says which passage holds the answer. Without one, that is guessed
    from the words of the question.
    """
    calls, searches = trace.of_kind("llm_call"), trace.of_kind("retrieve")
    shown = [passage for call in calls for passage in call.get("passages", ())]
    right = [passage["text"] for passage in shown if passage["source"] in case.sources]
    if case.sources and not any(terms(case.quote) <= terms(text) for text in right):
        return _pointing_at("retrieval", searches)
    if tool_calls := trace.of_kind("tool_call"):
        return _pointing_at("tool_selection", tool_calls)
    if unreadable := [call for call in calls if call.get("error")]:
        return _pointing_at("formatting", unreadable)
    answers = [event for event in trace.of_kind("decision") if event.get("answer")]
    if case.sources and not case.quote and not _seems_to_answer(right, case, answers):
        return _pointing_at("retrieval", searches)
    context = " ".join(passage["text"] for passage in shown)
    if invented := [event for event in answers if _is_unsupported(event, case, context)]:
        return _pointing_at("unsupported_claim", invented)
    return _pointing_at("instruction_following", calls)


def _seems_to_answer(passages: list[str], case: Case, answers: list[Event]) -> bool:
    """Whether a passage holds most terms of the question, of an expected answer or of the reply."""
    expected = [case.expected] if isinstance(case.expected, str) else case.expected
    texts = [case.question, *expected, *(event["answer"] for event in answers)]
    return any(coverage(text, passage) >= MOST for text in texts for passage in passages)


def _is_unsupported(decision: Event, case: Case, context: str) -> bool:
    """Whether the answer is mostly new, or changes a figure or a "not" of the nearest sentence."""
    # With the right citation, only the text can have failed the run, so one new word is enough.
    well_cited = any(name in case.sources for name in decision.get("citations", ()))
    return coverage(decision["answer"], context) < MOST or any(
        (well_cited and claim.unsupported_terms - terms(case.question))
        or figures(claim.text) - figures(context if claim.support < MOST else claim.evidence)
        or (claim.support >= MOST and denies(claim.text) != denies(claim.evidence))
        for claim in claims(decision["answer"], ["shown"], {"shown": context})
    )


def _pointing_at(bucket: str, evidence: list[Event]) -> Diagnosis:
    return Diagnosis(bucket, str(Trace("evidence", tuple(evidence[:1]))))
