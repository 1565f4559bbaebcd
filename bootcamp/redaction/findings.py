"""What was found, and where. A finding never holds the secret, so it is safe to print."""

from typing import NamedTuple, TypeAlias

JsonPath: TypeAlias = tuple[str | int, ...]


class Finding(NamedTuple):
    """A secret at `text[start:end]`, where `path` leads to that text inside a JSON value."""

    kind: str
    start: int
    end: int
    path: JsonPath = ()
    quote: str = ""
    """What a placeholder needs on each side to keep JSON valid: set for a bare number."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end
