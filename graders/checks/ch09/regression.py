"""ch09-e4: a test that fails if the baseline failure comes back."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from bootcamp import kit
from bootcamp.evals import cites_or_refuses, diagnose, load_cases, run_evals
from bootcamp.worlds.research import (
    INSTRUCTIONS,
    Assistant,
    FakeLLM,
    ReadingLLM,
)
from bootcamp.worlds.research.faults import CASE as NEW_CASE
from graders.rules import Answer, Call, Draw, Exercise, RuleBroken

Run = dict[str, Any]
# In detail, one healthy answer goes on to say that a page "cannot be found".
_INSTRUCTIONS = f"{INSTRUCTIONS} Answer in detail."


@cache
def _runs(model: FakeLLM | ReadingLLM, answerable: bool) -> list[Run]:
    """Real runs of every case, whatever the seed. The model's name does not say how it behaves."""
    cases = [case for case in [*load_cases(), NEW_CASE] if bool(case.sources) == answerable]
    assistant = Assistant(replace(model, name="model-1"), instructions=_INSTRUCTIONS)
    return [outcome.run() for outcome in run_evals(assistant, cases)]


def _refused_in_other_json() -> list[Run]:
    """Another model spells the same refusal its own way."""
    return _runs(FakeLLM(reply='{ "refused":true }'), answerable=True)[:1]


@cache
def _refused_in_other_words() -> list[Run]:
    """The same failure on reworded questions, where the right passage may not be the first."""
    cases = load_cases(kit.DATA / "evals" / "reworded.jsonl")
    outcomes = run_evals(Assistant(FakeLLM(name="model-1")), cases)
    return [o.run() for o in outcomes if diagnose(o.case, o.trace).bucket != "retrieval"]


regression = Exercise(
    id="ch09-e4",
    title="Write a regression test",
    variable="regression_test",
    parameters=["run"],
    required=False,
    forbids=[cites_or_refuses, diagnose],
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
def catches(test: Answer, draw: Draw) -> None:
    """When the baseline failure is back, on any question or model, the test objects."""
    _expect(
        test,
        _runs(FakeLLM(), answerable=True) + _refused_in_other_words() + _refused_in_other_json(),
        objection=True,
        why="The failure is back in this run, and it would have been released.",
        hint="Does your test look at what the assistant did, or at a model's name or spelling?",
    )


@regression.rule()
def healthy(test: Answer, draw: Draw) -> None:
    """A run that answers and cites the right document is accepted."""
    _expect(
        test,
        _runs(ReadingLLM(), answerable=True),
        objection=False,
        why="This run is healthy, and a test that raises false alarms soon gets switched off.",
        hint="True, or no return value at all, means that the run is fine.",
    )


@regression.rule()
def refusals(test: Answer, draw: Draw) -> None:
    """A proper refusal is accepted."""
    _expect(
        test,
        _runs(ReadingLLM(), answerable=False),
        objection=False,
        why="No document answers this question, so refusing was right.",
        hint="A search can find passages that do not hold the answer. What says that one exists?",
    )
