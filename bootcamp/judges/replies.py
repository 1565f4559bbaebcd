"""Read the JSON object that a model was asked for out of what it actually wrote."""

import json
import math
import re
from collections.abc import Collection, Iterator
from typing import Any

# A brace that opens a key. Prose such as "{name}" does not count.
_OPENING = re.compile(r"""\{\s*(?:["'}]|\w+\s*:)""")
# Reasoning models draft their answer here first, and may be cut off before they close it.
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)


class MalformedReply(ValueError):
    """The reply holds no usable object. The message says why, and quotes none of the reply."""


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
