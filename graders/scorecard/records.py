"""What the grader concluded. Each record displays itself, as text or as HTML."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, TypeAlias

from graders.scorecard import text

Status: TypeAlias = Literal["passed", "failed", "not_attempted", "grader_error"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """What one rule concluded about one answer.

    The status "held" means that the answer kept the rule. It has nothing to do with a held mark.
    """

    rule: str
    promise: str
    status: Literal["held", "broken", "skipped"]
    evidence: tuple[tuple[str, str], ...] = ()
    why: str = ""
    hint: str = ""

    def __str__(self) -> str:
        return text.verdict_text(self)


@dataclass(frozen=True, slots=True, repr=False)
class Result:
    """How one exercise went. `written` is text from the answer for the instructor to read.

    `doubt` tells the instructor why `status` cannot be trusted as a mark, if it cannot. It is
    never shown in a scorecard. `notice` is what the student is told in its place.
    """

    id: str
    title: str
    status: Status
    required: bool
    verdicts: tuple[Verdict, ...] = ()
    max_score: float = 1
    written: str = ""
    doubt: str = ""
    notice: str = ""

    @property
    def score(self) -> float | None:
        """`max_score` for a pass, or else 0. None if there is a doubt or the grader failed."""
        if self.status == "grader_error" or self.doubt:
            return None
        return self.max_score if self.status == "passed" else 0

    @property
    def broken(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.status == "broken"]

    def __repr__(self) -> str:
        return text.result_text(self)

    def _repr_html_(self) -> str:
        from graders.scorecard.html import result_html

        return result_html(self)


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that went wrong in a cell (counted from 1, text cells too), or in the file."""

    cell: int | None
    kind: str
    message: str


@dataclass(frozen=True, slots=True, repr=False)
class Scorecard:
    """One notebook's results. Homework is listed but left out of the totals."""

    chapter: str
    results: tuple[Result, ...]
    problems: tuple[Problem, ...] = ()

    @property
    def score(self) -> float | None:
        scores = [result.score for result in self.results if result.required]
        return None if None in scores else sum(score or 0 for score in scores)

    @property
    def max_score(self) -> float:
        return sum(result.max_score for result in self.results if result.required)

    @property
    def passed(self) -> bool:
        """Whether every required exercise passed, with no doubt about any of them."""
        return all(r.status == "passed" and not r.doubt for r in self.results if r.required)

    @property
    def grader_failed(self) -> bool:
        return any(result.status == "grader_error" for result in self.results)

    def weighted(self, weights: Mapping[str, float]) -> Scorecard:
        """The same verdicts, with each exercise worth its weight, or 1."""
        results = tuple(replace(r, max_score=weights.get(r.id, 1)) for r in self.results)
        return replace(self, results=results)

    def to_json(self) -> dict[str, Any]:
        """The public form that `check --json` prints."""
        return {
            "chapter": self.chapter,
            "score": self.score,
            "max_score": self.max_score,
            "exercises": [_result_json(result) for result in self.results],
            "problems": [asdict(problem) for problem in self.problems],
        }

    def to_stored(self) -> dict[str, Any]:
        """Everything, as JSON's values, for `from_stored` to read back."""
        return asdict(self)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Scorecard:
        results = tuple(map(_stored_result, stored["results"]))
        return cls(stored["chapter"], results, tuple(Problem(**p) for p in stored["problems"]))

    def __repr__(self) -> str:
        return text.scorecard_text(self)

    def _repr_html_(self) -> str:
        from graders.scorecard.html import scorecard_html

        return scorecard_html(self)


def _result_json(result: Result) -> dict[str, Any]:
    return {
        "id": result.id,
        "status": result.status,
        "required": result.required,
        "score": result.score,
        "max_score": result.max_score,
        "broken": [{"rule": v.rule, "message": text.verdict_message(v)} for v in result.broken],
    }


def _stored_result(stored: Mapping[str, Any]) -> Result:
    verdicts = tuple(
        Verdict(**{**verdict, "evidence": tuple(map(tuple, verdict["evidence"]))})
        for verdict in stored["verdicts"]
    )
    return Result(**{**stored, "verdicts": verdicts})
