"""Putting a question to a judge's model, and settling for no verdict if its reply is unusable."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bootcamp.judges.replies import read_ruling, read_winner
from bootcamp.judges.rulings import Ruling
from bootcamp.models import Message, Model
from bootcamp.models.asking import Asked, Exchange, MalformedReply, T, ask

__all__ = ["ask", "ask_for_ruling", "ask_for_winner"]


def ask_for_ruling(model: Model, messages: Sequence[Message], ask_again: bool = False) -> Ruling:
    """The model's ruling, or a `malformed` one that says why none could be read."""
    asked = (ask if ask_again else _ask_once)(model, messages, read_ruling)
    ruling = Ruling("malformed", asked.fault) if asked.value is None else asked.value
    return replace(ruling, unread=asked.exchanges[-1].reply.unread)


def ask_for_winner(
    model: Model, messages: Sequence[Message], ask_again: bool = False
) -> int | None:
    """1 or 2 for the item that the model prefers, or None if no choice could be read."""
    return (ask if ask_again else _ask_once)(model, messages, read_winner).value


def _ask_once(model: Model, messages: Sequence[Message], read: Callable[[str], T]) -> Asked[T]:
    reply = model.complete(messages)
    try:
        return Asked(read(reply.text), (Exchange(messages, reply),))
    except MalformedReply as error:
        return Asked(None, (Exchange(messages, reply, str(error)),))
