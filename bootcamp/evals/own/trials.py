"""One trial, inside a worker: ask the agent, judge its answer, and put a failure in a bucket."""

import inspect
import json
import time
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from bootcamp.errors import InputError
from bootcamp.evals.buckets import diagnose
from bootcamp.evals.cases import OwnCase
from bootcamp.evals.evals import Answer
from bootcamp.evals.grounding import answer_from
from bootcamp.evals.own.conditions import meets_expectation, meets_sources
from bootcamp.evals.own.loading import load_function
from bootcamp.evals.own.plan import MATCHES


class Task(NamedTuple):
    """A trial of a case, counted from 1. Trial 0 judges the constant answers instead."""

    case: OwnCase
    fingerprint: str
    trial: int


def failure(bucket: str, reason: str) -> dict[str, Any]:
    """The result of a trial that gave no answer."""
    return {"passed": False, "bucket": bucket, "reason": reason}


class Examiner:
    """Holds the user's agent and condition, and turns a task into a result of plain data."""

    def __init__(self, agent: str, condition: str, constants: list[Answer]) -> None:
        built_in = partial(meets_expectation, exact=condition == "exact")
        self._agent, self._constants = load_function(agent), constants
        self._condition = built_in if condition in MATCHES else load_function(condition)

    def run(self, task: Task) -> dict[str, Any]:
        if task.trial == 0:
            return {"constants": [self._judge(task.case, one)[0] for one in self._constants]}
        started = time.perf_counter()
        return self._trial(task.case) | {"seconds": round(time.perf_counter() - started, 3)}

    def _trial(self, case: OwnCase) -> dict[str, Any]:
        try:
            given = self._call(self._agent, case.question)
        except BaseException as error:  # sys.exit and a cancelled task are crashes too
            return failure("crash", f"the agent raised {_described(error)}")
        if (answer := _as_answer(given)) is None:
            kind = type(given).__name__
            return failure("formatting", f"the agent's {kind} is not text or a well-formed Answer")
        passed, reason = self._judge(case, answer)
        bucket = None if passed else _bucket(case, answer)
        return {"passed": passed, "bucket": bucket, "reason": reason, **_said(answer)}

    def _judge(self, case: OwnCase, answer: Answer) -> tuple[bool, str]:
        """A broken condition stops the run: it says nothing about the agent."""
        try:
            verdict = self._call(self._condition, case, answer)
        except BaseException as error:
            raise InputError(f"On case {case.id!r} the condition raised {error!r}.") from None
        match verdict:
            case (passed, str(reason)) if _is_boolean(passed):
                return bool(passed), reason
            case passed if _is_boolean(passed):
                return bool(passed), f"the condition returned {passed}"
        raise InputError(f"A condition returns a bool, or a bool and a reason, not {verdict!r}.")

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        result = function(*arguments)
        return self._wait_for(result) if inspect.isawaitable(result) else result

    @cached_property
    def _wait_for(self) -> Callable[[Awaitable[Any]], Any]:
        """One loop for every trial, because an async client is tied to the loop that it met."""
        import asyncio

        return asyncio.new_event_loop().run_until_complete


def _described(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}: {error}"


def _is_boolean(value: Any) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # NumPy's too


def _as_answer(given: Any) -> Answer | None:
    answer = Answer(given) if isinstance(given, str) else given
    if not isinstance(answer, Answer):
        return None
    plain = {"text": answer.text, "citations": answer.citations, "refused": answer.refused}
    return answer if answer_from(plain) else None


def _said(answer: Answer) -> dict[str, Any]:
    said = {"answer": answer.text, "citations": answer.citations, "refused": answer.refused}
    with suppress(TypeError, ValueError):  # a trace that cannot be saved costs only the trace
        said["events"] = json.loads(json.dumps([*(answer.trace or ())], default=str))
    return dict(json.loads(json.dumps(said)))


def _bucket(case: OwnCase, answer: Answer) -> str:
    """A trace of passages shows the cause. Without one, only the symptom is known."""
    with suppress(LookupError, TypeError, AttributeError):  # passages in a form of the agent's own
        shown = any("passages" in event for event in answer.trace or ())
        if answer.trace and shown and (case.sources or case.should_refuse):
            return diagnose(case, answer.trace).bucket
    if answer.refused != case.should_refuse:
        return "wrong_refusal" if answer.refused else "missed_refusal"
    miscited = case.sources and not meets_sources(case, answer)[0]
    return "wrong_citation" if miscited else "wrong_answer"
