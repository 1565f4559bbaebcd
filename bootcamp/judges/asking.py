"""Asking a judge's model for a ruling or a winner. An unusable reply gives no verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bootcamp.judges.replies import read_ruling, read_winner
from bootcamp.judges.rulings import Ruling
from bootcamp.models import Message, Model
from bootcamp.models.asking import Asked, Exchange, MalformedReply, T, ask, object_schema
from bootcamp.models.interface import Schema, complete_json

__all__ = ["ask", "ask_for_ruling", "ask_for_winner"]

_RULING = object_schema(
    reason={"type": "string"}, score={"type": "number"}, verdict={"enum": ["pass", "fail"]}
)
_WINNER = object_schema(reason={"type": "string"}, winner={"enum": ["A", "B"]})


def ask_for_ruling(model: Model, messages: Sequence[Message], ask_again: bool = False) -> Ruling:
    """The model's ruling, or a `malformed` one that says why none could be read."""
    asked = (ask if ask_again else _ask_once)(model, messages, read_ruling, _RULING)
    ruling = Ruling("malformed", asked.fault) if asked.value is None else asked.value
    return replace(ruling, unread=asked.exchanges[-1].reply.unread)


def ask_for_winner(
    model: Model, messages: Sequence[Message], ask_again: bool = False
) -> int | None:
    """1 or 2 for the item that the model prefers, or None if no choice could be read."""
    return (ask if ask_again else _ask_once)(model, messages, read_winner, _WINNER).value


def _ask_once(
    model: Model, messages: Sequence[Message], read: Callable[[str], T], schema: Schema
) -> Asked[T]:
    reply = complete_json(model, messages, schema)
    if reply.cut_short:
        return Asked(None, (Exchange(messages, reply, "the reply was cut short"),))
    try:
        return Asked(read(reply.text), (Exchange(messages, reply),))
    except MalformedReply as error:
        return Asked(None, (Exchange(messages, reply, str(error)),))
