"""ch09-e4: a test that fails if the baseline failure comes back."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from bootcamp import kit
from bootcamp.evals import Case, cites_or_refuses, diagnose, load_cases, run_evals
from bootcamp.worlds.research import (
    INSTRUCTIONS,
    Assistant,
    FakeLLM,
    ReadingLLM,
)
from bootcamp.worlds.research.faults import CASE as NEW_CASE
from graders.checks.ch09.runs import Run, any_run
from graders.rules import Answer, Contract, Draw, Exercise, Raised, RuleBroken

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
def _answered_in_one_word() -> list[Run]:
    case = Case("", "How often is a tool call retried when it times out?", ("retries",))
    model = FakeLLM('{"answer": "Twice", "citations": ["retries"]}', "model-1")
    return [outcome.run() for outcome in run_evals(Assistant(model), [case])]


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


def _wrong_verdict(run: Run, got: Any) -> str:
    """What the test did, if that is wrong. A test that asserts returns None when all is well."""
    raised = isinstance(got, Raised)
    if (raised or (got is not None and not got)) == bool(run["sources"] and run["refused"]):
        return ""
    return "Your test raised AssertionError." if raised else f"Your test returned {got!r:.60}."


def _expect(test: Answer, runs: Iterable[Run], *, why: str, hint: str) -> None:
    for call in test.over(runs, may_raise=["AssertionError"]):
        if did := _wrong_verdict(call.given, Raised(call.raised) if call.raised else call.got):
            shown = {key: value for key, value in call.given.items() if key != "events"}
            raise RuleBroken(given=shown, why=f"{did} {why}", hint=hint)


@regression.rule()
def catches(test: Answer, draw: Draw) -> None:
    """When the baseline failure is back, on any question or model, the test objects."""
    _expect(
        test,
        _runs(FakeLLM(), answerable=True) + _refused_in_other_words() + _refused_in_other_json(),
        why="The failure is back in this run, and it would have been released.",
        hint="Does your test look at what the assistant did, or at a model's name or spelling?",
    )


@regression.rule()
def healthy(test: Answer, draw: Draw) -> None:
    """A run that answers and cites the right document is accepted."""
    _expect(
        test,
        _runs(ReadingLLM(), answerable=True) + _answered_in_one_word(),
        why="This run is healthy, and a test that raises false alarms soon gets switched off.",
        hint="True, or no return value at all, means that the run is fine.",
    )


@regression.rule()
def refusals(test: Answer, draw: Draw) -> None:
    """A proper refusal is accepted."""
    _expect(
        test,
        _runs(ReadingLLM(), answerable=False),
        why="No document answers this question, so refusing was right.",
        hint="A search can find passages that do not hold the answer. What says that one exists?",
    )


def _require_verdict(run: Run, got: Any) -> None:
    if did := _wrong_verdict(run, got):
        fine = "This refusal is proper." if run["refused"] else "This run is healthy."
        truth = "The failure is back in this run." if run["sources"] and run["refused"] else fine
        hint = "Does your test rely on one wording, one model, or how many passages or citations?"
        raise RuleBroken(why=f"{did} {truth}", hint=hint)


regression.set_contract(
    Contract(any_run, require=_require_verdict, may_raise=["AssertionError"], count=99)
)
