"""What an evaluation found, and what changed between two of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bootcamp.display.evals import comparison_view, report_view
from bootcamp.errors import InputError
from bootcamp.traces import Trace

if TYPE_CHECKING:
    import pandas

    from bootcamp.evals.evals import Answer, Case

_CHANGES = {
    (False, True): "fixed",
    (True, False): "broken",
    (True, True): "still passes",
    (False, False): "still fails",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """One case, the agent's answer, and what the pass condition made of it."""

    case: Case
    answer: Answer
    passed: bool
    reason: str

    @property
    def trace(self) -> Trace:
        """The answer's trace, which is empty if the agent kept none."""
        return self.answer.trace or Trace(self.case.id, ())

    def row(self) -> dict[str, Any]:
        """The verdict and the answer, as plain data."""
        return {"case": self.case.id, "passed": self.passed, "reason": self.reason, **self._said()}

    def run(self) -> dict[str, Any]:
        """What happened, as plain data and without the verdict."""
        return {**self._said(), "events": list(self.trace)}

    def _said(self) -> dict[str, Any]:
        return {
            "question": self.case.question,
            "sources": list(self.case.sources),
            "answer": self.answer.text,
            "citations": list(self.answer.citations),
            "refused": self.answer.refused,
        }


@dataclass(frozen=True, slots=True)
class Report:
    """Every outcome of one evaluation. `report["timeout"]` is the outcome of that case."""

    outcomes: tuple[Outcome, ...]

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.outcomes)

    def __len__(self) -> int:
        return len(self.outcomes)

    def __getitem__(self, case_id: str) -> Outcome:
        for outcome in self:
            if outcome.case.id == case_id:
                return outcome
        known = ", ".join(outcome.case.id for outcome in self)
        raise InputError(f"This report has no case {case_id!r}. Its cases are: {known}.")

    @property
    def passed(self) -> int:
        return sum(outcome.passed for outcome in self)

    @property
    def pass_rate(self) -> float:
        """From 0 to 1. A report with no cases has shown nothing, so it scores 0."""
        return self.passed / len(self) if self.outcomes else 0.0

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self if not outcome.passed]

    def to_dict(self) -> dict[str, Any]:
        """The totals and one row for each case, ready for JSON."""
        totals = {"passed": self.passed, "total": len(self), "pass_rate": self.pass_rate}
        return {**totals, "cases": [outcome.row() for outcome in self]}

    def to_frame(self) -> pandas.DataFrame:
        """One row for each case."""
        import pandas

        return pandas.DataFrame([outcome.row() for outcome in self])

    def compare(self, after: Report) -> Comparison:
        """This report beside a later one on the same cases, which may come in any order."""
        later = {outcome.case: outcome for outcome in after}
        if unmatched := {outcome.case for outcome in self} ^ later.keys():
            names = ", ".join(sorted({case.id for case in unmatched}))
            raise InputError(f"The two reports must cover the same cases. These differ: {names}.")
        return Comparison(self, Report(tuple(later[outcome.case] for outcome in self)))

    def __str__(self) -> str:
        return str(report_view(self))

    def _repr_html_(self) -> str:
        return report_view(self)._repr_html_()


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two reports on the same cases, in the same order."""

    before: Report
    after: Report

    def __iter__(self) -> Iterator[tuple[Outcome, Outcome, str]]:
        """Each case's earlier outcome, its later one, and the change in words."""
        for old, new in zip(self.before, self.after, strict=True):
            yield old, new, _CHANGES[old.passed, new.passed]

    @property
    def fixed(self) -> list[str]:
        """The cases that failed and now pass."""
        return [new.case.id for _, new, change in self if change == "fixed"]

    @property
    def broken(self) -> list[str]:
        """The cases that passed and now fail, which a higher total can hide."""
        return [new.case.id for _, new, change in self if change == "broken"]

    def __str__(self) -> str:
        return str(comparison_view(self))

    def _repr_html_(self) -> str:
        return comparison_view(self)._repr_html_()
