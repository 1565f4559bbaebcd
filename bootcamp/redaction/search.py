"""Every secret in a text, each once: the searches of the other modules, put together."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bootcamp.redaction import shapes
from bootcamp.redaction.fields import Field, find_fields
from bootcamp.redaction.findings import (
    BACKSLASHES,
    PERCENTS,
    Escapes,
    Offsets,
    Sighting,
    Text,
    is_figure,
    is_stand_in,
    json_quote,
)
from bootcamp.redaction.keys import GUESS, find_keys
from bootcamp.redaction.labelled import labelled_secrets
from bootcamp.redaction.numbers import find_numbers
from bootcamp.redaction.recurrences import KnownSecrets

_SHORTEST = len("a@b.cd")
_BETWEEN_QUOTES = re.compile(r'[^"]*[^"\\]')
_VERSION = re.compile(r"@v?\d+\.\d+\.")
_A_BISCUIT = re.compile(r"[A-Za-z]+(?:[ -][A-Za-z]+)+|[A-Za-z][a-z]{2,12}")


def find_secrets(text: str, emails: bool = True) -> list[Sighting]:
    """The secrets that a text gives away, in order and never overlapping.

    With `emails=False`, only credentials: no personal data, and no string that only may be a key.
    """
    reading = Detector(emails, personal=emails).read(text)
    return reading.placed(one for one in reading.found if emails or one.kind != GUESS)


def plainest_secrets(text: str) -> list[Sighting]:
    """Only what `shapes` and `labelled` find. Stored fingerprints depend on exactly this."""
    plain = BACKSLASHES.undo(text)
    found = _plainest(plain, emails=True) if len(text) >= _SHORTEST else []
    return _placed(_merged(found), plain, text, BACKSLASHES)


@dataclass(frozen=True)
class Reading:
    """What one text gives away by itself. Positions count in `text.plain`."""

    original: str
    text: Text
    found: list[Sighting]
    fields: list[Field]

    def teach(self, known: KnownSecrets) -> None:
        for one in self.found:
            known.add(one.kind, self.text.plain[one.start : one.end])

    def secrets(self, known: KnownSecrets) -> list[Sighting]:
        """These findings and the recurrences of known secrets, placed in the original."""
        return self.placed([*self.found, *known.find(self.text)])

    def placed(self, found: Iterable[Sighting]) -> list[Sighting]:
        return _placed(_merged(found), self.text.plain, self.original, BACKSLASHES)


@dataclass(frozen=True)
class Detector:
    """What to look for besides credentials."""

    emails: bool
    personal: bool
    patterns: Sequence[re.Pattern[str]] = ()

    def read(self, original: str) -> Reading:
        text = Text(BACKSLASHES.undo(original))
        found, fields = [*self._own(text.plain)], []
        if len(text.plain) >= _SHORTEST:
            plainest = [f for f in _plainest(text.plain, self.emails) if not _is_harmless(text, f)]
            fields = [*find_fields(text, self.personal)]
            others = [*(field.found for field in fields), *find_keys(text)]
            if "%" in text.plain and (decoded := PERCENTS.undo(text.plain)) != text.plain:
                others += _placed([*find_keys(Text(decoded))], decoded, text.plain, PERCENTS)
            others += find_numbers(text) if self.personal else ()
            ends = {one.end for one in plainest}  # these know best where their secret starts
            found += [*plainest, *(one for one in others if one.end not in ends)]
        return Reading(original, text, found, fields)

    def _own(self, plain: str) -> Iterator[Sighting]:
        """The user's patterns see one string of JSON at a time, so a match cannot break it."""
        for piece in _BETWEEN_QUOTES.finditer(plain) if self.patterns else ():
            for match in (m for p in self.patterns for m in p.finditer(piece[0]) if m[0]):
                found = Sighting(
                    "custom", piece.start() + match.start(), piece.start() + match.end()
                )
                if not is_figure(plain, found):
                    yield found
                elif quote := json_quote(plain, found):
                    yield found._replace(quote=quote)


def is_biscuit(name: str, value: str) -> bool:
    """Whether a field called `cookie` holds plain words, and so is not a browser's cookie."""
    return name.lower().endswith(("cookie", "cookies")) and bool(_A_BISCUIT.fullmatch(value))


def _is_harmless(text: Text, found: Sighting) -> bool:
    value = text.plain[found.start : found.end]
    if found.kind == "email":
        return _VERSION.search(value) is not None  # as in model@v1.2.final
    before = text.lowered[max(0, found.start - 30) : found.start]
    return is_biscuit(before.rstrip("\\\"': =["), value)


def _placed(found: list[Sighting], plain: str, text: str, escapes: Escapes) -> list[Sighting]:
    """Findings in `plain`, moved to where they are in the text that it was read from."""
    if not found or plain == text:
        return found
    original = Offsets(text, escapes).original
    return [
        Sighting(kind, original(start), original(end), path, quote)
        for kind, start, end, path, quote in found
    ]


def _credentials(text: str) -> list[Sighting]:
    lowered = text.encode("ascii", "replace").lower().decode()  # str.lower() can move positions
    shaped = shapes.credentials(text, lowered)
    found = [one for one in shaped if not is_stand_in(text[one.start : one.end])]
    return [*found, *labelled_secrets(text, lowered)]


def _plainest(text: str, emails: bool) -> list[Sighting]:
    found = _credentials(text)
    # Both readings count: decoding shows a URL inside a URL, but cuts a password at its `%26`.
    if "%" in text and (decoded := PERCENTS.undo(text)) != text:
        found += _placed(_credentials(decoded), decoded, text, PERCENTS)
    if emails:
        # What follows `user:password@` is a host, though it reads like the end of an address.
        ends = {one.end for one in found}
        found += [
            address
            for address in shapes.email_addresses(text)
            if text.find("@", address.start, address.end) not in ends
        ]
    return found


def _merged(found: Iterable[Sighting]) -> list[Sighting]:
    """Overlapping findings become one, of the kind that starts first."""
    merged: list[Sighting] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        if not merged or one.start >= merged[-1].end:
            merged.append(one)
        elif one.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=one.end)
    return merged
