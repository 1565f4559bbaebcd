"""One trial: ask the agent, collect its trace, and run the checks. Every kind of run uses this."""

import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from bootcamp.errors import InputError
from bootcamp.evals.checks import Check, CheckResult, asks_a_judge, read_checks, result_of
from bootcamp.evals.evals import Answer, Case
from bootcamp.evals.expected import MATCHES, meets_expectation
from bootcamp.evals.outcome import Outcome
from bootcamp.evals.threads import stop_if_cancelled, wait_for
from bootcamp.evals.tracing import Capture, outside_any_case
from bootcamp.models import METER, CapReached
from bootcamp.traces import Trace

ANSWER = "answer"
"""The name of the check that a single condition, built in or your own, makes."""

_OUTPUTS = ("output", "final_output")  # of pydantic-ai's result, and the OpenAI Agents SDK's


class Task(NamedTuple):
    """A trial of the case at `position`, counted from 1. Trial 0 checks the constant answers."""

    position: int
    case: Case
    trial: int


class Examiner:
    """Holds the agent, the condition and the judge. Each may be given as `module:name`."""

    def __init__(
        self, agent: Any, condition: Any, judge: Any, constants: list[Answer], alone: bool = True
    ) -> None:
        self._agent, self._constants, self._alone = _function(agent), constants, alone
        self._judge = _load(judge) if isinstance(judge, str) else judge
        if not (judge is None or hasattr(self._judge, "complete")):
            raise InputError(f"The judge must be a model, such as a LiveModel, not {judge!r:.60}.")
        self._is_built_in = condition in MATCHES
        self._conditions: list[tuple[str, Check]]
        if self._is_built_in:
            self._conditions = [(ANSWER, partial(meets_expectation, exact=condition == "exact"))]
        elif isinstance(given := _function(condition, or_mapping=True), Mapping):
            self._conditions = read_checks(given, self._judge)
        else:
            self._conditions = [(ANSWER, given)]
        if self._judge is None and any(asks_a_judge(check) for _, check in self._conditions):
            raise InputError("The condition has a judge check, so give a model as the judge.")
        self._refusals = METER.refusals

    def run(self, task: Task) -> Outcome | list[bool]:
        """A trial's outcome, or for trial 0 whether each constant answer passes."""
        stop_if_cancelled()
        try:
            if task.trial:
                return self._trial(task.case, task.trial)
            return [self._passes(task.case, constant) for constant in self._constants]
        finally:
            # The meter is asked, since an agent may catch `CapReached` and give a poor answer.
            if METER.refusals > self._refusals:
                raise InputError(
                    f"The model's spending cap stopped the run, with ${METER.spent:.4f} spent or "
                    "set aside. Raise cap. A new command starts from zero."
                )

    def _trial(self, case: Case, trial: int) -> Outcome:
        started = time.perf_counter()
        answer, mishap = self._ask(case)
        seconds = time.perf_counter() - started
        stop_if_cancelled()
        checks = {} if mishap else outside_any_case(self._check, case, answer)
        passed, reason, bucket = mishap or _together(checks)
        return Outcome(case, answer, passed, reason, trial, checks, bucket, seconds)

    def _ask(self, case: Case) -> tuple[Answer, CheckResult | None]:
        """The answer with its trace, and what went wrong if there is no answer to check."""
        answer, mishap = None, None
        with Capture(self._alone) as capture:
            try:
                given = _call(self._agent, case.question)
            except CapReached as error:
                raise InputError(f"The model's spending cap stopped the run. {error}") from None
            except BaseException as error:
                if not _is_a_crash(error):
                    raise
                mishap = CheckResult(False, f"the agent raised {described(error)}", "crash")
        if not mishap and (answer := _as_answer(given)) is None:
            why = f"the agent's {type(given).__name__} is not text or a well-formed Answer"
            mishap = CheckResult(False, why, "formatting")
        answer = answer or Answer("")
        if answer.trace is None:
            answer = replace(answer, trace=capture.trace(case.id))
        if not mishap and _was_cut_short(answer, capture):
            mishap = CheckResult(False, "the model's reply was cut short", "cut_short")
        return answer, mishap

    def _checks_of(self, case: Case) -> list[tuple[str, Check]]:
        if not case.checks:
            return self._conditions
        needless = self._is_built_in and not (case.sources or case.expected)
        return ([] if needless else self._conditions) + read_checks(case.checks, self._judge)

    def _check(self, case: Case, answer: Answer) -> dict[str, CheckResult]:
        """A check that raises stops the run, because it says nothing about the agent."""
        results: dict[str, CheckResult] = {}
        for name, check in self._checks_of(case):
            try:
                returned = _call(check, case, answer)
            except Exception as error:
                error.add_note(f"Raised by the check {name!r} on case {case.id!r}.")
                raise
            result = result_of(returned)
            if name not in results or results[name].passed:
                results[name] = result
        return results

    def _passes(self, case: Case, constant: Answer) -> bool:
        """Whether a constant answer passes a case. A judge costs money, so it is asked last."""
        for _, check in sorted(self._checks_of(case), key=lambda named: asks_a_judge(named[1])):
            try:
                returned = outside_any_case(_call, check, case, constant)
            except Exception:
                if asks_a_judge(check):
                    raise
                return False  # it reads a step or a state, which a constant answer does not have
            if not result_of(returned).passed:
                return False
        return True


def failure(task: Task, bucket: str, reason: str) -> Outcome:
    """The outcome of a trial that never finished."""
    return Outcome(task.case, Answer(""), False, reason, task.trial, cause=bucket)


def described(error: BaseException) -> str:
    """An exception, with the file and the line that raised it."""
    import traceback

    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    return f"{type(error).__name__} at {Path(frame.f_code.co_filename).name}:{line}: {error}"


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    result = function(*arguments)
    return wait_for(result) if hasattr(type(result), "__await__") else result


def _is_a_crash(error: BaseException) -> bool:
    """`sys.exit` and a cancelled task count. Ctrl-C and a test runner's own signals do not."""
    kinds = Exception | SystemExit | BaseExceptionGroup
    return isinstance(error, kinds) or type(error).__name__ == "CancelledError"


def _together(results: dict[str, CheckResult]) -> CheckResult:
    """One result for the case. Its reason is that of each failed check, or else of them all."""
    if len(results) == 1 and ANSWER in results:
        return results[ANSWER]
    failed = {name: result for name, result in results.items() if not result.passed}
    shown = (failed or results).items()
    reason = "; ".join(r.reason if name == ANSWER else f"{name}: {r.reason}" for name, r in shown)
    return CheckResult(not failed, reason, next((r.bucket for r in failed.values()), ""))


def _as_answer(given: Any) -> Answer | None:
    """An answer from text, an `Answer`, a run's `Trace`, or an agent framework's result."""
    match given:
        case str():
            return Answer(given)
        case Trace(meta={"answer": str(text)}):
            return Answer(text, trace=given, state=given.meta.get("state"))
        case Answer(str(), tuple() | list() | set() | frozenset() as names, _, Trace() | None):
            return given if all(isinstance(name, str) for name in names) else None
        case Answer(str(), str(name)):
            return _as_answer(replace(given, citations=(name,)))
        case Answer(trace=list() | tuple() as events):
            return _as_answer(replace(given, trace=Trace("run", tuple(events))))
    outputs = (getattr(given, name, None) for name in _OUTPUTS)
    if (output := next((one for one in outputs if one is not None), None)) is None:
        return None
    is_plain = isinstance(output, str | Answer)
    return _as_answer(output) if is_plain else Answer(str(output), state=_fields_of(output))


def _fields_of(output: Any) -> Any:
    """A structured output as plain data, for the `state` check."""
    if hasattr(output, "model_dump"):
        return output.model_dump(mode="json")
    return getattr(output, "__dict__", output)


def _was_cut_short(answer: Answer, capture: Capture) -> bool:
    if answer.trace is not None and answer.trace.meta.get("outcome") == "cut_short":
        return True
    last = capture.replies[-1] if capture.replies else None
    return bool(last and last.cut_short and last.text.strip() == answer.text.strip())


def _function(given: Any, or_mapping: bool = False) -> Any:
    found = _load(given) if isinstance(given, str) else given
    if not (callable(found) or (or_mapping and found and isinstance(found, Mapping))):
        hint = " Give its method, such as agent.run." if hasattr(found, "run") else ""
        name = given if isinstance(given, str) else "That"
        raise InputError(f"{name} is not a function: its type is {type(found).__name__}.{hint}")
    return found


def _load(name: str) -> Any:
    """What `module:name` or `path/to/file.py:name` names. The current folder is searched first."""
    source, _, attribute = name.rpartition(":")
    if not (source and attribute):
        raise InputError(f"Name a function as module:function, like my_agent:answer, not {name!r}.")
    sys.path.insert(0, str(Path.cwd()))
    try:
        return attrgetter(attribute)(_module(source))
    except BaseException as error:  # a script may call sys.exit as it is imported
        raise InputError(f"Cannot load {name}: {type(error).__name__}: {error}") from None


def _module(source: str) -> Any:
    if not source.endswith(".py"):
        return import_module(source)
    path = Path(source).resolve(strict=True)
    sys.path.insert(0, str(path.parent))
    module = import_module(path.stem)
    if not path.samefile(module.__file__ or path.parent):
        raise ImportError(f"another module is already called {path.stem}. Rename the file.")
    return module
