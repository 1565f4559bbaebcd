"""Events whose secrets are known by construction, so that no rule needs a pattern of its own.

A template is an event with a `Text` wherever a string holds secrets.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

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
