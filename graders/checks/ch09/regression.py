"""ch09-e4: a test that fails if the baseline failure comes back."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from bootcamp.evals import Case, cites_or_refuses, diagnose, load_cases, run_evals
from bootcamp.worlds.research import Assistant, FakeLLM, ReadingLLM, Retriever, load_corpus
from bootcamp.worlds.research.faults import CASE as NEW_CASE
from graders.rules import Answer, Call, Draw, Exercise, RuleBroken

Run = dict[str, Any]


@cache
def _world() -> tuple[Retriever, list[Case]]:
    return Retriever(load_corpus()), load_cases()


class Runs(Draw):
    def answerable(self) -> list[Case]:
        """Two golden cases, and one that no list of the golden questions holds."""
        return [*self.sample([case for case in _world()[1] if case.sources], 2), NEW_CASE]

    def unanswerable(self) -> list[Case]:
        return [case for case in _world()[1] if not case.sources]

    def runs(self, model: FakeLLM | ReadingLLM, cases: list[Case]) -> list[Run]:
        """Real runs, by a model whose name says nothing about how it behaves."""
        renamed = replace(model, name=f"model-{self.randrange(10_000)}")
        return [outcome.run() for outcome in run_evals(Assistant(renamed, _world()[0]), cases)]


regression = Exercise(
    id="ch09-e4",
    title="Write a regression test",
    variable="regression_test",
    parameters=["run"],
    required=False,
    forbids=[cites_or_refuses, diagnose],
    draw=Runs,
    hints=[
        "Put a failing baseline run beside the same case after the fix. Which values differ?",
        'Now look at baseline["vault-vendor"].run(). What makes that refusal a proper one?',
    ],
)


def _objects(call: Call) -> bool:
    """A test that asserts returns None when all is well, so None alone is no objection."""
    return bool(call.raised) or (call.got is not None and not call.got)


def _expect(test: Answer, runs: Iterable[Run], *, objection: bool, why: str, hint: str) -> None:
    for call in test.over(runs, may_raise=["AssertionError"]):
        if _objects(call) != objection:
            shown = {key: value for key, value in call.given.items() if key != "events"}
            did = "raised AssertionError" if call.raised else f"returned {call.got!r:.60}"
            raise RuleBroken(given=shown, why=f"Your test {did}. {why}", hint=hint)


@regression.rule()
def catches(test: Answer, draw: Runs) -> None:
    """When the baseline failure is back, on any question or model, the test objects."""
    _expect(
        test,
        draw.runs(FakeLLM(), draw.answerable()),
        objection=True,
        why="The failure is back in this run, and it would have been released.",
        hint="Does your test look at what the assistant did, or at a name?",
    )


@regression.rule()
def healthy(test: Answer, draw: Runs) -> None:
    """A run that answers and cites the right document is accepted."""
    _expect(
        test,
        draw.runs(ReadingLLM(draw.randrange(100)), draw.answerable()),
        objection=False,
        why="This run is healthy, and a test that raises false alarms soon gets switched off.",
        hint="True, or no return value at all, means that the run is fine.",
    )


@regression.rule()
def refusals(test: Answer, draw: Runs) -> None:
    """A proper refusal is accepted."""
    _expect(
        test,
        draw.runs(ReadingLLM(), draw.unanswerable()),
        objection=False,
        why="No document answers this question, so refusing was right.",
        hint="A search can find passages that do not hold the answer. What says that one exists?",
    )
