"""Finding every secret in a value, and replacing each with a placeholder that cannot be guessed."""

import hmac
import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from bootcamp.redaction import labelled, shapes
from bootcamp.redaction.findings import (
    BACKSLASHES,
    PERCENTS,
    Escapes,
    Finding,
    JsonPath,
    Offsets,
    unescape,
)
from bootcamp.redaction.labelled import is_stand_in, labelled_secrets

_SHORTEST = len("a@b.cd")


def find_secrets(text: str, emails: bool = True) -> list[Finding]:
    """The credentials in a text, and its email addresses, in order and never overlapping."""
    if len(text) < _SHORTEST:
        return []
    plain = BACKSLASHES.undo(text)
    return _placed(_find_in_plain(plain, emails), plain, text, BACKSLASHES)


def _placed(found: list[Finding], plain: str, text: str, escapes: Escapes) -> list[Finding]:
    """Findings in `plain`, moved to where they are in the text that it was read from."""
    if not found or plain == text:
        return found
    original = Offsets(text, escapes).original
    return [one._replace(start=original(one.start), end=original(one.end)) for one in found]


def _credentials(text: str) -> list[Finding]:
    lowered = text.encode("ascii", "replace").lower().decode()  # str.lower() can move positions
    shaped = shapes.credentials(text, lowered)
    found = [one for one in shaped if not is_stand_in(text[one.start : one.end])]
    return [*found, *labelled_secrets(text, lowered)]


def _find_in_plain(text: str, emails: bool) -> list[Finding]:
    found = _credentials(text)
    # Both readings count: decoding shows a URL inside a URL, but cuts a password at its `%26`.
    if (decoded := PERCENTS.undo(text)) != text:
        found += _placed(_credentials(decoded), decoded, text, PERCENTS)
    if emails:
        # What follows `user:password@` is a host, though it reads like the end of an address.
        ends = {one.end for one in found}
        found += [
            address
            for address in shapes.addresses(text)
            if text.find("@", address.start, address.end) not in ends
        ]
    return _merged(found)


def _merged(found: Iterable[Finding]) -> list[Finding]:
    """Overlapping findings become one, of the kind that starts first."""
    merged: list[Finding] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        if not merged or one.start >= merged[-1].end:
            merged.append(one)
        elif one.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=one.end)
    return merged


_DIGEST_BYTES = 6


class Redacted(NamedTuple):
    """A clean copy, and what was taken out. Spans count in the original; paths in the copy."""

    value: Any
    findings: list[Finding]


class Redactor:
    """Gives each secret a placeholder such as `[EMAIL_3f9a1c0b77de]`, from a keyed hash.

    Placeholders agree for as long as the key does. Without one, each redactor draws its own.
    """

    def __init__(self, key: str | bytes | None = None, *, emails: bool = True) -> None:
        self._key = (key.encode() if isinstance(key, str) else key) or os.urandom(32)
        self._emails = emails

    def __call__(self, value: Any) -> Any:
        """The clean copy alone."""
        return self.redact(value).value

    def redact(self, value: Any) -> Redacted:
        """Clean a text or any JSON value, leaving the original as it is."""
        found: list[Finding] = []
        return Redacted(self._clean(value, (), None, found), found)

    def _clean(
        self, value: Any, path: JsonPath, label: labelled.Label | None, found: list[Finding]
    ) -> Any:
        if isinstance(value, dict):
            clean = {}
            for key, item in value.items():
                safe = self._clean(key, path, None, found)
                clean[safe] = self._clean(item, (*path, safe), _label(value, key, label), found)
            return clean
        if isinstance(value, list | tuple):
            items = [
                self._clean(item, (*path, n), label or _pair_label(value, n), found)
                for n, item in enumerate(value)
            ]
            return items if isinstance(value, list) else tuple(items)
        if not isinstance(value, str) and not (label and type(value) in (int, float)):
            return value
        secrets = self._find(str(value), label)
        found += [secret._replace(path=path) for secret in secrets] if path else secrets
        return self._replace(str(value), secrets) if secrets else value

    def _find(self, text: str, label: labelled.Label | None) -> list[Finding]:
        secrets = find_secrets(text, self._emails)
        if label and (start := labelled.secret_starts(label, text)) is not None:
            whole = Finding(label.kind, start, len(text))
            return secrets if [one.span for one in secrets] == [whole.span] else [whole]
        return secrets

    def _replace(self, text: str, secrets: list[Finding]) -> str:
        parts, position = [], 0
        for secret in secrets:
            digest = self._digest(text[secret.start : secret.end])
            placeholder = f"{secret.quote}[{secret.kind.upper()}_{digest}]{secret.quote}"
            parts += [text[position : secret.start], placeholder]
            position = secret.end
        return "".join([*parts, text[position:]])

    def _digest(self, secret: str) -> str:
        """The same however the secret was escaped. UTF-16 rejoins an emoji's two escapes."""
        spelling = unescape(secret).replace("\\", "").encode("utf-16-le", "surrogatepass")
        return hmac.digest(self._key, spelling, "sha256")[:_DIGEST_BYTES].hex()


def _pair_label(items: Sequence[Any], position: int) -> labelled.Label | None:
    name, value = items[position - 1] if position else None, items[position]
    if isinstance(name, str) and isinstance(value, str) and (len(items) == 2 or name[:2] == "--"):
        return labelled.label_of_pair(name, value)
    return None


def _label(
    holder: dict[Any, Any], key: Any, inherited: labelled.Label | None
) -> labelled.Label | None:
    if key in labelled.DESCRIPTIVE:
        return None
    name = holder.get("key", holder.get("name")) if key == "value" else key
    return (labelled.label_of(name) if isinstance(name, str) else None) or inherited
