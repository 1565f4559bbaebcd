"""An evaluation is three things: cases, a pass condition and a report."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bootcamp.traces import Trace

if TYPE_CHECKING:
    from bootcamp.evals.report import Report


@dataclass(frozen=True, slots=True)
class Case:
    """A question, and the documents that answer it. With none, the agent should refuse."""

    id: str
    question: str
    sources: tuple[str, ...] = ()
    _: KW_ONLY  # The rest are optional. Most are for your own agent, later in the course.
    quote: str = ""  # words from the passage that answers it
    expected: tuple[str, ...] | str = ()  # the answer must say one of these
    checks: Mapping[str, Any] = field(default_factory=dict, hash=False)  # on tool calls, cost...
    split: str = ""  # such as "dev" or "test"
    may_answer: bool = False  # even though it has no sources
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)  # a file's other columns

    @property
    def should_refuse(self) -> bool:
        return not (self.sources or self.expected or self.checks or self.may_answer)


@dataclass(frozen=True, slots=True)
class Answer:
    """What an agent gave back, the trace of how it got there, and the state it left behind."""

    text: str
    citations: tuple[str, ...] = ()
    refused: bool = False
    trace: Trace | None = None
    state: Any = None


Agent = Callable[[str], Any]
Condition = Callable[[Case, Answer], tuple[bool, str]]


def cites_or_refuses(case: Case, answer: Answer) -> tuple[bool, str]:
    """The pass condition: whether the answer passes, and the reason."""
    if not case.sources:
        if answer.refused:
            return True, "refused, as it should"
        return False, "answered, but should have refused"
    wanted = " or ".join(case.sources)
    if answer.refused:
        return False, f"refused, but should have cited {wanted}"
    if not (right := [source for source in case.sources if source in answer.citations]):
        return False, f"cited {', '.join(answer.citations) or 'nothing'}, not {wanted}"
    return True, f"cited {right[0]}"


def run_evals(
    agent: Agent | str, cases: Iterable[Case] | Path | str, condition: Any = None, **settings: Any
) -> "Report":
    """Ask every question, judge each answer, and keep the reason for each pass and failure.

    A crash fails one case, not the whole run. Unless you give another `condition`, a case like
    the course's is judged by `cites_or_refuses`. For `settings`, see docs/your-own-agent.md.
    """
    from bootcamp.evals.engine import make_plan, run_plan

    return run_plan(make_plan(agent, cases, condition, **settings))
