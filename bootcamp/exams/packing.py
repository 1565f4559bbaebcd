"""An experiment as one line of text, which a notebook's cell can carry.

The line is a prefix, then JSON that is compressed by zlib and written in hexadecimal. Unlike
base64, hexadecimal never looks like a key by chance.
"""

import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from bootcamp.errors import InputError
from bootcamp.exams.experiments import MOST_CASES, SPLITS, VERSIONS, Experiment

PREFIX = "bootcamp-runs-1:"
LONGEST_PACKED = 150_000  # the grader plans a notebook only if its code is under 200,000
LONGEST_UNPACKED = 2_000_000

_PACKED = re.compile(rf"{PREFIX}[0-9a-fA-F\s]*")
_PLACEHOLDER_DIGITS = re.compile(r"(?<=[A-Z])_[0-9a-f]{12}\]")
_TOO_LARGE = (
    f"The runs are over the limit of {LONGEST_UNPACKED:,} characters, or {LONGEST_PACKED:,} once "
    "packed. Use fewer cases, or shorten what the tools return."
)
_DAMAGED = "The packed runs are cut short or changed. Pack them again, and do not edit the text."


def pack(experiment: Experiment, redact: bool | Callable[[Any], Any] = True) -> str:
    """The experiment as one line, without its secrets. `redact` also takes your own `Redactor`."""
    from bootcamp.evals.saved import redactor_for

    if len(text := _as_json(vars(experiment))) > LONGEST_UNPACKED:
        raise InputError(_TOO_LARGE)
    text = _as_json(redactor_for(redact)(json.loads(text)))
    packed = PREFIX + zlib.compress(text.encode(errors="replace"), 9).hex()
    unpack(packed)  # what cannot be read back must not be handed in
    return packed


def unpack(packed: str) -> Experiment:
    """The experiment in a packed line."""
    try:
        document = json.loads(unpacked_text(packed))
        experiment = Experiment(**document)
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError):
        raise InputError(_DAMAGED) from None
    splits = [document[name] for name in SPLITS]
    well_formed = (
        _are_texts([experiment.hypothesis, experiment.change])
        and _are_texts(experiment.unread)
        and all(isinstance(cases, list) and cases and all(map(_is_pair, cases)) for cases in splits)
    )
    if not well_formed:
        raise InputError(_DAMAGED)
    if sum(map(len, splits)) > MOST_CASES:
        raise InputError(f"The runs are over the limit of {MOST_CASES} cases.")
    return experiment


def unpacked_text(packed: str) -> str:
    """The JSON inside a packed line, as it stands. White space in the line is ignored."""
    if not (isinstance(packed, str) and (line := "".join(packed.split())).startswith(PREFIX)):
        raise InputError(f"These are not packed runs, which are a text that starts {PREFIX!r}.")
    if len(line) > LONGEST_PACKED:
        raise InputError(_TOO_LARGE)
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(bytes.fromhex(line[len(PREFIX) :]), 4 * LONGEST_UNPACKED + 1)
    except (ValueError, zlib.error):
        raise InputError(_DAMAGED) from None
    if len(text := content.decode(errors="replace")) > LONGEST_UNPACKED:
        raise InputError(_TOO_LARGE)
    if not stream.eof:
        raise InputError(_DAMAGED)
    return text


def unpacked_texts(source: str) -> Iterator[str]:
    """The JSON inside each packed line of a longer text, so that it can be searched for secrets."""
    for found in _PACKED.finditer(source):
        with suppress(InputError):
            yield unpacked_text(found[0])


def same_runs(one: str, other: str) -> bool:
    """Whether two packed lines hold the same runs. Each packing draws new placeholders."""
    first, second = (_PLACEHOLDER_DIGITS.sub("]", unpacked_text(line)) for line in (one, other))
    return first == second


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _are_texts(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)


def _is_pair(case: Any) -> bool:
    match case:
        case {"id": str(), "question": str(), "note": str(), "constants": constants}:
            return _are_texts(constants) and all(_is_run(case.get(name)) for name in VERSIONS)
    return False


def _is_run(run: Any) -> bool:
    match run:
        case {"passed": bool(), "reason": str(), "bucket": str() | None, "events": list(events)}:
            return isinstance(run.get("answer"), str) and all(map(_is_event, events))
    return False


def _is_event(event: Any) -> bool:
    return (
        isinstance(event, dict)
        and isinstance(event.get("seq"), int | None)
        and all(isinstance(event.get(key), str | int | None) for key in ("id", "parent", "kind"))
    )
