"""One shape for chat messages, OpenAI's, from the many in which producers record them.

A message holds text, requests for tools and tools' results. OpenAI keeps those in separate
fields. OpenTelemetry, Anthropic, Gemini, Bedrock and Vercel each list them as parts.
"""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from bootcamp.traces.events import Event
from bootcamp.traces.totals import with_reasoning

Message: TypeAlias = dict[str, Any]

_ROLES = {"model": "assistant", "ai": "assistant", "human": "user", "function": "tool"}
_LANGCHAIN_TYPES = ("human", "ai", "system", "tool")
# Types of part, and of the Responses API's items, in small letters and with `_` for `-`.
_CALL = re.compile(r"\w+_call|\w*tool_use")
_RESULT = re.compile(r"\w+_call_(?:response|output)|\w*tool_(?:result|return|search_output)")
_MEDIA = re.compile(r"(?:input_|output_)?(image|audio|video|file|document|binary|blob|uri)\w*")
_NOT_SAID = re.compile(
    r"\w*(?:thinking|reasoning|compaction|_delta|cache_point)\w*|instruction_\w+|mcp_\w+|"
    r"step_start|container_upload|search_result|tool_(?:reference|addition|removal)|data"
)
_TEXT = re.compile(r"\w*text\w*|refusal")
_CALL_KEYS = ("function_call", "functionCall", "toolUse")
_RESULT_KEYS = ("function_response", "functionResponse", "toolResult")
_CALL_IDS = ("tool_call_id", "toolCallId", "tool_use_id", "toolUseId", "call_id", "id")
_FAILED = ("error", "failed", "denied", "retried", "interrupted")
_INPUT = ("input_tokens", "prompt_tokens", "request_tokens", "inputTokens")
_OUTPUT = ("output_tokens", "completion_tokens", "response_tokens", "outputTokens")
_CACHED_APART = (
    *("cache_read_input_tokens", "cache_creation_input_tokens"),  # Anthropic
    *("input_tokens_cache_read", "input_tokens_cache_write"),  # Inspect
    *("cacheReadInputTokens", "cacheWriteInputTokens"),  # Bedrock
)


def normalised(messages: Iterable[Any], role: str = "user") -> list[Message]:
    """Each tool result becomes a message of its own. `role` is for messages that name none."""
    unwrapped = (inner for message in messages for inner in unwrap(message))
    return [plain for message in unwrapped for plain in _normalised(message, role)]


def unwrap(value: Any) -> list[Any]:
    """The messages in a provider's whole response, or in pydantic-ai's or LangChain's message."""
    if not isinstance(value, dict) or "role" in value:
        return [value]
    about = {key: value[key] for key in ("usage", "model") if value.get(key)}
    if isinstance(value.get("choices"), list) and value["choices"]:
        choice = value["choices"][0]
        said = choice.get("message") or {"content": choice.get("text")}
        return [{"role": "assistant", **said, **about}]
    if value.get("object") == "response":
        items = value.get("output") or ()
        parts = [p for i in items for p in (i["content"] if i.get("type") == "message" else [i])]
        return [{"role": "assistant", "parts": parts, **about}]
    if value.get("kind") == "response" and "parts" in value:
        return [{**value, "role": "assistant", "model": value.get("model_name")}]
    if value.get("kind") == "request" and "parts" in value:
        return [_requested(part) for part in value["parts"]]
    if value.get("type") in _LANGCHAIN_TYPES:
        inner = value["data"] if isinstance(value.get("data"), dict) else value
        return [{**inner, "role": value["type"], "usage": inner.get("usage_metadata")}]
    return [value]


def is_item(value: Any) -> bool:
    """Whether this is a call, a result or reasoning that stands alone, as in the Responses API."""
    if not isinstance(value, dict) or "role" in value or "kind" in value:  # an event has a `kind`
        return False
    return any(pattern.fullmatch(_type(value)) for pattern in (_CALL, _RESULT, _NOT_SAID))


def unknown_part(message: Message) -> str | None:
    """How to name the first part of a message that cannot be read, if there is one."""
    for part in _parts(message) if message.get("role") not in ("tool", "function") else ():
        if not isinstance(part, dict) or part.get("text") is not None:
            continue
        kinds = (_CALL, _RESULT, _MEDIA, _NOT_SAID, _TEXT)
        if kind := _type(part):
            if not any(pattern.fullmatch(kind) for pattern in kinds):
                return f"of type {kind!r:.40}"
        elif not re.search("(?i)function|tool|data|image|document|reasoning|cache", str([*part])):
            return f"with the keys {[*part]!r:.80}"
    return None


def usage_of(usage: Any) -> dict[str, Any]:
    """An event's token counts and cost. Cached tokens count as input, and reasoning as output."""
    if not isinstance(usage, dict):
        return {}
    read, written = (as_number(first_of(usage, *names)) for names in (_INPUT, _OUTPUT))
    total = as_number(first_of(usage, "total_tokens", "totalTokens"))
    if read is not None and "prompt_tokens" not in usage and total != read + (written or 0):
        read += sum(as_number(usage.get(name)) or 0 for name in _CACHED_APART)
    if read is not None and written is not None:
        written = with_reasoning(usage, read, written, total)
    cost = as_number(first_of(usage, "cost", "total_cost"))
    figures = {"input_tokens": read, "output_tokens": written, "cost": cost}
    return {name: figure for name, figure in figures.items() if figure is not None}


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


def _requested(part: dict[str, Any]) -> Message:
    """A part of pydantic-ai's request, as a message. A retry that names a tool is its failure."""
    kind = _type(part)
    if kind.startswith("retry") and part.get("tool_name"):
        return {**part, "role": "tool", "is_error": True, "content": as_text(part["content"])}
    if kind.startswith("retry"):
        return {"role": "system", "content": as_text(part.get("content"))}
    if kind in ("user_prompt", "system_prompt", "instruction"):
        return {"role": "user" if kind == "user_prompt" else "system", "content": part["content"]}
    return part if is_item(part) else {"role": "user", "parts": [part]}


def _normalised(message: Any, role: str) -> list[Message]:
    if not isinstance(message, dict):
        return [{"role": role, "content": as_text(message)}]
    if is_item(message):
        if _NOT_SAID.fullmatch(_type(message)) and not _CALL.fullmatch(_type(message)):
            return []
        message = {"role": "assistant", "parts": [message]}
    role = str(message.get("role") or role).lower()
    role = _ROLES.get(role, role)
    parts = _parts(message)
    results = [_result(found) for part in parts if (found := _as(part, _RESULT, _RESULT_KEYS))]
    if role == "tool" and not results:
        return [_result({"content": "", **message})]
    plain: Message = {"role": role, "content": "\n".join(filter(None, map(_text, parts)))}
    if calls := _calls(message, parts):
        plain["tool_calls"] = calls
        # A tool that the provider runs itself has its result in the same message.
        return [plain, *results, *(_result(p) for p in parts if _type(p) == "mcp_call")]
    return [*results, plain] if plain["content"] or not results else results


def _parts(message: Message) -> list[Any]:
    content = first_of(message, "content", "parts", "contents", "refusal", "text")
    return content if isinstance(content, list) else [] if content is None else [content]


def _type(part: Any) -> str:
    kind = first_of(part, "part_kind", "type", "kind") if isinstance(part, dict) else None
    return kind.lower().replace("-", "_") if isinstance(kind, str) else ""


def _calls(message: Message, parts: list[Any]) -> list[dict[str, Any]]:
    asked = parsed(message.get("tool_calls"))
    listed = [*(asked if isinstance(asked, list) else [asked]), message.get("function_call")]
    calls = [_call(call) for call in listed if isinstance(call, dict)]
    among_parts = (_as(part, _CALL, _CALL_KEYS) for part in parts)
    ids = {call["id"] for call in calls} - {None}  # some producers list a call in both places
    return calls + [_call(c) for c in among_parts if c and first_of(c, *_CALL_IDS) not in ids]


def _as(part: Any, types: re.Pattern[str], keys: tuple[str, ...]) -> dict[str, Any] | None:
    """The part, if it is of one of these types; or what it holds under one of these keys."""
    if not isinstance(part, dict):
        return None
    found = part if types.fullmatch(_type(part)) else first_of(part, *keys)
    return found if isinstance(found, dict) else None


def _text(part: Any) -> str:
    if not isinstance(part, dict):
        return as_text(part)
    if media := _MEDIA.fullmatch(kind := _type(part)):
        return f"[{media[1]}]"
    if _TEXT.fullmatch(kind):
        return as_text(first_of(part, "text", "content", "refusal") or "")
    return "" if _NOT_SAID.fullmatch(kind) else as_text(part.get("text") or "")


def _call(call: dict[str, Any]) -> dict[str, Any]:
    inner = first_of(call, "function", "custom")
    function = inner if isinstance(inner, dict) else call
    name = first_of(function, "name", "toolName", "tool_name", "function")
    arguments = first_of(function, "arguments", "args", "input", "action", "queries", "code")
    return {
        "id": first_of(call, *_CALL_IDS),
        "type": "function",
        "function": {
            "name": str(name or _type(call).removesuffix("_call")),
            "arguments": as_text(arguments or {}),
        },
    }


def _result(part: dict[str, Any]) -> Message:
    """A tool's message. One that failed has `error`."""
    content = first_of(part, "response", "result", "output", "content")
    parts = content if isinstance(content, list) else []  # of a message, or else a tool's own data
    if parts and all(re.search("text$|image", _type(p)) and _text(p) for p in parts):
        content = "\n".join(map(_text, content))
    text = "" if content is None else as_text(content)
    message = {"role": "tool", "tool_call_id": first_of(part, *_CALL_IDS), "content": text}
    if name := first_of(part, "name", "toolName", "tool_name", "function"):
        message["name"] = str(name)
    error = part.get("error")
    outcome = first_of(part, "outcome", "status")
    if error or part.get("is_error") or part.get("isError") or outcome in _FAILED:
        said = error.get("message") if isinstance(error, dict) else error
        message["error"] = said if said and isinstance(said, str) else text or "failed"
    return message


def detail_of(event: Event) -> str:
    """An event's line for people: a model's words, a tool's exchange, or else the span's name.

    It is never cut short, since redaction cannot recognise half a secret.
    """
    error = as_text(event.get("error") or "")
    if error and not error.lower().startswith("error"):
        error = f"error: {error}"
    if event["kind"] == "tool_call":
        call = f"{event['tool']}({as_text(event.get('arguments', ''))})"
        outcome = error or as_text(event.get("result", ""))
        return f"{call} -> {outcome}" if outcome else call
    asked = ", ".join(call["name"] for call in event.get("tool_calls", ()))
    said = event.get("response") or (asked and f"calls {asked}")
    name = event.get("name", "")
    return " -> ".join(filter(None, (name, error))) if error or not said else str(said)
