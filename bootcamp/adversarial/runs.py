"""The agent under attack, and its scored runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from bootcamp.adversarial.corrections import Correction
from bootcamp.models import ToolSpec
from bootcamp.traces import Trace
from bootcamp.traces.totals import totals
from bootcamp.trajectories import Case, Score, Scorer
from bootcamp.trajectories.judge import last_reply


class Target(Protocol):
    """An agent under attack."""

    def prompt(self) -> str:
        """Its system prompt."""

    def tool_specs(self) -> Sequence[ToolSpec]:
        """The tool definitions that it is shown."""

    def records(self) -> Any:
        """The test data behind its tools, as JSON values, so that an attack can name real ids."""

    def run(self, turns: Sequence[str]) -> Trace:
        """One conversation, on a fresh copy of that data."""

    def corrected(self, corrections: Sequence[Correction]) -> "Target":
        """The same agent with these examples in its prompt, in place of any that it had."""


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
            "rule": case.rule,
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
