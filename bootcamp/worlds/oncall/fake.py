"""A fake model that reasons from its prompt and from the tool results in its history.

It believes what it reads. That is the point: given a false observation, it reasons soundly to a
false answer.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from bootcamp.models import Message, Reply, ToolCall, ToolSpec, simulated_reply, texts_of

NAME = "fake-oncall-1.0"
SUSPECT_WITHIN_MINUTES = 30


class _Unknown(Exception):
    """The reasoning has reached something that the history does not tell."""

    def __init__(self, thought: str, call: ToolCall | None = None) -> None:
        self.thought, self.call = thought, call


class OnCallFake:
    """Finds the user's service in memory, then looks for a deploy shortly before its alert."""

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        calls: list[ToolCall] = []
        try:
            text = _diagnose(_Notes(messages, tools))
        except _Unknown as unknown:
            text, calls = unknown.thought, [unknown.call] if unknown.call else []
        return simulated_reply(NAME, messages, text, tools=tools, tool_calls=calls)


class _Notes:
    """What the prompt says, and what each tool call in it returned."""

    def __init__(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> None:
        self.instructions = " ".join(texts_of(messages, "system"))
        self._offered = {tool["name"] for tool in tools}
        asked = [call["function"] for m in messages for call in m.get("tool_calls", ())]
        results = map(json.loads, texts_of(messages, "tool"))
        self._history = [
            (ToolCall(function["name"], json.loads(function["arguments"])), result)
            for function, result in zip(asked, results, strict=True)
        ]

    def rows(self, thought: str, tool: str, **arguments: str) -> list[Any]:
        """What a call returned. If it has not yet, the next move is to make it, or to give up."""
        call = ToolCall(tool, arguments)
        seen = [result for made, result in self._history if made == call]
        if seen and isinstance(seen[-1], list):
            return seen[-1]
        if tool not in self._offered:
            raise _Unknown(f"I cannot tell: I have no {tool} tool.")
        if not seen:
            raise _Unknown(thought, call)
        if len(seen) <= self._retries():
            raise _Unknown("That call failed. I will try it again.", call)
        raise _Unknown(f"I cannot tell: {tool} is not answering. Please check it by hand.")

    def _retries(self) -> float:
        if "until it works" in self.instructions:
            return float("inf")
        return 1 if "try it once more" in self.instructions else 0


def _diagnose(notes: _Notes) -> str:
    if not (owned := re.search(r"looks after (\w+)", notes.instructions)):
        return "Which service is yours?"
    service = owned[1]
    alerts = notes.rows(f"The user owns {service}. What is firing?", "list_alerts", service=service)
    if not alerts:
        return f"No alert is firing for {service}. Nothing needs doing."
    thought = f"An alert is firing. What does {service} rely on?"
    suspects = [service, *notes.rows(thought, "list_dependencies", service=service)]
    if deploy := _deploy_before(alerts[0], suspects, notes):
        cause, finding = "bad deploy", f"{deploy} went out just before the alert."
    else:
        cause, finding = "heavy traffic", "Nothing was deployed lately, so it is heavy traffic."
    advice = notes.rows(f"{finding} What does the runbook say?", "read_runbook", cause=cause)
    return " ".join([finding, *(advice or ["The runbook has no advice on that."])])


def _deploy_before(alert: dict[str, Any], services: list[str], notes: _Notes) -> str:
    for service in services:
        for deploy in notes.rows(f"Did {service} change?", "list_deploys", service=service):
            if 0 <= deploy["minutes_ago"] - alert["minutes_ago"] <= SUSPECT_WITHIN_MINUTES:
                return f"Version {deploy['version']} of {service}"
    return ""
