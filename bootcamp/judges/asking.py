"""Ask a model for a JSON object, and give it one chance to mend a reply that cannot be used."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from bootcamp.judges.replies import MalformedReply
from bootcamp.models import Message, Model, Reply

T = TypeVar("T")
ATTEMPTS = 2


class Exchange(NamedTuple):
    """One model call. `fault` says why its reply could not be used, if it could not."""

    messages: Sequence[Message]
    reply: Reply
    fault: str | None = None


@dataclass(frozen=True, slots=True)
class Asked(Generic[T]):
    """`value` is None if no reply could be used, and `fault` then says why. All were paid for."""

    value: T | None
    exchanges: tuple[Exchange, ...]

    @property
    def cost(self) -> float:
        return sum(exchange.reply.cost for exchange in self.exchanges)

    @property
    def fault(self) -> str:
        return self.exchanges[-1].fault or ""


def task_messages(task: str, material: Mapping[str, Any]) -> list[Message]:
    """The material goes as JSON, apart from the task, so that what users wrote stays quoted."""
    quoted = json.dumps(material, ensure_ascii=False, default=str)
    return [{"role": "system", "content": task}, {"role": "user", "content": quoted}]


def ask(model: Model, messages: Sequence[Message], read: Callable[[str], T]) -> Asked[T]:
    """`read` makes a value of a reply's text, or raises `MalformedReply`."""
    failed: list[Exchange] = []
    for _ in range(ATTEMPTS):
        reply = model.complete(messages)
        try:
            return Asked(read(reply.text), (*failed, Exchange(messages, reply)))
        except MalformedReply as error:
            failed.append(Exchange(messages, reply, str(error)))
            messages = [*messages, *_sent_back(reply, str(error))]
    return Asked(None, tuple(failed))


def _sent_back(reply: Reply, fault: str) -> list[Message]:
    again = (
        f"The reply cannot be used: {fault.removesuffix('.')}. Send the whole JSON object again."
    )
    # Some providers refuse a conversation that holds an empty message.
    said = reply.text or "(empty)"
    return [{"role": "assistant", "content": said}, {"role": "user", "content": again}]
