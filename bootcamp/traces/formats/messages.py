"""A conversation as a trace: a list of chat messages, bare or under `messages`."""

from collections.abc import Iterable, Iterator
from typing import Any

from bootcamp.traces.events import Event, Trace
from bootcamp.traces.formats.chat import (
    Message,
    as_number,
    calls_of,
    detail_of,
    first_of,
    normalised,
)
from bootcamp.traces.formats.native import check_event
from bootcamp.traces.formats.records import Record, TraceStream, read_as

_KINDS = {"user": "request", "system": "instruction", "developer": "instruction"}
_ITEMS = ("function_call", "function_call_output")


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
    return isinstance(value, dict) and ("role" in value or value.get("type") in _ITEMS)


def is_conversation(value: Any) -> bool:
    if isinstance(value, dict):
        return isinstance(value.get("messages"), list)
    return isinstance(value, list) and bool(value) and is_message(value[0])


def read_conversations(records: Iterable[Record]) -> Iterator[TraceStream]:
    """One trace for each record. Whatever is beside `messages` goes in `meta`."""
    for number, record in enumerate(records, start=1):
        meta = dict(record.value) if isinstance(record.value, dict) else {"messages": record.value}
        with read_as("conversation", record):
            trace = from_messages(meta.pop("messages"), str(meta.pop("id", f"run-{number}")))
        yield TraceStream(trace.id, trace.events, meta, record.place)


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

    def add(self, message: Message) -> None:
        if not (isinstance(message, dict) and ("role" in message or "type" in message)):
            raise KeyError("role")
        if message.get("type") == "reasoning":
            return
        for plain in normalised([message]):
            if plain["role"] == "assistant":
                self._reply(plain, message)
            elif plain["role"] == "tool":
                self._result(plain)
            else:
                kind = _KINDS.get(plain["role"], "message")
                self._events.append({"kind": kind, "detail": plain["content"]})

    def events(self) -> tuple[Event, ...]:
        return tuple(e | {"detail": e["detail"] or detail_of(e)} for e in self._events)

    def _take(self, call_id: Any) -> Event:
        waiting = self._unanswered[call_id]
        if len(waiting) == 1:
            del self._unanswered[call_id]
        return waiting.pop(0)

    def _reply(self, plain: Message, original: Message) -> None:
        calls, usage = calls_of(plain), original.get("usage") or {}
        known = {
            "model": original.get("model"),
            "input_tokens": as_number(first_of(usage, "input_tokens", "prompt_tokens")),
            "output_tokens": as_number(first_of(usage, "output_tokens", "completion_tokens")),
        }
        event = {
            "kind": "llm_call",
            "detail": "",
            "response": plain["content"],
            "tool_calls": calls,
        }
        self._events.append(check_event(event | {k: v for k, v in known.items() if v is not None}))
        asked: dict[Any, list[Event]] = {}
        for call, request in zip(calls, plain.get("tool_calls", ()), strict=True):
            waiting = asked.setdefault(request["id"], [])
            waiting.append(self._call(call["name"], arguments=call["arguments"]))
        self._unanswered |= asked  # ids repeat in real logs, and then mean the latest turn's calls

    def _result(self, plain: Message) -> None:
        """Pair a result with its call: by id, and in order where ids repeat or are left out."""
        call_id = plain["tool_call_id"]
        if call_id not in self._unanswered:
            call_id = next(iter(self._unanswered), None) if call_id is None else None
        if call_id in self._unanswered:
            call = self._take(call_id)
        else:
            call = self._call(plain.get("name", "unknown"))
        call["result"] = plain["content"]

    def _call(self, tool: str, **fields: Any) -> Event:
        self._events.append({"kind": "tool_call", "detail": "", "tool": tool, **fields})
        return self._events[-1]
