"""What a person asks of any run, whatever its format: its goal, its result, and what was said."""

from collections import Counter

from bootcamp.traces.events import Event, Trace
from bootcamp.traces.totals import calls

_GOAL_KEYS = ("goal", "question", "instruction", "input")
_SPEAKERS = {"user": "request", "system": "instruction", "developer": "instruction"}


def goal(trace: Trace) -> str:
    """The task that came with the run, or else the user's first message. Empty if unrecorded."""
    for key in _GOAL_KEYS:
        if trace.meta.get(key) and isinstance(trace.meta[key], str):
            return str(trace.meta[key])
    asked = (event.get("detail") for event in conversation(trace) if event.get("kind") == "request")
    return str(next(asked, None) or "")


def passed(trace: Trace) -> bool | None:
    """Whether the run passed, or None if its file does not say. A reward passes from 1 up."""
    if isinstance(trace.meta.get("passed"), bool):
        return bool(trace.meta["passed"])
    reward = trace.meta.get("reward")
    return reward >= 1 - 1e-6 if isinstance(reward, int | float) else None


def has_failed(trace: Trace) -> bool:
    """Whether the run is known to have failed or, where no result is given, has an error."""
    result = passed(trace)
    return any(event.get("error") for event in trace) if result is None else not result


def conversation(trace: Trace) -> list[Event]:
    """The run's steps in order: what the user and the model said, and each tool's exchange.

    Wrappers, other spans and a scorer's calls are left out. Spans hold the user's words only inside
    prompts, so these are brought out as `request` and `instruction` events, each once.
    """
    counted = {id(call) for kind in ("llm_call", "tool_call") for call in calls(trace, kind)}
    has_requests = bool(trace.of_kind("request"))
    steps: list[Event] = []
    heard: set[tuple[str, str, int]] = set()
    for event in (event for event in trace if not event.get("scorer")):
        if not has_requests and isinstance(event.get("prompt"), list):
            steps += _newly_said(event["prompt"], heard)
        if id(event) in counted or event.get("kind") not in (
            "llm_call",
            "tool_call",
            "agent",
            "span",
        ):
            steps.append(event)
    return steps


def _newly_said(prompt: list[Event], heard: set[tuple[str, str, int]]) -> list[Event]:
    """The prompt's messages that are not yet in `heard`, as events.

    A user may say "yes" twice, so a message is identified by its text and which repeat it is.
    """
    times: Counter[tuple[str, str]] = Counter()
    new = []
    for message in prompt:
        if isinstance(message, dict) and (kind := _SPEAKERS.get(str(message.get("role")))):
            times[said := (kind, str(message.get("content")))] += 1
            if (*said, times[said]) not in heard:
                heard.add((*said, times[said]))
                new.append({"kind": kind, "detail": said[1]})
    return new
