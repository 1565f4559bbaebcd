"""Replacing secrets with placeholders that can be matched to each other but not guessed."""

import hmac
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from bootcamp.redaction import names
from bootcamp.redaction.escapes import unescape
from bootcamp.redaction.findings import Finding, JsonPath
from bootcamp.redaction.search import find_secrets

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
        self, value: Any, path: JsonPath, label: names.Label | None, found: list[Finding]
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

    def _find(self, text: str, label: names.Label | None) -> list[Finding]:
        secrets = find_secrets(text, self._emails)
        if label and (start := names.secret_starts(label, text)) is not None:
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


def _pair_label(items: Sequence[Any], position: int) -> names.Label | None:
    name, value = items[position - 1] if position else None, items[position]
    if isinstance(name, str) and isinstance(value, str) and (len(items) == 2 or name[:2] == "--"):
        return names.label_of_pair(name, value)
    return None


def _label(holder: dict[Any, Any], key: Any, inherited: names.Label | None) -> names.Label | None:
    if key in names.DESCRIPTIVE:
        return None
    name = holder.get("key", holder.get("name")) if key == "value" else key
    return (names.label_of(name) if isinstance(name, str) else None) or inherited
