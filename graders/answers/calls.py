"""Describe and call an answer. The same code serves the live notebook and the headless kernel."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from graders.answers import plain
from graders.answers.errors import describe_error
from graders.answers.refusal import refusing

MAX_REPLY_CHARACTERS = 4_000_000


class Discard(io.TextIOBase):
    """A stream that nobody will read."""

    encoding = "utf-8"

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        return len(text)

    def close(self) -> None:
        """Stay open, whatever a cell does."""


def describe(answer: object) -> dict[str, Any]:
    """What kind of answer this is, with its value if it is data."""
    if callable(answer):
        return {"kind": "function"}
    parts = list(answer.values()) if type(answer) is dict else answer
    unfilled = type(parts) in (list, tuple) and parts and all(part is ... for part in parts)  # type: ignore[attr-defined]
    if answer is ... or unfilled:
        return {"kind": "blank"}
    return {"kind": "data", **_encoded(answer, MAX_REPLY_CHARACTERS)}


def call_each(
    answer: Callable[..., object], request: dict[str, Any], starting: Callable[[], object]
) -> list[dict[str, Any]]:
    """One outcome for each of a request's inputs. `starting` is told before every call."""
    outcomes = []
    room = MAX_REPLY_CHARACTERS
    # A debugging print would otherwise repeat hundreds of times above the verdict.
    with refusing(request["forbids"]), redirect_stdout(Discard()), redirect_stderr(Discard()):
        for packed in request["inputs"]:
            arguments = plain.unpack(packed)
            starting()
            outcome = _outcome(answer, arguments, room)
            if request["watch"] and not plain.is_unchanged(arguments, packed):
                outcome["after"] = _encoded(arguments, room).get("value")
            room -= len(outcome.get("value", "")) + len(outcome.get("after") or "")
            outcomes.append(outcome)
    return outcomes


def _outcome(answer: Callable[..., object], arguments: list[Any], room: int) -> dict[str, Any]:
    try:
        return _encoded(answer(*arguments), room)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() is a wrong answer, not the end of the grader
        return describe_error(error)


def _encoded(value: object, room: int) -> dict[str, Any]:
    try:
        text = plain.dumps(value)
    except plain.NotPlain as error:
        return {"unplain": str(error)}
    except Exception:
        return {"unplain": "a value that raised an error when it was read"}
    return {"value": text} if len(text) <= room else {"unplain": "far more data than was asked for"}
