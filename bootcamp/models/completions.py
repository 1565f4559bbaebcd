"""The Chat Completions wire format: what is sent, and reading what any server sends back."""

import json
from collections.abc import Sequence
from typing import Any

from bootcamp.models.interface import Message, ModelError, Reply, ToolCall, ToolSpec
from bootcamp.traces.totals import with_reasoning

# A server's chat template adds text of its own, around each message and ahead of the tools.
TEMPLATE_TOKENS = 1000
UNREADABLE = "unreadable_arguments"
_CUT_SHORT = ("length", "content_filter")
_STANDARD_IN_MESSAGE = {"role", "content", "tool_calls", "refusal", "annotations", "audio"}
_STANDARD_IN_CALL = {"id", "type", "function", "index"}


def request_of(messages: Sequence[Message], tools: Sequence[ToolSpec]) -> dict[str, Any]:
    """The conversation's part of a request. Servers reject an empty list of tools."""
    request: dict[str, Any] = {"messages": list(messages)}
    if tools:
        request["tools"] = [{"type": "function", "function": tool} for tool in tools]
    # Half a surrogate pair, which an adversary may well write, cannot be sent as UTF-8.
    return dict(json.loads(json.dumps(request, ensure_ascii=False).encode(errors="replace")))


def most_input_tokens(request: dict[str, Any]) -> int:
    """The most tokens that a request can count as, since a token is one byte of text or more."""
    return len(json.dumps(request, ensure_ascii=False).encode()) + TEMPLATE_TOKENS


def read_reply(body: bytes, model: str) -> Reply:
    """The first choice. Its token counts are 0 unless the server reported both, and sensibly."""
    try:
        completion = json.loads(body)
        message = (choice := completion["choices"][0])["message"]
        calls = tuple(map(_tool_call, message.get("tool_calls") or ()))
        text = _text(message.get("content") or message.get("refusal") or "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        said = body.decode(errors="replace")
        raise ModelError(f"the reply is not a chat completion in JSON: {said}") from None
    return Reply(
        text,
        calls,
        str(completion.get("model") or model),
        *_tokens(completion),
        cut_short=choice.get("finish_reason") in _CUT_SHORT,
        extra=_providers_own(message, _STANDARD_IN_MESSAGE),
    )


def _providers_own(fields: dict[str, Any], standard: set[str]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value and name not in standard}


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")


def _tool_call(call: dict[str, Any]) -> ToolCall:
    """Broken arguments are the model's mistake: a toolbox turns them down, and it can try again."""
    function = call["function"]
    written = function.get("arguments") or {}
    try:
        arguments = json.loads(written) if isinstance(written, str) else written
    except ValueError:
        arguments = None
    readable = arguments if isinstance(arguments, dict) else {UNREADABLE: written}
    extra = _providers_own(call, _STANDARD_IN_CALL)
    return ToolCall(str(function["name"]), readable, str(call.get("id") or ""), extra)


def _tokens(completion: dict[str, Any]) -> tuple[int, int]:
    usage: Any = completion.get("usage")
    match usage:
        case {"prompt_tokens": int(read), "completion_tokens": int(written)} if read > 0 <= written:
            return read, int(with_reasoning(usage, read, written, usage.get("total_tokens")))
    return 0, 0
