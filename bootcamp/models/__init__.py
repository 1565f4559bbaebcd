"""The one way to reach a language model, fake or real."""

from bootcamp.models.interface import Message, Model, Reply, ToolCall, ToolSpec
from bootcamp.models.simulated import count_tokens, simulated_reply

__all__ = ["Message", "Model", "Reply", "ToolCall", "ToolSpec", "count_tokens", "simulated_reply"]
