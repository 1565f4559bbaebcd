"""Record a live model's replies, and play them back as a test that needs no network or money.

A cassette keeps each request only as a hash. A secret that the reply took from the request is kept
as its position there, and is put back from the request that is being replayed.
"""

import hashlib
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import reduce
from operator import getitem
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.models.interface import (
    Message,
    Model,
    ModelError,
    Reply,
    Schema,
    ToolCall,
    ToolSpec,
    complete_json,
)
from bootcamp.models.spending import noted

VERSIONS = (1, 2)
_MARK = "bootcamp_cassette"
_FROM_REQUEST = re.compile(r"\[FROM_REQUEST_([0-9a-f]{7})([0-9a-f]{5})\]")  # start and length
_FROM_REQUEST_IN_VERSION_1 = re.compile(r"\[FROM_REQUEST_(\d+)\]")

_PLACEHOLDERS: dict[str, str] = {}
"""For the secrets that models made up. All recordings share it: one may judge another's reply."""


class CassetteMiss(ModelError):
    """The cassette holds no reply to this request."""


class _Take(NamedTuple):
    reply: Reply
    hint: str | None  # version 1 alone has it


class Recording:
    """Passes each call to `model`, and adds the reply to the cassette at `path`."""

    def __init__(self, model: Model, path: str | Path, *, redact: bool = True) -> None:
        from filelock import FileLock

        self._model, self._path, self._redact = model, Path(path), redact
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.open("ab").close()  # a bad path must fail before a call is paid for
        _takes(self._path)  # and so must a file that holds something else
        self._lock = FileLock(self._path.with_name(f".{self._path.name}.lock"))

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        return self._keep(_request(messages, tools), self._model.complete(messages, tools))

    def complete_json(self, messages: Sequence[Message], schema: Schema) -> Reply:
        return self._keep(_request(messages, ()), complete_json(self._model, messages, schema))

    def _keep(self, request: Any, reply: Reply) -> Reply:
        """On replay, later requests hold placeholders where this run's hold made-up secrets.

        So a request that holds one is recorded in both forms.
        """
        as_replayed = _replaced(request, dict(_PLACEHOLDERS))
        for form in [request] if as_replayed == request else [request, as_replayed]:
            record = self._record(form, _plain(reply))
            with self._lock:
                journals.append(self._path, record)
        return reply

    def _record(self, request: Any, reply: dict[str, Any]) -> dict[str, Any]:
        from bootcamp.redaction import Redactor

        text = _as_text(request)
        if self._redact:
            secrets = _secrets([request, reply])
            markers = {secret: _marker(secret, kind, text) for secret, kind in secrets.items()}
            reply = Redactor()(_replaced(reply, markers))
        key = _slow_hash(text) if _secrets(request) else _quick_hash(text)
        return {_MARK: VERSIONS[-1], "request": key, **reply}


class Replay:
    """Answers from a cassette alone. A repeated request gets its replies in turn, then again."""

    def __init__(self, path: str | Path) -> None:
        self._path, self._lock = path, Lock()
        self._played: Counter[str] = Counter()
        if not Path(path).is_file():
            raise InputError(f"There is no cassette at {path}. Make one with Recording.")
        self._takes = _takes(Path(path))
        self._has_version_2 = any(takes[0].hint is None for takes in self._takes.values())

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        text = _as_text(_request(messages, tools))

        def secret(marker: re.Match[str]) -> str:
            start, length = int(marker[1], 16), int(marker[2], 16)
            return str(json.loads(f'"{text[start : start + length]}"'))

        for hashed in (_quick_hash, _slow_hash) if self._has_version_2 else ():
            if takes := self._takes.get(key := hashed(text)):
                return self._play(key, takes, lambda said: _FROM_REQUEST.sub(secret, said))
        return self._from_version_1(messages, tools)

    def _from_version_1(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        """That version hashed a request without its secrets, and kept one byte of their hash."""
        from bootcamp.redaction.fingerprints import fingerprint

        shape, hint, secrets = fingerprint([list(messages), list(tools)])
        alike = self._takes.get(shape, [])
        takes = [take for take in alike if take.hint == hint]
        if not takes and any(one.startswith("[") for one in secrets):
            takes = alike  # a placeholder from an earlier reply has changed the hint
        if not takes:
            raise CassetteMiss(self._miss(messages))

        def secret(marker: re.Match[str]) -> str:
            return secrets[int(marker[1])] if int(marker[1]) < len(secrets) else marker[0]

        return self._play(shape + hint, takes, lambda s: _FROM_REQUEST_IN_VERSION_1.sub(secret, s))

    def _play(self, key: str, takes: list[_Take], restore: Callable[[str], str]) -> Reply:
        with self._lock:
            turn = self._played[key]
            self._played[key] += 1
        return noted(_reply(_each_text(_plain(takes[turn % len(takes)].reply), restore)))

    def _miss(self, messages: Sequence[Message]) -> str:
        from bootcamp.redaction import Redactor

        return (
            f"{self._path} has no reply to the request that ends in "
            f"{json.dumps(Redactor()(list(messages))[-1:], default=str):.200}. "
            "A prompt, a tool or a tool's result has changed: record the cassette again."
        )


def _request(messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Any:
    """The request as JSON values, without the provider's own fields, which are not replayed."""

    def kept(message: Message) -> Message:
        if message.get("role") != "assistant":
            return {name: value for name, value in message.items() if name != "tool_call_id"}
        calls = [call.get("function", call) for call in message.get("tool_calls") or ()]
        return {"role": "assistant", "content": message.get("content"), "tool_calls": calls}

    return json.loads(json.dumps([[*map(kept, messages)], list(tools)], default=str))


def _as_text(request: Any) -> str:
    return json.dumps(request, sort_keys=True)


def _quick_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _slow_hash(text: str) -> str:
    """A hash that is slow to compute, so that a secret in the request is hard to guess from it."""
    return hashlib.scrypt(text.encode(), salt=_MARK.encode(), n=2**12, r=8, p=1, dklen=16).hex()


def _secrets(value: Any) -> dict[str, str]:
    """The text of each secret in a value, with its kind."""
    from bootcamp.redaction import Redactor

    secrets = {}
    for found in Redactor().redact(value).findings:
        with suppress(LookupError):  # it lies under a key that was itself replaced
            if not isinstance(holder := reduce(getitem, found.path, value), dict):
                # A password that ends a sentence is found with its full stop.
                secrets[str(holder)[found.start : found.end].removesuffix(".")] = found.kind
    return secrets


def _marker(secret: str, kind: str, request: str) -> str:
    """Shaped like the redactor's own placeholders, so that it leaves them alone."""
    if (start := request.find(spelt := json.dumps(secret)[1:-1])) >= 0:
        return f"[FROM_REQUEST_{start:07x}{len(spelt):05x}]"
    return _PLACEHOLDERS.setdefault(secret, f"[{kind.upper()}_{os.urandom(6).hex()}]")


def _replaced(value: Any, markers: Mapping[str, str]) -> Any:
    """The value with a marker for each secret, even where the secret appears without its label."""
    if not (secrets := sorted(filter(None, markers), key=len, reverse=True)):
        return value
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, secrets))})(?!\w)", re.ASCII)
    return _each_text(value, lambda text: pattern.sub(lambda found: markers[found[0]], text))


def _takes(path: Path) -> dict[str, list[_Take]]:
    takes = defaultdict(list)
    for record in journals.records(path):
        if record.pop(_MARK, None) not in VERSIONS:
            raise InputError(f"{path} is not a cassette that this release of bootcamp can read.")
        try:
            key, hint = record.pop("request"), record.pop("hint", None)
            takes[key].append(_Take(_reply(record), hint))
        except (KeyError, TypeError) as error:
            raise InputError(f"{path} has a damaged reply ({error}). Record it again.") from None
    return takes


def _plain(reply: Reply) -> dict[str, Any]:
    """What a cassette keeps of a reply. `unread` and a model's reasoning quote the request."""
    plain = {key: value for key, value in asdict(reply).items() if key not in ("unread", "extra")}
    calls = [
        {key: call[key] for key in ("name", "arguments", "id")} for call in plain["tool_calls"]
    ]
    return plain | {"tool_calls": calls}


def _reply(plain: dict[str, Any]) -> Reply:
    calls = tuple(ToolCall(**call) for call in plain["tool_calls"])
    return Reply(**{**plain, "tool_calls": calls})


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
