"""Replacing secrets with placeholders that can be matched to each other but not guessed."""

import hmac
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from bootcamp.errors import InputError
from bootcamp.redaction import labelled
from bootcamp.redaction.findings import JsonPath, Sighting, is_named_figure, unescape
from bootcamp.redaction.keys import GUESS
from bootcamp.redaction.recurrences import KnownSecrets
from bootcamp.redaction.search import Detector, is_biscuit, plainest_secrets

NOT_LOOKED_FOR = (
    "names, addresses and birth dates that no field or phrase marks as such; health, money and "
    "other private matters told in prose; IP addresses; unlabelled keys that look like ids or "
    "hashes, or are a step of a URL; and anything inside images or base64"
)

_DIGEST_BYTES = 6
_MOST_INDEXED = 40  # pieces whose words are kept between the two passes


class Redacted(NamedTuple):
    """A clean copy, and what was taken out. Spans count in the original; paths in the copy."""

    value: Any
    findings: list[Sighting]


class Redactor:
    """Gives each secret a placeholder such as `[EMAIL_3f9a1c0b77de]`, from a keyed hash.

    Placeholders agree for as long as the key does. Without one, each redactor draws its own.
    `personal=False` leaves all personal data but email addresses, and `emails=False` leaves those
    too. Whatever matches one of `patterns`, which are regular expressions, is removed as well.
    """

    def __init__(
        self,
        key: str | bytes | None = None,
        *,
        emails: bool = True,
        personal: bool = True,
        patterns: Iterable[str | re.Pattern[str]] = (),
    ) -> None:
        self._key = (key.encode() if isinstance(key, str) else key) or os.urandom(32)
        own = [patterns] if isinstance(patterns, str) else patterns
        self._detector = Detector(emails, personal and emails, [*map(_compiled, own)])

    def __call__(self, value: Any) -> Any:
        """The clean copy alone."""
        return self.redact(value).value

    def redact(self, value: Any) -> Redacted:
        """Clean a text or any JSON value, leaving the original as it is.

        A secret that one part gives away is removed from every part, so pass a whole trace at once.
        """
        if isinstance(value, str):
            return next(self.redact_texts([value]))
        cleaning = _Cleaning(self, self._detector, value)
        return Redacted(cleaning.clean(value, (), None), cleaning.found)

    def redact_texts(self, texts: Sequence[str]) -> Iterator[Redacted]:
        """Clean the pieces of one text, such as a file's lines, as if they were searched whole."""
        known, readings = KnownSecrets(), []
        for text in texts:
            readings.append(reading := self._detector.read(text))
            reading.teach(known)
            if len(readings) > _MOST_INDEXED:
                reading.text.forget_words()
        for reading in readings:
            secrets = reading.secrets(known)
            reading.text.forget_words()
            yield Redacted(self.replace(reading.original, secrets), secrets)

    def replace(self, text: str, secrets: list[Sighting]) -> str:
        """The text with a placeholder for each finding."""
        parts, position = [], 0
        placeholders: dict[tuple[str, str], str] = {}
        for kind, start, end, _, quote in secrets:
            if (secret := (kind, text[start:end])) not in placeholders:
                placeholders[secret] = self._placeholder(*secret)
            parts += [text[position:start], quote, placeholders[secret], quote]
            position = end
        return "".join([*parts, text[position:]])

    def _placeholder(self, kind: str, secret: str) -> str:
        """The same however the secret was escaped. UTF-16 rejoins an emoji's two escapes."""
        plain = unescape(secret).replace("\\", "")
        spelling = (plain.lower() if kind == "name" else plain).encode("utf-16-le", "surrogatepass")
        return (
            f"[{kind.upper()}_{hmac.digest(self._key, spelling, 'sha256')[:_DIGEST_BYTES].hex()}]"
        )


class _Cleaning:
    """One pass over a JSON value, after a search of the whole has shown what its fields hold."""

    def __init__(self, redactor: Redactor, detector: Detector, whole: Any) -> None:
        self.found: list[Sighting] = []
        self._redactor, self._detector = redactor, detector
        self._known = KnownSecrets()
        self._searched: dict[str, list[Sighting]] = {}
        reading = detector.read(_as_text(whole))
        reading.teach(self._known)
        self._is_clean = not reading.found and not detector.patterns
        self._fields: dict[str, tuple[str, set[str]]] = {}  # a value's kind, and its names
        for word, found in reading.fields:
            value = reading.text.plain[found.start : found.end].replace('\\"', '"')
            self._fields.setdefault(value, (found.kind, set()))[1].add(word)

    def clean(self, value: Any, path: JsonPath, label: labelled.Label | None) -> Any:
        if self._is_clean and not label and isinstance(value, str):
            return value
        if isinstance(value, dict):
            clean = {}
            for key, item in value.items():
                safe = self.clean(key, path, None)
                clean[safe] = self.clean(item, (*path, safe), _label(value, key, label))
            return clean
        if isinstance(value, list | tuple):
            items = [
                self.clean(item, (*path, n), label or _pair_label(value, n))
                for n, item in enumerate(value)
            ]
            return items if isinstance(value, list) else tuple(items)
        if not isinstance(value, str) and type(value) not in (int, float):
            return value
        secrets = self._secrets(value) if isinstance(value, str) else []
        if secrets and path and is_named_figure(str(path[-1]), str(value)):
            secrets = []
        whole = self._as_a_whole(str(value), path, label)
        if whole:  # a key's own shape says more of its kind than a field's name does
            shaped = [one for one in plainest_secrets(str(value)) if one.span == whole.span]
            secrets = shaped or [whole]
        self.found += [secret._replace(path=path) for secret in secrets]
        return self._redactor.replace(str(value), secrets) if secrets else value

    def _secrets(self, text: str) -> list[Sighting]:
        if self._is_clean:
            return []
        if text not in self._searched:
            # Alone, an id looks like a key or a card. Only the whole shows its field's name.
            self._searched[text] = [
                one
                for one in self._detector.read(text).secrets(self._known)
                if one.kind not in (GUESS, "card")
                or self._known.holds(unescape(text[slice(*one.span)]))
            ]
        return self._searched[text]

    def _as_a_whole(
        self, text: str, path: JsonPath, label: labelled.Label | None
    ) -> Sighting | None:
        """The value as a secret, if the name that it stands under makes it one."""
        if label and (start := labelled.secret_starts(label, text)) is not None:
            return Sighting(label.kind, start, len(text))
        if text in self._fields:
            kind, words = self._fields[text]
            names = [str(step).lower() for step in path[-2:]]
            in_pair = "value" in names and not text.isdecimal()  # its name is in another field
            if in_pair or any(word in name for name in names for word in words):
                return Sighting(kind, 0, len(text))
        return None


def _as_text(value: Any) -> str:
    try:
        return json.dumps(value, default=repr, ensure_ascii=False)
    except TypeError:  # a dict's key that JSON does not allow
        return repr(value)


def _compiled(pattern: str | re.Pattern[str]) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise InputError(f"The pattern {pattern!r} is not a regular expression: {error}.") from None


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
    if isinstance(name, str) and isinstance(holder[key], str) and is_biscuit(name, holder[key]):
        return inherited
    return (labelled.label_of(name) if isinstance(name, str) else None) or inherited
