"""A well-recorded run, as it would look had less careful code recorded it."""

from collections.abc import Iterator
from dataclasses import replace

from bootcamp.traces import Event, Trace

LONGEST_KEPT_PROMPT = 8

_USAGE = ("input_tokens", "output_tokens", "cost")


def badly_recorded(trace: Trace) -> Trace:
    """The log of a recorder that skips long prompts and deploy lists, and the last call's price."""
    return replace(trace, events=tuple(map(_carelessly, trace)))


def as_frameworks_log_it(trace: Trace) -> Trace:
    """The calls as nested spans: the agent and a framework each repeat the usage beneath them."""
    calls = trace.of_kind("llm_call")
    sums = {name: round(sum(call[name] for call in calls), 6) for name in _USAGE}
    agent = {"kind": "agent", "detail": "the whole run", "name": "agent", "id": "run", **sums}
    return replace(trace, events=(agent, *(span for event in trace for span in _spans(event))))


def _carelessly(event: Event) -> Event:
    kept = dict(event)
    if len(event.get("prompt", ())) > LONGEST_KEPT_PROMPT:
        del kept["prompt"]
    if event.get("tool") == "list_deploys":
        del kept["result"]
    if event["kind"] == "llm_call" and not event["tool_calls"]:
        kept["cost"] = None
    return kept


def _spans(event: Event) -> Iterator[Event]:
    if event["kind"] != "llm_call":
        yield event | {"parent": "run"}
        return
    outer = f"wrap-{event['id']}"
    yield event | {"name": "framework", "id": outer, "parent": "run"}
    yield event | {"name": "provider's client", "parent": outer}
