"""Sorting a failed run into one of five buckets, by the first thing in its trace to go wrong."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bootcamp.evals.words import coverage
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
SUPPORTED = 0.6
"""An answer counts as supported when the passages hold this share of its terms."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """A bucket, and the line of the trace that points to it. The line is empty if none does."""

    bucket: str
    line: str

    def __str__(self) -> str:
        return f"{self.bucket}: {BUCKETS[self.bucket]}"


def diagnose(case: Case, trace: Trace) -> Diagnosis:
    """Why a run that failed did so. It believes the trace, so look for gaps in that first.

    It reads `passages` and `error` on `llm_call` events, and `answer` on the `decision`.
    """
    calls = trace.of_kind("llm_call")
    shown = [passage for call in calls for passage in call.get("passages", ())]
    if case.sources and not any(passage["source"] in case.sources for passage in shown):
        return _pointing_at("retrieval", trace.of_kind("retrieve"))
    if tool_calls := trace.of_kind("tool_call"):
        return _pointing_at("tool_selection", tool_calls)
    if unreadable := [call for call in calls if call.get("error")]:
        return _pointing_at("formatting", unreadable)
    context = " ".join(passage["text"] for passage in shown)
    claims = [event for event in trace.of_kind("decision") if event.get("answer")]
    if invented := [claim for claim in claims if coverage(claim["answer"], context) < SUPPORTED]:
        return _pointing_at("unsupported_claim", invented)
    return _pointing_at("instruction_following", calls)


def _pointing_at(bucket: str, evidence: list[Event]) -> Diagnosis:
    return Diagnosis(bucket, str(Trace("evidence", tuple(evidence[:1]))))
