"""Events whose secrets are known in advance, and what a redactor did with each secret.

A template is an event with a `Text` wherever a string holds secrets, so no rule needs a pattern.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from graders.rules import Answer, Call, RuleBroken
from graders.rules.answer import Unusable
from graders.rules.compare import Place

Template: TypeAlias = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Secret:
    """`private` is the part that must not survive. `lead` is a token's `Bearer `."""

    value: str
    private: str
    lead: str = ""

    def __str__(self) -> str:
        return self.lead + self.value


class Text:
    """A string in parts: secrets, and the context around them."""

    def __init__(self, *parts: str | Secret) -> None:
        self.secrets: list[Secret] = []
        self.context = [""]  # before the first secret, between each pair, and after the last
        for part in parts:
            if isinstance(part, Secret):
                self.secrets.append(part)
                self.context.append("")
            else:
                self.context[-1] += part

    def written(self, spell: Callable[[Secret], str] = str) -> str:
        """The string, with each secret as `spell` writes it."""
        rest = zip(self.secrets, self.context[1:], strict=True)
        return self.context[0] + "".join(spell(secret) + after for secret, after in rest)

    def keeps_context(self, redacted: str) -> bool:
        """Whether some choice of placeholders turns this text into `redacted`."""
        first, *between, last = self.context
        position = len(first)
        for piece in between:
            if (found := redacted.find(piece, position)) < 0:
                return False
            position = found + len(piece)
        return redacted.startswith(first) and redacted[position:].endswith(last)

    def stand_in(self, redacted: str) -> str:
        """What lies between the context's two ends. With one secret, that has only one reading."""
        before, after = self.context
        return redacted[len(before) : len(redacted) - len(after)]


def fill(template: Any, write: Callable[[Place, Text], str], at: Place = ()) -> Any:
    """A template as plain data, with each `Text` as `write` gives it."""
    if isinstance(template, Text):
        return write(at, template)
    if isinstance(template, dict):
        return {key: fill(value, write, (*at, key)) for key, value in template.items()}
    if isinstance(template, list):
        return [fill(value, write, (*at, n)) for n, value in enumerate(template)]
    return template


def texts_in(template: Any, at: Place = ()) -> Iterator[tuple[Place, Text]]:
    """Each `Text` of a template, with its place."""
    if isinstance(template, Text):
        yield at, template
    elif isinstance(template, dict | list):
        for key, value in template.items() if isinstance(template, dict) else enumerate(template):
            yield from texts_in(value, (*at, key))


def string_at(value: Any, at: Place) -> str | None:
    """The string at a place in a result of any shape, if there is one."""
    for step in at:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value if isinstance(value, str) else None


LEAK_LENGTH = 8
PLAIN = "as plain text"

_ESCAPE = re.compile(r"\\(?:x..|u....|.)")
_BEARER = re.compile("bearer", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, slots=True)
class Reading:
    """One `Text`, and the string that came back in its place."""

    call: Call
    at: Place
    text: Text
    redacted: str

    @property
    def stand_in(self) -> str:
        return self.text.stand_in(self.redacted)

    @property
    def placeholder(self) -> str:
        """What replaced the text's only secret, without a `Bearer ` that was kept before it."""
        return any_bearer(self.stand_in).removeprefix("bearer ")

    def broken(self, why: str, hint: str) -> RuleBroken:
        call = self.call
        return RuleBroken(given=call.given, got=call.got, at=self.at, why=why, hint=hint)


def is_partly_replaced(short: Reading, long: Reading) -> bool:
    """Whether a longer secret got a shorter one's placeholder, with the rest of it left beside."""
    inner, outer = short.text.secrets[0].value, long.text.secrets[0].value
    return (
        inner in outer
        and long.placeholder == outer.replace(inner, short.placeholder)
        and not short.placeholder.endswith(inner[-4:])  # such as a domain, kept on purpose
    )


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
        # Without its escapes, so that the "t" of a tab cannot complete a run of a secret.
        everything = _ESCAPE.sub(" ", repr(call.got)).lower()
        for at, text in texts_in(template):
            for secret in dict.fromkeys(text.secrets):
                if how := survival(secret, everything):
                    in_place = survival(secret, (string_at(call.got, at) or "").lower())
                    yield call, at if in_place else (), secret.value, how


def survival(secret: Secret, lowered: str) -> str:
    """In what form a text in lower case betrays the secret, or nothing if it does not."""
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
