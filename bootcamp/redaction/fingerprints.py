"""Recognising a value again from a hash that cannot be used to guess the secrets in it."""

import hashlib
import json
import re
from typing import Any, NamedTuple

from bootcamp.redaction.findings import unescape
from bootcamp.redaction.search import plainest_secrets

_PLACEHOLDER = re.compile(r"\[[A-Z_]+_[0-9a-f]{12}\]")


class Fingerprint(NamedTuple):
    """`shape` hashes all but the secrets, which come in order of first appearance.

    `hint` is one byte of their hash: enough to tell most apart, and too little to find one.
    """

    shape: str
    hint: str
    secrets: list[str]


def fingerprint(value: Any) -> Fingerprint:
    """A value's fingerprint. Cassettes and saved runs store these, so the result must not change.

    A redactor's placeholder counts as a secret.
    """
    text = json.dumps(value, sort_keys=True, default=str)
    # A password that ends a sentence is found with its full stop, and repeated without it.
    spans = {(one.start, one.end - (text[one.end - 1] == ".")) for one in plainest_secrets(text)}
    spans |= {placeholder.span() for placeholder in _PLACEHOLDER.finditer(text)}
    numbers: dict[str, int] = {}
    parts, position = [], 0
    for start, end in sorted(spans):
        number = numbers.setdefault(unescape(text[start:end]), len(numbers))
        parts += [text[position:start], f"\0{number}\0"]
        position = end
    return Fingerprint(_hash([*parts, text[position:]])[:24], _hash([*numbers])[:2], [*numbers])


def _hash(parts: list[str]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
