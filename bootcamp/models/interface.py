"""What agents, adversaries and judges need from a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

Message: TypeAlias = dict[str, Any]
"""A chat message in OpenAI's shape: `role`, `content`, and `tool_calls` or `tool_call_id`."""

ToolSpec: TypeAlias = dict[str, Any]
"""A tool's definition: `name`, `description`, and `parameters` as a JSON Schema."""

Schema: TypeAlias = dict[str, Any]
"""A JSON Schema."""


class ModelError(RuntimeError):
    """The model could not be asked, or did not answer. The message holds no credentials.

    It is not a `ValueError`, so code that forgives a malformed reply does not swallow it.
    """


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A model's request to run one tool.

    `id` and `extra` are the provider's own fields, which it expects back in the next request.
    """

    name: str
    arguments: dict[str, Any]
    id: str = field(default="", compare=False, repr=False)
    extra: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model said, and what that took. `cost` is in dollars.

    `unread` holds the sentences of its prompt that a fake could not read. A real model has none.
    `cut_short` means that the provider stopped the model, so the reply is not a whole answer.
    `extra` holds the provider's own fields of the message, such as its reasoning.
    """

    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    cost: float = 0.0
    unread: tuple[str, ...] = ()
    cut_short: bool = False
    extra: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def calls_by_id(self, turn: int) -> dict[str, ToolCall]:
        """The tool calls under the provider's ids, or under new ones if any is blank or repeats."""
        given = {call.id: call for call in self.tool_calls if call.id}
        if len(given) == len(self.tool_calls):
            return given
        return {f"call_{turn}_{n}": call for n, call in enumerate(self.tool_calls)}


class Model(Protocol):
    """Anything that can continue a conversation."""

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """The next reply, worked out from these messages and tools alone."""


def complete_json(model: Model, messages: Sequence[Message], schema: Schema | None) -> Reply:
    """The next reply, held to `schema` if the model has a `complete_json(messages, schema)`.

    Other models never see the schema, so the prompt must still describe the object.
    """
    if schema and (by_schema := getattr(model, "complete_json", None)):
        reply: Reply = by_schema(messages, schema)
        return reply
    return model.complete(messages)
