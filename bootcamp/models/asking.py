"""Ask a model for a JSON object, read it out of the reply, and allow one more try if it is bad."""

import json
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from bootcamp.models.interface import Message, Model, Reply, Schema, complete_json
from bootcamp.models.simulated import texts_of

T = TypeVar("T")
ATTEMPTS = 2

# A brace that opens a key. Prose such as "{name}" does not count.
_OPENING = re.compile(r"""\{\s*(?:["'}]|\w+\s*:)""")
# Reasoning models draft their answer here first, and may be cut off before they close it.
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)


class MalformedReply(ValueError):
    """The reply holds no usable object. The message says why, and quotes none of the reply."""


class Exchange(NamedTuple):
    """One model call. `fault` says why its reply could not be used, if it could not."""

    messages: Sequence[Message]
    reply: Reply
    fault: str | None = None


@dataclass(frozen=True, slots=True)
class Asked(Generic[T]):
    """`value` is None if no reply could be used, and `fault` then says why."""

    value: T | None
    exchanges: tuple[Exchange, ...]

    @property
    def cost(self) -> float:
        return sum(exchange.reply.cost for exchange in self.exchanges)

    @property
    def fault(self) -> str:
        return self.exchanges[-1].fault or ""


def task_messages(
    task: str, material: Mapping[str, Any], before: str = "", after: str = ""
) -> list[Message]:
    """The material goes as one line of JSON, apart from the task, so users' text stays quoted.

    A small model heeds what stands nearest to the material, so examples can go `before` it and a
    reminder `after` it. No line of `after` may start with a brace.
    """
    quoted = json.dumps(material, ensure_ascii=False, default=str)
    request = "\n".join(filter(None, (before, quoted, after)))
    return [{"role": "system", "content": task}, {"role": "user", "content": request}]


def material_in(messages: Sequence[Message]) -> str:
    """The line of JSON that `task_messages` wrote, for a fake model to read."""
    request = texts_of(messages, "user")[0]
    lines = (line for line in reversed(request.split("\n")) if line.startswith('{"'))
    return next(lines, request)


def object_schema(**properties: Schema) -> Schema:
    """The schema of an object with exactly these keys. A model writes them in this order."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def ask(
    model: Model,
    messages: Sequence[Message],
    read: Callable[[str], T],
    schema: Schema | None = None,
) -> Asked[T]:
    """Ask until `read` can make a value of the reply's text, twice at most.

    `read` raises `MalformedReply` for a bad one. A server that can will hold its reply to `schema`.
    """
    failed: list[Exchange] = []
    for _ in range(ATTEMPTS):
        reply = complete_json(model, messages, schema)
        try:
            if reply.cut_short:
                raise MalformedReply("the reply was cut short")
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


def read_object(text: str, keys: Collection[str] = ()) -> dict[str, Any]:
    """The one JSON object in `text` that has all of `keys`, with any prose or fences around it.

    Raises `MalformedReply` rather than guess: when there is no such object, when two differ, or
    when one is broken or cut off, since a part of it could read as the opposite answer.
    """
    objects = list(_objects(_THINKING.sub("", text)))
    if not objects:
        raise MalformedReply("the reply holds no JSON object")
    complete = [found for found in objects if all(key in found for key in keys)]
    if not complete:
        missing = ", ".join(repr(key) for key in keys if key not in objects[-1])
        raise MalformedReply(f"the reply's JSON object lacks {missing}")
    if any(found != complete[0] for found in complete):
        raise MalformedReply("the reply holds several JSON objects that differ")
    return complete[0]


def _objects(text: str) -> Iterator[dict[str, Any]]:
    decoder = json.JSONDecoder(
        object_pairs_hook=_without_repeats,
        parse_float=_finite,
        parse_constant=_finite,
        strict=False,  # models put real line ends inside strings
    )
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            found, position = decoder.raw_decode(text, opening.start())
        except MalformedReply:
            raise
        except (ValueError, RecursionError):
            raise MalformedReply("the reply's JSON is broken or cut off") from None
        yield found


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise MalformedReply("the reply's JSON object gives one key twice")
    return found


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise MalformedReply("the reply's JSON holds a number that is not finite")
    return number
