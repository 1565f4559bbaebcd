"""What the fakes share: reading a prompt, and a reply that costs the same on every machine."""

import json
from collections.abc import Sequence

from bootcamp.models.interface import Message, Reply, ToolCall, ToolSpec

CHARACTERS_PER_TOKEN = 4
DOLLARS_PER_INPUT_TOKEN = 3e-6
DOLLARS_PER_OUTPUT_TOKEN = 15e-6
MS_TO_FIRST_TOKEN = 300
MS_PER_OUTPUT_TOKEN = 20


def count_tokens(text: str) -> int:
    """A rough count, by length alone."""
    return -(-len(text) // CHARACTERS_PER_TOKEN)


def texts_of(messages: Sequence[Message], role: str) -> list[str]:
    """What one role said, oldest first."""
    return [message["content"] for message in messages if message["role"] == role]


def simulated_reply(
    model: str,
    messages: Sequence[Message],
    text: str,
    *,
    tools: Sequence[ToolSpec] = (),
    tool_calls: Sequence[ToolCall] = (),
    unread: Sequence[str] = (),
) -> Reply:
    """A fake's reply, charged for everything that it read and wrote."""
    read = sum(count_tokens(str(message.get("content") or "")) for message in messages)
    read += count_tokens(json.dumps(list(tools))) if tools else 0
    written = count_tokens(text + "".join(c.name + json.dumps(c.arguments) for c in tool_calls))
    return Reply(
        text=text,
        tool_calls=tuple(tool_calls),
        model=model,
        input_tokens=read,
        output_tokens=written,
        latency_ms=MS_TO_FIRST_TOKEN + MS_PER_OUTPUT_TOKEN * written,
        cost=round(read * DOLLARS_PER_INPUT_TOKEN + written * DOLLARS_PER_OUTPUT_TOKEN, 6),
        unread=tuple(unread),
    )
