"""One shape for chat messages, OpenAI's, from the many in which producers record them.

A message holds text, requests for tools and tools' results. OpenAI keeps those in separate
fields. OpenTelemetry, Anthropic, Gemini, Bedrock and Vercel each list them as parts.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from bootcamp.traces.events import Event

Message: TypeAlias = dict[str, Any]

_ROLES = {"model": "assistant", "ai": "assistant", "human": "user", "function": "tool"}
_CALL_TYPES = ("tool_call", "tool-call", "tool_use", "function_call")
_CALL_KEYS = ("function_call", "functionCall", "toolUse")
_RESULT_TYPES = ("tool_call_response", "tool-result", "tool_result", "function_call_output")
_RESULT_KEYS = ("function_response", "functionResponse", "toolResult")
_CALL_IDS = ("tool_call_id", "toolCallId", "tool_use_id", "toolUseId", "call_id", "id")


def normalised(messages: Iterable[Any], role: str = "user") -> list[Message]:
    """Each tool result becomes a message of its own. `role` is for messages that name none."""
    return [plain for message in messages for plain in _normalised(message, role)]


def calls_of(message: Message) -> list[dict[str, Any]]:
    """A normalised message's requests for tools, as the kit's events list them."""
    functions = (call["function"] for call in message.get("tool_calls", ()))
    return [{"name": f["name"], "arguments": parsed(f["arguments"])} for f in functions]


def first_of(mapping: Mapping[str, Any], *keys: str) -> Any:
    """The value under the first of several spellings that is present."""
    for key in keys:
        if mapping.get(key) is not None:
            return mapping[key]
    return None


def parsed(value: Any) -> Any:
    """The object or array that a string holds as JSON; anything else, even cut-off JSON, as is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def as_text(value: Any) -> str:
    """Text as it is, and anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def as_number(value: Any) -> int | float | None:
    """Some producers write counts as text, or NaN for a count that they do not know."""
    try:
        number = float(value)
        return int(number) if number == int(number) else number
    except (TypeError, ValueError, OverflowError):
        return None


def _normalised(message: Any, role: str) -> list[Message]:
    if not isinstance(message, dict):
        return [{"role": role, "content": as_text(message)}]
    if "role" not in message and message.get("type") in (*_CALL_TYPES, *_RESULT_TYPES):
        message = {"role": "assistant", "parts": [message]}  # an item of the Responses API
    role = str(message.get("role") or role).lower()
    role = _ROLES.get(role, role)
    content = first_of(message, "content", "parts", "contents", "refusal")
    parts = content if isinstance(content, list) else [] if content is None else [content]
    results = [
        _result(found) for part in parts if (found := _as(part, _RESULT_TYPES, _RESULT_KEYS))
    ]
    text = "\n".join(filter(None, map(_text, parts)))
    if role == "tool" and not results:
        return [_result({**message, "content": text or ("" if content is None else content)})]
    plain: Message = {"role": role, "content": text}
    if calls := _calls(message, parts):
        plain["tool_calls"] = calls
    return [*results, plain] if text or calls or not results else results


def _calls(message: Message, parts: list[Any]) -> list[dict[str, Any]]:
    asked = parsed(message.get("tool_calls"))
    listed = [*(asked if isinstance(asked, list) else [asked]), message.get("function_call")]
    among_parts = [_as(part, _CALL_TYPES, _CALL_KEYS) for part in parts]
    return [_call(call) for call in (*listed, *among_parts) if isinstance(call, dict)]


def _as(part: Any, types: tuple[str, ...], keys: tuple[str, ...]) -> Any:
    """The part, if it is of one of these types; or what it holds under one of these keys."""
    if not isinstance(part, dict):
        return None
    return part if part.get("type") in types else first_of(part, *keys)


def _text(part: Any) -> str:
    if not isinstance(part, dict):
        return as_text(part)
    text = part.get("content") if part.get("type") == "text" else None
    return as_text(part.get("text") or text or "")


def _call(call: dict[str, Any]) -> dict[str, Any]:
    function = call["function"] if isinstance(call.get("function"), dict) else call
    name = str(first_of(function, "name", "toolName") or "")
    arguments = as_text(first_of(function, "arguments", "args", "input") or {})
    return {
        "id": first_of(call, *_CALL_IDS),
        "type": "function",
        "function": {"name": name, "arguments": arguments},
    }


def _result(part: dict[str, Any]) -> Message:
    content = first_of(part, "response", "result", "output", "content")
    message = {
        "role": "tool",
        "tool_call_id": first_of(part, *_CALL_IDS),
        "content": as_text(content),
    }
    name = first_of(part, "name", "toolName")
    return {**message, "name": str(name)} if name else message


def detail_of(event: Event) -> str:
    """An event's line for people: a model's words, a tool's exchange, or else the span's name.

    It is never cut short, since redaction cannot recognise half a secret.
    """
    error = f"error: {event['error']}" if event.get("error") else ""
    if event["kind"] == "tool_call":
        call = f"{event['tool']}({as_text(event.get('arguments', ''))})"
        outcome = error or as_text(event.get("result", ""))
        return f"{call} -> {outcome}" if outcome else call
    asked = ", ".join(call["name"] for call in event.get("tool_calls", ()))
    said = event.get("response") or (asked and f"calls {asked}")
    name = event.get("name", "")
    return " -> ".join(filter(None, (name, error))) if error or not said else str(said)
