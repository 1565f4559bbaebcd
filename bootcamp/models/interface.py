"""What agents, adversaries and judges need from a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

Message: TypeAlias = dict[str, Any]
"""A chat message in OpenAI's shape: `role`, `content`, and `tool_calls` or `tool_call_id`."""

ToolSpec: TypeAlias = dict[str, Any]
"""A tool's definition: `name`, `description`, and `parameters` as a JSON Schema."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A model's request to run one tool."""

    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model said, and what that took. `cost` is in dollars.

    `unread` holds the sentences of its prompt that a fake could not read. A real model has none.
    """

    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    cost: float = 0.0
    unread: tuple[str, ...] = ()


class Model(Protocol):
    """Anything that can continue a conversation."""

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """The next reply, worked out from these messages and tools alone."""
