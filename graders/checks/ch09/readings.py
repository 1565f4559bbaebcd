"""Running a redactor on templates, and reading what it did with each secret."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from graders.checks.ch09.texts import Secret, Template, Text, fill, string_at, texts_in
from graders.rules import Answer, Call, RuleBroken
from graders.rules.answer import Unusable
from graders.rules.compare import Place

LEAK_LENGTH = 8
PLAIN = "as plain text"

_BEARER = re.compile("bearer", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, slots=True)
class Reading:
    """One `Text`, and the string that came back in its place."""

    call: Call
    at: Place
    text: Text
    redacted: str

    @property
    def placeholder(self) -> str:
        """What replaced the text's only secret, without a `Bearer ` that was kept before it."""
        return any_bearer(self.text.stand_in(self.redacted)).removeprefix("bearer ")

    def broken(self, why: str, hint: str) -> RuleBroken:
        call = self.call
        return RuleBroken(given=call.given, got=call.got, at=self.at, why=why, hint=hint)


def any_bearer(text: str) -> str:
    """A placeholder may keep the original's spelling of `Bearer`, so comparisons overlook it."""
    return _BEARER.sub("bearer", text)


def events_of(templates: Sequence[Template]) -> list[Template]:
    return [fill(template, lambda _, text: text.written()) for template in templates]


def dict_calls(redact: Answer, templates: Sequence[Template]) -> list[Call]:
    """The calls on these templates, if each gave a dict back."""
    calls = redact.over(events_of(templates))
    for call in calls:
        if not isinstance(call.got, dict):
            why, hint = "The result is not a dict.", "Does your function return the new event?"
            raise Unusable(given=call.given, got=call.got, why=why, hint=hint)
    return calls


def read(redact: Answer, templates: Sequence[Template]) -> list[Reading]:
    """What came back for each `Text` of each template, in order."""
    readings = []
    for template, call in zip(templates, dict_calls(redact, templates), strict=True):
        for at, text in texts_in(template):
            if (redacted := string_at(call.got, at)) is None:
                why = "A string that held a secret is gone, or is no longer a string."
                raise RuleBroken(given=call.given, got=call.got, at=at, why=why)
            readings.append(Reading(call, at, text, redacted))
    return readings


def leaks(redact: Answer, templates: Sequence[Template]) -> Iterator[tuple[Call, Place, str, str]]:
    """Each secret that survives in a result of any shape: the call, where, which, and how."""
    for template, call in zip(templates, redact.over(events_of(templates)), strict=True):
        everything = repr(call.got).lower()
        for at, text in texts_in(template):
            for secret in dict.fromkeys(text.secrets):
                if how := _survival(secret, everything):
                    in_place = _survival(secret, (string_at(call.got, at) or "").lower())
                    yield call, at if in_place else (), secret.value, how


def _survival(secret: Secret, lowered: str) -> str:
    for trace, how in _traces_of(secret.private).items():
        if trace in lowered:
            return how
    return ""


@lru_cache(maxsize=128)
def _traces_of(private: str) -> dict[str, str]:
    """Strings, in lower case, that betray a secret, and in what form each does."""
    lowered, raw = private.lower(), private.encode()
    starts = range(len(private) - LEAK_LENGTH + 1)
    traces = {lowered[n : n + LEAK_LENGTH]: PLAIN for n in starts}
    for piece in (raw[:11], raw[-11:]):
        traces[piece[:LEAK_LENGTH][::-1].decode().lower()] = "reversed"
        traces[piece[:LEAK_LENGTH].hex()] = "in hex"
        # Base64 works in threes, so what comes before the piece decides which of these appears.
        traces |= {b64encode(piece[n : n + 9]).decode().lower(): "in base64" for n in range(3)}
    return traces
