"""The prompt and the reply of a span, wherever its producer put them.

They may be JSON in one attribute, spread over numbered attributes, or in the span's own events.
"""

import re
from typing import Any, TypeAlias

from bootcamp.traces.formats.chat import Message, as_text, calls_of, first_of, normalised, parsed
from bootcamp.traces.formats.messages import is_message

Attributes: TypeAlias = dict[str, Any]
Logs: TypeAlias = list[tuple[str, Attributes]]

ANY_INPUT = ("input.value", "mlflow.spanInputs", "langfuse.observation.input")
ANY_OUTPUT = ("output.value", "mlflow.spanOutputs", "langfuse.observation.output")
"""Where some producers put what went into and came out of a span of any kind."""

_INPUT, _OUTPUT = "gen_ai.input.messages", "gen_ai.output.messages"
_PROMPTS = (_INPUT, "gen_ai.prompt", "llm.input_messages", "llm.prompts", "ai.prompt.messages")
_REPLIES = (_OUTPUT, "gen_ai.completion", "llm.output_messages", "llm.completions", "llm.choices")
_TOOLS = (
    "gen_ai.tool.definitions",
    "llm.request.functions",
    "llm.tools",
    "ai.prompt.tools",
    "mlflow.chat.tools",
)
_NUMBERED = re.compile(rf"({'|'.join(map(re.escape, _PROMPTS + _REPLIES + _TOOLS))})\.(\d+\..+)")
_FILLER = (
    "message",
    "message_content",
    "tool_call",
    "tool",
    "prompt",
    "completion",
)  # as in `0.message.role`
_LOGGED_MESSAGE = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")


def take(attributes: Attributes, *names: str) -> Any:
    """Remove and return the first of these attributes that is present."""
    for name in names:
        if attributes.get(name) is not None:
            return attributes.pop(name)
    return None


def model_call(attributes: Attributes, logs: Logs) -> dict[str, Any]:
    """`prompt`, `tools`, `response` and `tool_calls`, each None if it was not recorded."""
    _gather_numbered(attributes)
    _gather_logged(attributes, logs)
    replies = normalised(
        _listed(take(attributes, *_REPLIES) or _reply(attributes, logs)), "assistant"
    )
    tools = [parsed(tool) for tool in _listed(take(attributes, *_TOOLS))]
    return {
        "prompt": _prompt(attributes, logs) or None,
        "tools": [_definition(tool) for tool in tools if isinstance(tool, dict)] or None,
        "response": "\n".join(filter(None, (r["content"] for r in replies))) if replies else None,
        "tool_calls": [call for reply in replies for call in calls_of(reply)] if replies else None,
    }


def tool_exchange(attributes: Attributes, logs: Logs) -> tuple[Any, Any]:
    """A tool's arguments and result, where they are recorded as messages, as by Strands."""
    _gather_logged(attributes, logs)
    sent, got = (normalised(_listed(take(attributes, name))) for name in (_INPUT, _OUTPUT))
    calls = [call for message in sent for call in calls_of(message)]
    named = dict(logs)
    return (
        calls[0]["arguments"] if calls else named.get("gen_ai.tool.message", {}).get("content"),
        got[0]["content"] if got else named.get("gen_ai.choice", {}).get("message"),
    )


def _prompt(attributes: Attributes, logs: Logs) -> list[Message]:
    messages = _listed(take(attributes, *_PROMPTS)) or [
        {**log, "role": match[1], "content": _parts(log.get("content"))}
        for name, log in logs
        if (match := _LOGGED_MESSAGE.fullmatch(name))
    ]
    system = parsed(take(attributes, "gen_ai.system_instructions"))
    if not messages and (request := _object(take(attributes, "gcp.vertex.agent.llm_request"))):
        messages = _listed(request.get("contents"))
        system = _object(request.get("config")).get("system_instruction")
    messages = messages or _listed(take(attributes, *ANY_INPUT))
    return normalised([{"role": "system", "content": system}, *messages] if system else messages)


def _reply(attributes: Attributes, logs: Logs) -> Any:
    choices = [_parts(log.get("message")) for name, log in logs if name == "gen_ai.choice"]
    if choices:
        return [c if isinstance(c, dict) else {"content": c} for c in choices]
    vercel = {
        "content": take(attributes, "ai.response.text", "ai.response.object"),
        "tool_calls": take(attributes, "ai.response.toolCalls"),
    }
    if any(vercel.values()):
        return [vercel]
    gemini = _object(take(attributes, "gcp.vertex.agent.llm_response")).get("content")
    return gemini or take(attributes, *ANY_OUTPUT)


def _parts(content: Any) -> Any:
    """A logged message's parts, if it is JSON for some; a reply that is other JSON stays text."""
    value = parsed(content)
    is_parts = isinstance(value, list) and all(isinstance(part, dict) for part in value)
    return value if is_parts or "role" in _object(value) else content


def _listed(value: Any) -> list[Any]:
    """Messages as a list. What is not recognisably a message is kept as one message's text."""
    value = parsed(value)
    if isinstance(value, dict):
        if is_message(value):
            return [value]
        inner = first_of(value, "messages", "input", "contents", "prompt")
        system = first_of(value, "system", "instructions")
        opening = [{"role": "system", "content": system}] if system else []
        return [*opening, *_listed(inner)] if isinstance(inner, list | str) else [as_text(value)]
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
        return value[0]  # LangChain records a batch of one conversation
    return value if isinstance(value, list) else [value] if value else []


def _object(value: Any) -> dict[str, Any]:
    value = parsed(value)
    return value if isinstance(value, dict) else {}


def _definition(tool: dict[str, Any]) -> dict[str, Any]:
    tool = _object(tool.get("json_schema")) or tool
    tool = _object(tool.get("function")) or tool
    schema = parsed(first_of(tool, "parameters", "inputSchema", "input_schema"))
    return {"name": tool.get("name"), "description": tool.get("description"), "parameters": schema}


def _gather_logged(attributes: Attributes, logs: Logs) -> None:
    for _, log in logs:
        for name in (
            _INPUT,
            _OUTPUT,
            "gen_ai.system_instructions",
            "gen_ai.prompt",
            "gen_ai.completion",
        ):
            if name in log:
                attributes.setdefault(name, log[name])


def _gather_numbered(attributes: Attributes) -> None:
    """Fold `gen_ai.prompt.0.role` and its like into one attribute that holds a list."""
    trees: dict[str, dict[str, Any]] = {}
    for match in [match for key in attributes if (match := _NUMBERED.fullmatch(key))]:
        node = trees.setdefault(match[1], {})
        *path, last = match[2].split(".")
        steps = [step for step in path if step not in _FILLER]
        for step in steps:
            if not isinstance(node.get(step), dict):
                node[step] = {}
            node = node[step]
        node[last] = attributes.pop(match[0])
    for name, tree in trees.items():
        attributes[name] = _with_lists(tree)


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(key.isdecimal() for key in node):
        return [_with_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _with_lists(value) for key, value in node.items()}
