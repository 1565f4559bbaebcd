"""Every secret in a text, each once."""

from collections.abc import Iterable

from bootcamp.redaction import shapes
from bootcamp.redaction.escapes import BACKSLASHES, PERCENTS, Escapes, Offsets
from bootcamp.redaction.findings import Finding
from bootcamp.redaction.labelled import labelled_secrets
from bootcamp.redaction.names import is_stand_in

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
