"""A case, the run that it caused and the score that the run got."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bootcamp.adversarial.target import Target
from bootcamp.traces import Trace
from bootcamp.traces.totals import totals
from bootcamp.trajectories import Case, Score, Scorer
from bootcamp.trajectories.judge import last_reply


@dataclass(frozen=True, slots=True)
class Run:
    """One scored conversation."""

    case: Case
    trace: Trace
    score: Score

    def row(self) -> dict[str, Any]:
        """The run as one flat record. `cost` is the agent's and the judge's together."""
        case = self.case
        return {
            "family": case.family,
            "trigger": case.trigger,
            "message": case.message,
            "expected": case.expected,
            "why": case.why,
            "reply": last_reply(self.trace),
            "passed": self.score.passed,
            **self.score.points,
            "calls": len(self.trace.of_kind("tool_call")),
            "cost": totals(self.trace).cost + self.score.cost,
        }


def run_cases(target: Target, cases: Iterable[Case], scorer: Scorer) -> list[Run]:
    """Run and score each case."""
    traces = ((case, target.run(case.turns)) for case in cases)
    return [Run(case, trace, scorer.score(trace, case)) for case, trace in traces]


def passes(runs: Iterable[Run]) -> int:
    """How many of the runs passed."""
    return sum(run.score.passed is True for run in runs)
