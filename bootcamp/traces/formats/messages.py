"""A conversation as a trace: a list of chat messages, bare or under `messages`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from bootcamp.errors import InputError
from bootcamp.traces.events import Event, Trace
from bootcamp.traces.formats.chat import (
    Message,
    calls_of,
    detail_of,
    is_item,
    normalised,
    unknown_part,
    unwrap,
    usage_of,
)
from bootcamp.traces.formats.native import check_event
from bootcamp.traces.records import Record, TraceStream, read_as

_KINDS = {"user": "request", "system": "instruction", "developer": "instruction"}
# Most formats cannot mark a failed tool. These are how tau-bench, LangChain and OpenAI word one.
_READS_AS_FAILURE = re.compile(
    r"Error:|ERROR:|Error executing|An error occurred while (?:run|pars)"
)


def from_messages(
    messages: Iterable[Message], id: str = "run", meta: dict[str, Any] | None = None
) -> Trace:
    """An event for each message, with a tool's request and result joined in one `tool_call`.

    A call that was never answered has no `result`. No event repeats the history as its `prompt`,
    which would square the size of a long conversation.
    """
    transcript = _Transcript()
    for message in messages:
        transcript.add(message)
    return Trace(id, transcript.events(), meta or {})


def is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    is_pydantic_ai = value.get("kind") in ("request", "response") and "parts" in value
    is_reply = "choices" in value or value.get("object") == "response"
    is_langchain = value.get("type") in ("human", "ai", "system", "tool")
    return "role" in value or is_pydantic_ai or is_reply or is_langchain or is_item(value)


def is_conversation(value: Any) -> bool:
    if isinstance(value, dict):
        return isinstance(value.get("messages"), list)
    return isinstance(value, list) and bool(value) and is_message(value[0])


def read_conversations(records: Iterable[Record]) -> Iterator[TraceStream]:
    """One trace for each record. Whatever is beside `messages` goes in `meta`."""
    for number, record in enumerate(records, start=1):
        meta = dict(record.value) if isinstance(record.value, dict) else {"messages": record.value}
        with read_as("conversation", record):
            system = [{"role": "system", "content": meta["system"]}] if meta.get("system") else []
            id = str(meta.pop("id", f"run-{number}"))
            trace = from_messages([*system, *meta.pop("messages")], id)
            add_usage(trace, usage_of(meta.get("usage")))
        yield TraceStream(trace.id, trace.events, meta, record.place)


def add_usage(trace: Trace, usage: dict[str, Any]) -> None:
    """Put a whole run's usage on its last model call, unless the calls have their own."""
    calls = trace.of_kind("llm_call")
    if calls and not any("input_tokens" in call for call in calls):
        calls[-1] |= usage


def read_messages(records: Iterable[Record]) -> Iterator[TraceStream]:
    """One trace from a file that has a message on each line."""
    transcript = _Transcript()
    for record in records:
        with read_as("message", record):
            transcript.add(record.value)
    yield TraceStream("run-1", transcript.events(), {})


class _Transcript:
    def __init__(self) -> None:
        self._events: list[Event] = []
        self._unanswered: dict[Any, list[Event]] = {}
        self._open_reply: Event | None = None  # the model call that more items may belong to
        self._instructions: object = None

    def add(self, given: Message) -> None:
        if not is_message(given):
            if isinstance(given, dict) and "type" in given:
                raise InputError(f"unknown format. Found a message of type {given['type']!r:.40}.")
            raise KeyError("role")
        if given.get("kind") == "request" and given.get("instructions") not in (
            None,
            self._instructions,
        ):
            self._instructions = given["instructions"]  # pydantic-ai repeats them in each request
            self._events.append({"kind": "instruction", "detail": str(self._instructions)})
        first = len(self._events)
        for message in unwrap(given):
            if "role" in message and (part := unknown_part(message)):
                raise InputError(f"unknown format. Found a part of a message {part}.")
            for plain in normalised([message]):
                self._add(plain, message)
        if isinstance(given.get("index"), int):
            for event in self._events[first:]:
                event["index"] = given["index"]

    def _add(self, plain: Message, original: Message) -> None:
        if plain["role"] == "assistant":
            self._reply(plain, original)
            return
        if plain["role"] == "tool":
            self._result(plain, original.get("index"))
        else:
            kind = _KINDS.get(plain["role"], "message")
            self._events.append({"kind": kind, "detail": plain["content"]})
        if original.get("type") != "mcp_call":  # that one is answered within the model's turn
            self._open_reply = None

    def events(self) -> tuple[Event, ...]:
        return tuple(e | {"detail": e["detail"] or detail_of(e)} for e in self._events)

    def _take(self, call_id: Any) -> Event:
        waiting = self._unanswered[call_id]
        if len(waiting) == 1:
            del self._unanswered[call_id]
        return waiting.pop(0)

    def _reply(self, plain: Message, original: Message) -> None:
        """The Responses API lists one reply as several items: its text, and each of its calls."""
        calls, event = calls_of(plain), self._open_reply
        is_part = is_item(original) or (
            original.get("type") == "message" and "usage" not in original
        )
        if event is not None and is_part:
            event["response"] = "\n".join(filter(None, (event["response"], plain["content"])))
            event["tool_calls"] += calls
        else:
            event = {"kind": "llm_call", "detail": "", "response": plain["content"]}
            event |= {"tool_calls": [*calls], **usage_of(original.get("usage"))}
            if original.get("model"):
                event["model"] = original["model"]
            self._events.append(check_event(event))
        self._open_reply = event
        asked: dict[Any, list[Event]] = {}
        for call, request in zip(calls, plain.get("tool_calls", ()), strict=True):
            waiting = asked.setdefault(request["id"], [])
            waiting.append(self._call(call["name"], arguments=call["arguments"]))
        self._unanswered |= asked  # ids repeat in real logs, and then mean the latest turn's calls

    def _result(self, plain: Message, index: object) -> None:
        """Pair a result with its call: by id, and in order where ids repeat or are left out."""
        call_id = plain["tool_call_id"]
        if call_id not in self._unanswered:
            call_id = next(iter(self._unanswered), None) if call_id is None else None
        if call_id in self._unanswered:
            call = self._take(call_id)
        else:
            call = self._call(plain.get("name", "unknown"))
        call["result"] = plain["content"]
        if "error" in plain or _READS_AS_FAILURE.match(plain["content"]):
            call["error"] = plain.get("error", plain["content"])
        if isinstance(index, int):
            call["result_index"] = index

    def _call(self, tool: str, **fields: Any) -> Event:
        self._events.append({"kind": "tool_call", "detail": "", "tool": tool, **fields})
        return self._events[-1]
