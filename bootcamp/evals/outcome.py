"""The result of one trial, and the plain record that it is saved as."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bootcamp.errors import InputError
from bootcamp.evals.buckets import diagnose
from bootcamp.evals.checks import CheckResult
from bootcamp.evals.evals import Answer, Case
from bootcamp.evals.expected import meets_sources
from bootcamp.traces import Trace
from bootcamp.traces.totals import Totals, totals

USAGE = ("llm_calls", "tool_calls", "input_tokens", "output_tokens", "cost")


@dataclass(frozen=True, slots=True)
class Outcome:
    """One trial of a case: the agent's answer, and what the checks made of it.

    `cause` is a failure's bucket where a mishap or a check settled it. `saved` is the record that
    the outcome was read from, if it was.
    """

    case: Case
    answer: Answer
    passed: bool
    reason: str
    trial: int = 1
    checks: Mapping[str, CheckResult] = field(default_factory=dict, compare=False)
    cause: str = field(default="", repr=False, compare=False)
    seconds: float = field(default=0.0, repr=False, compare=False)
    saved: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def trace(self) -> Trace:
        """The answer's trace, which is empty if none was recorded."""
        return self.answer.trace or Trace(self.case.id, ())

    @property
    def usage(self) -> Totals:
        """The agent's calls, tokens and cost, as far as its trace records them."""
        if "usage" in self.saved and not self.answer.trace:
            return Totals(**self.saved["usage"])
        with suppress(InputError, TypeError, AttributeError):  # events in the agent's own form
            return totals(self.trace) if self.answer.trace else Totals()
        return Totals()

    @property
    def bucket(self) -> str | None:
        """The kind of failure. A trace of passages shows its cause, and others only a symptom."""
        if self.passed or self.cause:
            return None if self.passed else self.cause
        case, answer = self.case, self.answer
        with suppress(LookupError, TypeError, AttributeError):
            if (case.sources or case.should_refuse) and any("passages" in e for e in self.trace):
                return diagnose(case, self.trace).bucket
        if answer.refused != (case.should_refuse or case.checks.get("refuses") is True):
            return "wrong_refusal" if answer.refused else "missed_refusal"
        miscited = case.sources and not meets_sources(case, answer)[0]
        return "wrong_citation" if miscited else "wrong_answer"

    def row(self) -> dict[str, Any]:
        """The verdict and the answer, as plain data."""
        return {"case": self.case.id, "passed": self.passed, "reason": self.reason, **self._said()}

    def run(self) -> dict[str, Any]:
        """What happened, as plain data and without the verdict."""
        return {**self._said(), "events": list(self.trace)}

    def record(self) -> dict[str, Any]:
        """All of the outcome as JSON values, not redacted. It is a line of a saved run."""
        if self.saved:
            return dict(self.saved)
        checks = {name: {"passed": r.passed, "reason": r.reason} for name, r in self.checks.items()}
        record = self.row() | {
            "trial": self.trial,
            "split": self.case.split,
            "bucket": self.bucket,
            "checks": checks,
            "usage": figures(self.usage),
            "seconds": round(self.seconds, 3),
        }
        for name, value in (("state", self.answer.state), ("events", self.trace.events)):
            with suppress(TypeError, ValueError):  # one that cannot be saved costs only itself
                record |= {name: json.loads(json.dumps(value, default=str))} if value else {}
        return record

    @classmethod
    def from_record(cls, case: Case, record: Mapping[str, Any]) -> Outcome:
        """The outcome that `record()` wrote, as an outcome of this case."""
        trace = Trace(case.id, tuple(record.get("events", ())))
        said = record.get("answer", ""), tuple(record.get("citations", ()))
        answer = Answer(*said, record.get("refused", False), trace, record.get("state"))
        checks = {name: CheckResult(**result) for name, result in record.get("checks", {}).items()}
        verdict = record["passed"], record["reason"], record["trial"]
        return cls(
            case, answer, *verdict, checks, record["bucket"] or "", record.get("seconds", 0), record
        )

    def _said(self) -> dict[str, Any]:
        return {
            "question": self.case.question,
            "sources": list(self.case.sources),
            "answer": self.answer.text,
            "citations": list(self.answer.citations),
            "refused": bool(self.answer.refused),
        }


def share(trials: list[Outcome]) -> float:
    """The share of a case's trials that passed."""
    return sum(trial.passed for trial in trials) / len(trials)


def telling(trials: list[Outcome]) -> Outcome:
    """The trial to show for a case: the first that failed, or else the first."""
    return min(trials, key=lambda trial: trial.passed)


def figures(usage: Totals) -> dict[str, Any]:
    """The calls, tokens and cost in some totals, as plain data."""
    return {name: getattr(usage, name) for name in USAGE}
