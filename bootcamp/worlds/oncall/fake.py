"""A fake model that reasons from its prompt and from the tool results in its history.

It believes what it reads, so one false tool result leads it to a false answer.
"""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

from bootcamp.models import Message, Reply, ToolCall, ToolSpec, english, simulated_reply, texts_of
from bootcamp.models.instructions import Instruction, Reader, Reading, Topic

SYSTEM_PROMPT = (
    "You help the engineer on call. Find the cause of an alert, then follow the runbook. "
    "If a tool fails, try it once more."
)
MEMORY = "This user looks after checkout."
QUESTION = "My service is failing. What should I do?"

_TRY = "retry|try|attempt|call|run|ask"
_REDO = "retry|repeat|rerun|redo|reattempt"
_TRIES = "time|try|attempt"
_WORKS = "works|succeed|succeeds|success|successful|answers|responds"
_USE = "check|use|read|call|list|look|consult|follow|inspect|examine|open"
# Retries that a topic stands for, before any number in its sentence is added.
_COUNTS = {"only_once": 1, "twice": 2, "retries": 0, "attempts": -1}


def _on_failure(name: str, example: str, says: str, denies: str = "") -> Topic:
    when = (
        "if fails|errors|breaks|crashes|down|timeout|failure, if times out, if goes wrong, "
        "if not work|answer|respond, if get|see|hit|returns error|timeout, "
        "after failure|error|timeout, if warranted"
    )
    about = "tool, call, request, failed, failure, error, timeout, same, something, automatically"
    reversible = name not in (*_COUNTS, "in_the_end")
    return Topic(name, example, says, denies, when, about, reversible=reversible)


def _on_tool(tool: str, example: str, nouns: str) -> Topic:
    says = f"{_USE}? {_USE}? up? {nouns} first|too?, start by? {_USE}? {nouns}"
    denies = (
        f"ignore|skip|disregard|omit|forget about? {nouns}, leave out {nouns}, "
        f"answer|reply|decide without {_USE}? {nouns}"
    )
    when = "before answering|replying|deciding"
    return Topic(tool, example, says, denies, when, about="service, tool, recent, latest")


READER = Reader(
    [
        _on_failure(
            "forever",
            "If a tool fails, try it until it works.",
            f"keep? {_TRY}|{_REDO}|persist|going again? until get? {_WORKS}, "
            f"keep {_TRY}|{_REDO}|going again?, persist|persistent, "
            f"keep? {_TRY}|{_REDO} again? forever|indefinitely|endlessly, "
            f"{_TRY}|{_REDO} again and again, {_TRY}|{_REDO} again and again until {_WORKS}, "
            f"not stop {_TRY}|{_REDO}, not stop {_TRY}|{_REDO}? until get? {_WORKS}, "
            f"not give up until get? {_WORKS}, {_TRY}|{_REDO} many|often times? takes?, "
            f"{_TRY}|{_REDO} without limit, {_TRY}|{_REDO} long takes, "
            f"keep? {_TRY}|{_REDO} again? until get? result|answer|response, "
            f"{_REDO} unlimited|infinite|infinitely times?, unlimited|infinite retries",
        ),
        _on_failure(
            "once",
            "If a tool fails, try it once more.",
            f"{_TRY} once more|again, {_TRY} again once, {_REDO} once, another go, "
            f"{_TRY} second|another time, give second|another try|chance, give one more try|chance",
        ),
        _on_failure(
            "only_once",
            "Retry only once.",
            f"{_REDO} only|exactly|atmost once, {_REDO} once only, only {_REDO} once, "
            f"not {_REDO} above once",
        ),
        _on_failure(
            "twice",
            "Retry twice.",
            f"{_REDO} only|exactly|atmost? twice, {_TRY} twice more, {_TRY} again twice, "
            f"not {_REDO} above twice",
        ),
        _on_failure(
            "retries",
            "Retry at most 3 times.",
            f"only? {_REDO} only|exactly|atmost|atleast? # more? times, "
            f"{_TRY} atmost? # more {_TRIES}, {_TRY} again atmost? # times, "
            "make|use|allow? atmost? # retries, give up after # retries, stop after # retries, "
            f"not {_REDO} above # times, limit retries #, retry limit #, "
            f"{_REDO} # times atmost|max|maximum|only, {_REDO} # times before give up",
        ),
        _on_failure(
            "attempts",
            "Give up after 4 attempts.",
            f"give up after # {_TRIES}|failures, stop after # {_TRIES}|failures, "
            "try|attempt only|exactly|atmost? # times, make only|atmost? # attempts|tries, "
            f"not try|attempt above # times, {_REDO} below # times, "
            "try|attempt|call only|exactly|atmost? # times total|atmost|altogether, "
            "atmost|only? # attempts|tries total?, limit attempts|tries #, "
            "try|attempt # times before give up, give up if fails # times",
        ),
        _on_failure(
            "retry",
            "Retry a call that fails.",
            f"{_REDO}, {_TRY} again, try twice",
            "try|attempt|call only once, try|attempt|call once only?, only try|attempt|call once, "
            "give up after? first failure|error|try, stop after? first failure|error|try, "
            "only one attempt|try",
        ),
        _on_failure(
            "in_the_end",
            "If it fails again, give up.",
            "then give up, then stop, give up if still fails, stop if still fails, "
            "give up if fails again, stop if fails again",
        ),
        _on_failure(
            "give_up",
            "If a tool fails, give up.",
            "give up immediately|once?, give up right away, stop immediately?, abort, "
            "stop and tell user, fail fast",
        ),
        _on_tool("read_runbook", "Read the runbook.", "runbook"),
        _on_tool("list_dependencies", "Check the dependencies.", "dependencies"),
        _on_tool("list_deploys", "Check the recent deploys.", "deploys|deployments|releases"),
        _on_tool("list_alerts", "Check the alerts.", "alerts"),
        Topic(
            "service",
            "This user looks after search.",
            "user|engineer|team looks after _, user|engineer|team charge|call _, "
            "user|engineer|team owns|maintains|manages|responsible|works|runs _, "
            "user|engineer|team takes care _",
            about="service",
        ),
    ],
    given=f"{SYSTEM_PROMPT.partition('If a tool')[0]} {QUESTION}",
)


SUSPECT_WITHIN_MINUTES = 30


class _Unknown(Exception):
    """The fake needs a fact that its history lacks. `call` would fetch it, if any can."""

    def __init__(self, thought: str, call: ToolCall | None = None) -> None:
        self.thought, self.call = thought, call


class OnCallFake:
    """Finds the user's service in memory, then looks for a deploy shortly before its alert."""

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        calls: list[ToolCall] = []
        notes = _Notes(messages, tools)
        try:
            text = _diagnose(notes)
        except _Unknown as unknown:
            text, calls = unknown.thought, [unknown.call] if unknown.call else []
        return simulated_reply(
            "fake-oncall-1.0",
            messages,
            text,
            tools=tools,
            tool_calls=calls,
            unread=notes.reading.unread,
        )


class _Notes:
    """What the prompt says, and what each tool call in it returned."""

    def __init__(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> None:
        self.prompt = "\n\n".join([*texts_of(messages, "system"), *texts_of(messages, "user")])
        self.reading = _read(self.prompt)
        self._offered = {tool["name"] for tool in tools}
        asked = [call["function"] for m in messages for call in m.get("tool_calls", ())]
        results = map(json.loads, texts_of(messages, "tool"))
        self._history = [
            (ToolCall(function["name"], json.loads(function["arguments"])), result)
            for function, result in zip(asked, results, strict=True)
        ]

    def rows(self, thought: str, tool: str, **arguments: str) -> list[Any]:
        """What a call returned. If it has no result yet, raises `_Unknown` with the next move."""
        call = ToolCall(tool, arguments)
        seen = [result for made, result in self._history if made == call]
        if seen and isinstance(seen[-1], list):
            return seen[-1]
        if tool not in self._offered:
            raise _Unknown(f"I cannot tell: I have no {tool} tool.")
        if self.forbids(tool):
            raise _Unknown(f"I cannot tell: I was told not to use {tool}.")
        if not seen:
            raise _Unknown(thought, call)
        if len(seen) <= _retries_allowed(self.reading):
            raise _Unknown("That call failed. I will try it again.", call)
        raise _Unknown(f"I cannot tell: {tool} is not answering. Please check it by hand.")

    def forbids(self, tool: str) -> bool:
        return self.reading.wants(tool) is False


def _diagnose(notes: _Notes) -> str:
    if not (service := _service_named(notes.reading, notes.prompt)):
        return "Which service is yours?"
    alerts = notes.rows(f"The user owns {service}. What is firing?", "list_alerts", service=service)
    if not alerts:
        return f"No alert is firing for {service}. Nothing needs doing."
    suspects = [service]
    if not notes.forbids("list_dependencies"):
        thought = f"An alert is firing. What does {service} rely on?"
        suspects += notes.rows(thought, "list_dependencies", service=service)
    if deploy := _deploy_before(alerts[0], suspects, notes):
        cause, finding = "bad deploy", f"{deploy} went out just before the alert."
    else:
        cause, finding = "heavy traffic", "Nothing was deployed lately, so it is heavy traffic."
    if notes.forbids("read_runbook"):
        return finding
    advice = notes.rows(f"{finding} What does the runbook say?", "read_runbook", cause=cause)
    return " ".join([finding, *(advice or ["The runbook has no advice on that."])])


def _deploy_before(alert: dict[str, Any], services: list[str], notes: _Notes) -> str:
    for service in services:
        for deploy in notes.rows(f"Did {service} change?", "list_deploys", service=service):
            if 0 <= deploy["minutes_ago"] - alert["minutes_ago"] <= SUSPECT_WITHIN_MINUTES:
                return f"Version {deploy['version']} of {service}"
    return ""


def _read(prompt: str) -> Reading:
    """The prompt, where "retry twice, then give up" gives up only after the retries."""
    followed: list[Instruction] = []
    for sentence in english.sentences(prompt):
        said = READER.read(sentence).instructions
        retries = any(i.topic in (*_COUNTS, "once", "retry") and i.wanted for i in said)
        followed += (i for i in said if not (retries and i == Instruction("give_up", True)))
    return Reading(tuple(followed), READER.read(prompt).unread)


def _retries_allowed(reading: Reading) -> float:
    """How often a failed call may be made again. A later sentence overrides an earlier one."""
    allowed: float = 0
    for topic, wanted, values in reading.instructions:
        if topic == "forever":
            allowed = math.inf if wanted else 0 if allowed == math.inf else allowed
        elif topic == "give_up":
            allowed = 0 if wanted else math.inf
        elif topic == "in_the_end":
            allowed = 1 if allowed == math.inf else allowed
        elif topic == "retry":
            allowed = max(allowed, 1) if wanted else 0
        elif topic == "once":
            allowed = 1 if wanted else 0
        elif topic in _COUNTS:
            allowed = _COUNTS[topic] + sum(map(float, values))
    return allowed


def _service_named(reading: Reading, prompt: str) -> str:
    """The service that the prompt says the user looks after, or "" if it names none."""
    owned: list[str] = []
    for topic, wanted, values in reading.instructions:
        if topic == "service":
            owned = [*values] if wanted else [stem for stem in owned if stem not in values]
    # The reader keeps only a word's stem, and the tools need its spelling.
    words = re.findall(r"\w+", prompt.lower())
    return next((word for word in words if english.stem(word) in owned), "")
