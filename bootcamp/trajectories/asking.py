"""Ask a model for a JSON object, and give it one chance to mend a reply that cannot be used."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bootcamp.judges.replies import MalformedReply
from bootcamp.models import Message, Model

T = TypeVar("T")

ATTEMPTS = 2


@dataclass(frozen=True, slots=True)
class Asked(Generic[T]):
    """`value` is None if no reply could be used, and `fault` then says why. All were paid for."""

    value: T | None
    cost: float
    fault: str = ""


def ask(model: Model, task: str, material: dict[str, Any], read: Callable[[str], T]) -> Asked[T]:
    """`read` makes a value of a reply's text, or raises `MalformedReply`.

    The material goes as JSON, apart from the task, so that what users wrote stays quoted.
    """
    messages: list[Message] = [
        {"role": "system", "content": task},
        {"role": "user", "content": json.dumps(material, ensure_ascii=False)},
    ]
    cost, fault = 0.0, ""
    for _ in range(ATTEMPTS):
        reply = model.complete(tuple(messages))
        cost += reply.cost
        try:
            return Asked(read(reply.text), cost)
        except MalformedReply as error:
            fault = str(error)
        messages.append({"role": "assistant", "content": reply.text})
        messages.append({"role": "user", "content": f"Not usable: {fault}. Send only the JSON."})
    return Asked(None, cost, fault)
