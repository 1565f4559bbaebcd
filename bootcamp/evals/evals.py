"""An evaluation is three things: cases, a pass condition and a report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bootcamp.evals.report import Outcome, Report
from bootcamp.traces import Trace


@dataclass(frozen=True, slots=True)
class Case:
    """A question, and the documents that answer it. With none, the agent should refuse."""

    id: str
    question: str
    sources: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    """What an agent gave back, and the trace of how it got there."""

    text: str
    citations: tuple[str, ...] = ()
    refused: bool = False
    trace: Trace | None = None


Agent = Callable[[str], Answer | str]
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


def run_case(agent: Agent, case: Case, condition: Condition = cites_or_refuses) -> Outcome:
    """Ask one question and judge the answer. A crash fails this case, not the whole run."""
    try:
        given = agent(case.question)
    except Exception as error:
        return Outcome(case, Answer(""), False, f"the agent raised {error!r}")
    answer = Answer(given) if isinstance(given, str) else given
    if not isinstance(answer, Answer):
        return Outcome(case, Answer(""), False, f"the agent returned a {type(given).__name__}")
    return Outcome(case, answer, *condition(case, answer))


def run_evals(
    agent: Agent, cases: Iterable[Case], condition: Condition = cites_or_refuses
) -> Report:
    """Run every case, and keep the reason for each pass and each failure."""
    return Report(tuple(run_case(agent, case, condition) for case in cases))
