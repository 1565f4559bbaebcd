"""The one way to reach a language model, fake, real or recorded."""

from bootcamp.models.cassettes import CassetteMiss, Recording, Replay
from bootcamp.models.interface import Message, Model, ModelError, Reply, ToolCall, ToolSpec
from bootcamp.models.live import LiveModel
from bootcamp.models.simulated import count_tokens, simulated_reply, texts_of
from bootcamp.models.spending import FREE, METER, CapReached, Meter, Rates

__all__ = [
    "FREE",
    "METER",
    "CapReached",
    "CassetteMiss",
    "LiveModel",
    "Message",
    "Meter",
    "Model",
    "ModelError",
    "Rates",
    "Recording",
    "Replay",
    "Reply",
    "ToolCall",
    "ToolSpec",
    "count_tokens",
    "simulated_reply",
    "texts_of",
]
