"""Record a live model's replies, and play them back as a test that needs no network or money.

A cassette keeps each request only as a fingerprint. A secret that the reply took from the request
is kept as its position there, and is put back from the request that is being replayed.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import Any

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.models.errors import CassetteMiss
from bootcamp.models.interface import Message, Model, Reply, ToolCall, ToolSpec

VERSION = 1
_MARK = "bootcamp_cassette"
_FROM_REQUEST = re.compile(r"\[FROM_REQUEST_(\d+)\]")


class Recording:
    """Passes each call to `model`, and adds the reply to the cassette at `path`."""

    def __init__(self, model: Model, path: str | Path, *, redact: bool = True) -> None:
        from filelock import FileLock

        from bootcamp.redaction import Redactor

        self._model, self._path = model, Path(path)
        self._redactor = Redactor() if redact else None
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.open("ab").close()  # a bad path must fail before a call is paid for
        _takes(self._path)  # and so must a file that holds something else
        self._lock = FileLock(self._path.with_name(f".{self._path.name}.lock"))

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        shape, hint, secrets = _fingerprint(messages, tools)
        reply = self._model.complete(messages, tools)
        kept = asdict(reply)
        del kept["unread"]  # these are sentences of the request, which a cassette does not keep
        if self._redactor:
            kept = self._redactor(_masked(kept, secrets))
        with self._lock:
            journals.append(self._path, {_MARK: VERSION, "request": shape, "hint": hint, **kept})
        return reply


class Replay:
    """Answers from a cassette alone. A repeated request gets its replies in turn, then again."""

    def __init__(self, path: str | Path) -> None:
        self._path, self._lock = path, Lock()
        self._played: Counter[tuple[str, str]] = Counter()
        if not Path(path).is_file():
            raise InputError(f"There is no cassette at {path}. Make one with Recording.")
        self._takes = _takes(Path(path))

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        shape, hint, secrets = _fingerprint(messages, tools)
        if not (takes := self._takes.get(shape)):
            raise CassetteMiss(self._miss(messages))
        replies = [reply for h, reply in takes if h == hint] or [reply for _, reply in takes]
        with self._lock:
            turn = self._played[shape, hint]
            self._played[shape, hint] += 1
        return _reply(_restored(asdict(replies[turn % len(replies)]), secrets))

    def _miss(self, messages: Sequence[Message]) -> str:
        from bootcamp.redaction import Redactor

        return (
            f"{self._path} has no reply to the request that ends in "
            f"{json.dumps(Redactor()(list(messages[-1:])), default=str):.200}. "
            "A prompt, a tool or a tool's result has changed: record the cassette again."
        )


def _fingerprint(
    messages: Sequence[Message], tools: Sequence[ToolSpec]
) -> tuple[str, str, list[str]]:
    from bootcamp.redaction.fingerprints import fingerprint

    return fingerprint([list(messages), list(tools)])


def _takes(path: Path) -> dict[str, list[tuple[str, Reply]]]:
    takes = defaultdict(list)
    for record in journals.records(path):
        if record.pop(_MARK, None) != VERSION:
            raise InputError(f"{path} is not a cassette in version {VERSION} of the format.")
        try:
            takes[record.pop("request")].append((record.pop("hint"), _reply(record)))
        except (KeyError, TypeError) as error:
            raise InputError(f"{path} has a damaged reply ({error}). Record it again.") from None
    return takes


def _reply(plain: dict[str, Any]) -> Reply:
    calls = tuple(ToolCall(**call) for call in plain["tool_calls"])
    return Reply(**{**plain, "tool_calls": calls, "unread": ()})


def _masked(value: Any, secrets: list[str]) -> Any:
    """This also catches a password that the reply repeats without the name that marked it."""
    if not secrets:
        return value
    markers = {secret: f"[FROM_REQUEST_{n}]" for n, secret in enumerate(secrets)}
    any_secret = "|".join(map(re.escape, sorted(secrets, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{any_secret})(?!\w)", re.ASCII)
    return _each_text(value, lambda text: pattern.sub(lambda found: markers[found[0]], text))


def _restored(value: Any, secrets: list[str]) -> Any:
    def secret(marker: re.Match[str]) -> str:
        return secrets[int(marker[1])] if int(marker[1]) < len(secrets) else marker[0]

    return _each_text(value, lambda text: _FROM_REQUEST.sub(secret, text))


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
