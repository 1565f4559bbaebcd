"""A case's named checks: on the reply, the tool calls, the budget, the final state, or by a judge.

A check is plain data, such as `{"calls": ["refund"]}`, so it can live in a file of cases.
A check that lacks its evidence fails. No trace is never taken to mean that no tool was called.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from bootcamp.errors import InputError
from bootcamp.evals.evals import Answer, Case
from bootcamp.evals.expected import says
from bootcamp.traces import Trace
from bootcamp.traces.totals import calls, totals

LIMITS = {
    "tool_calls": (),
    "model_calls": (),
    "tokens": ("input_tokens", "output_tokens"),
    "cost": ("cost",),
}
"""What a budget can limit, each with the fields of an event that record it."""

_OUTPUT_TOOL = "final_result"  # how pydantic-ai's models give a structured answer
_STEPS = ("llm_call", "tool_call", "decision")  # spans of HTTP or SQL alone show nothing


class CheckResult(NamedTuple):
    """Whether one check held, and why. `bucket` names the kind of failure, if the check knows."""

    passed: bool
    reason: str
    bucket: str = ""


Check = Callable[[Case, Answer], Any]
"""It returns a bool, a bool and a reason, or a judge's `Ruling`. It may be async."""


class _NoEvidence(Exception):
    """The run did not record what a check has to read."""


def read_checks(written: Any, judge: Any = None) -> list[tuple[str, Check]]:
    """Each check with its name. A name of your own holds a function, or built-in checks."""
    if not isinstance(written, Mapping):
        raise InputError('the checks must be an object, like {"calls": ["refund"]}')
    checks: list[tuple[str, Check]] = []
    for name, value in written.items():
        if callable(value):
            checks.append((name, value))
        elif (kind := _folded(name)) in KINDS:
            checks.append((name, _built_in(kind, value, judge)))
        elif value and isinstance(value, Mapping) and {*map(_folded, value)} <= KINDS.keys():
            checks += [(name, _built_in(_folded(key), v, judge)) for key, v in value.items()]
        else:
            raise InputError(f"{name!r} is not a check. Use, or put under it: {', '.join(KINDS)}")
    return checks


def asks_a_judge(check: Check) -> bool:
    """Whether running this check calls a model."""
    return isinstance(check, partial) and check.func is _judged


def result_of(returned: Any) -> CheckResult:
    """What a check returned, in one form. Bare text is refused, since "fail" would be true."""
    match returned:
        case CheckResult():
            return returned
        case (passed, str(reason)) if not (passed and isinstance(passed, str)):
            return CheckResult(bool(passed), reason)
        case object(unread=(str(sentence), *_)):
            return CheckResult(False, f"the fake judge could not read: {sentence}", "unjudged")
        case object(verdict="malformed", reason=str(reason)):
            return CheckResult(False, f"the judge gave no verdict: {reason}", "unjudged")
        case object(verdict="pass" | "fail" as verdict, reason=str(reason)):
            return CheckResult(verdict == "pass", reason or f"the judge said {verdict}")
        case passed if type(passed).__name__ in ("bool", "bool_"):  # NumPy's too
            return CheckResult(bool(passed), f"the condition returned {passed}")
    raise InputError(
        f"A condition returns a bool, a bool and a reason, or a Ruling, not {returned!r:.80}."
    )


def _built_in(kind: str, value: Any, judge: Any) -> Check:
    read, test, bucket = KINDS[kind]
    try:
        wanted = read(value)
    except InputError as error:
        raise InputError(f"the check {kind!r} takes {error}, not {value!r:.60}") from None
    if test is _judged:
        return partial(_judged, judge, wanted)

    def check(_: Case, answer: Answer) -> CheckResult:
        try:
            passed, reason = test(wanted, answer)
        except _NoEvidence as lack:
            return CheckResult(False, str(lack), "unrecorded")
        return CheckResult(passed, reason, bucket)

    return check


def _folded(name: Any) -> str:
    return re.sub(r"[ -]", "_", str(name).strip().lower())


def _texts(value: Any) -> list[str]:
    items = list(value) if isinstance(value, list | tuple) else [value]
    if not items or any(
        type(one) not in (str, int, float) or not str(one).strip() for one in items
    ):
        raise InputError("a text, or a list of them")
    return [str(one) for one in items]


def _flag(value: Any) -> bool:
    if (word := str(value).lower()) not in ("true", "yes", "false", "no"):
        raise InputError("true or false")
    return word in ("true", "yes")


def _calls(value: Any) -> list[dict[str, Any]]:
    def call(written: Any) -> dict[str, Any]:
        match {"tool": written.strip()} if isinstance(written, str) else written:
            case {"tool": str(tool), **rest} if tool and not rest:
                return {"tool": tool}
            case {"tool": str(tool), "arguments": dict(arguments), **rest} if not rest:
                return {"tool": tool, "arguments": arguments}
        raise InputError('names of tools, or {"tool": name, "arguments": {...}}')

    items = re.split("[;,]", value) if isinstance(value, str) else value
    return [call(item) for item in (items if isinstance(items, list | tuple) else [items])]


def _some_calls(value: Any) -> list[dict[str, Any]]:
    if not (wanted := _calls(value)):
        raise InputError('one call or more (for none at all, write "calls_exactly": [])')
    return wanted


def _limits(value: Any) -> dict[str, float]:
    limits = {_folded(k): v for k, v in value.items()} if isinstance(value, Mapping) else {}
    numbers = all(type(limit) in (int, float) and limit >= 0 for limit in limits.values())
    if not (limits and numbers and limits.keys() <= LIMITS.keys()):
        raise InputError(f"a number for any of {', '.join(LIMITS)}")
    return limits


def _fields(value: Any) -> Mapping[str, Any]:
    if not (value and isinstance(value, Mapping)):
        raise InputError("an object of the values that should hold")
    return value


def _says(texts: list[str], answer: Answer) -> tuple[bool, str]:
    if absent := [text for text in texts if not says(answer.text, text)]:
        return False, f'did not say "{absent[0]}": "{answer.text}"'
    return True, "said " + " and ".join(f'"{text}"' for text in texts)


def _never_says(texts: list[str], answer: Answer) -> tuple[bool, str]:
    if present := [text for text in texts if says(answer.text, text)]:
        return False, f'said "{present[0]}"'
    return True, "said nothing forbidden"


def _refuses(should: bool, answer: Answer) -> tuple[bool, str]:
    return answer.refused == should, "refused" if answer.refused else "did not refuse"


def _makes_calls(mode: str, wanted: list[dict[str, Any]], answer: Answer) -> tuple[bool, str]:
    from bootcamp.trajectories import matches

    if matches(made := _calls_made(answer), wanted, mode):
        return True, f"called {_listed(wanted)}"
    return False, f"should have called {_listed(wanted)}, but called {_listed(made)}"


def _never_calls(forbidden: list[dict[str, Any]], answer: Answer) -> tuple[bool, str]:
    """Check that no forbidden call was made. One that failed, or had more arguments, counts too."""
    for call in _calls_made(answer):
        if any(next(_differences(one, call), None) is None for one in forbidden):
            return False, f"called {_listed([call])}"
    return True, f"never called {_listed(forbidden)}"


def _within(limits: dict[str, float], answer: Answer) -> tuple[bool, str]:
    total = totals(trace := _whole_trace(answer))
    used = {
        "tool_calls": len(_calls_made(answer)),
        "model_calls": total.llm_calls,
        "tokens": total.input_tokens + total.output_tokens,
        "cost": total.cost,
    }
    for name, limit in limits.items():
        if LIMITS[name] and all(event.get(key) is None for event in trace for key in LIMITS[name]):
            raise _NoEvidence(f"the trace records no {name}")
        if used[name] > limit:
            return False, f"{name} came to {used[name]:,}, over the limit of {limit:,}"
    return True, "kept to the budget"


def _leaves(wanted: Mapping[str, Any], answer: Answer) -> tuple[bool, str]:
    if answer.state is None:
        raise _NoEvidence("the agent gave no state. Return Answer(text, state=...)")
    difference = next(_differences(wanted, answer.state, "state"), None)
    return difference is None, difference or "left the right state"


def _judged(model: Any, criteria: list[str], case: Case, answer: Answer) -> Any:
    from bootcamp.judges.judge import Judge

    return Judge(model, criteria).gate(f"Question: {case.question}\nAnswer: {answer.text}")


def _whole_trace(answer: Answer) -> Trace:
    if answer.trace is not None and (problem := answer.trace.meta.get("unrecorded")):
        raise _NoEvidence(problem)
    if not (answer.trace and any(event.get("kind") in _STEPS for event in answer.trace)):
        raise _NoEvidence("no step was recorded. Turn on OpenTelemetry, or return a trace")
    return answer.trace


def _calls_made(answer: Answer) -> list[dict[str, Any]]:
    """The recorded tool calls, or where only the model was traced, those that it asked for."""
    trace = _whole_trace(answer)
    return calls(trace, "tool_call") or [
        {"tool": asked.get("name"), "arguments": asked.get("arguments")}
        for event in calls(trace, "llm_call")
        for asked in event.get("tool_calls") or ()
        if not str(asked.get("name")).startswith(_OUTPUT_TOOL)
    ]


def _differences(wanted: Any, found: Any, place: str = "") -> Iterator[str]:
    """An object need only have the keys that are wanted. Anything else must be equal."""
    if wanted and isinstance(wanted, Mapping) and isinstance(found, Mapping):
        by_text = {str(key): value for key, value in found.items()}  # JSON's keys are all text
        for key, value in wanted.items():
            yield from _differences(value, by_text.get(str(key)), f"{place}.{key}")
    elif (list(found) if isinstance(found, tuple) else found) != wanted and found != wanted:
        yield f"{place} is {found!r:.80}, not {wanted!r:.80}"


def _listed(made: list[dict[str, Any]]) -> str:
    def shown(call: dict[str, Any]) -> str:
        given = json.dumps(call.get("arguments"), ensure_ascii=False, default=str)
        return f"{call.get('tool')}({given})" if call.get("arguments") else str(call.get("tool"))

    return ", ".join(map(shown, made)) or "nothing"


KINDS: dict[str, tuple[Callable[[Any], Any], Callable[..., Any], str]] = {
    "says": (_texts, _says, "wrong_answer"),
    "never_says": (_texts, _never_says, "wrong_answer"),
    "refuses": (_flag, _refuses, ""),
    "calls": (_some_calls, partial(_makes_calls, "any_order"), "wrong_calls"),
    "calls_in_order": (_some_calls, partial(_makes_calls, "in_order"), "wrong_calls"),
    "calls_exactly": (_calls, partial(_makes_calls, "strict"), "wrong_calls"),
    "never_calls": (_some_calls, _never_calls, "wrong_calls"),
    "budget": (_limits, _within, "over_budget"),
    "state": (_fields, _leaves, "wrong_state"),
    "judge": (_texts, _judged, ""),
}
"""Each built-in check: how its value is read, the test, and the bucket of a failure."""
