"""How a rule reports a failure, and how its evidence is written down."""

import json
from typing import Any

from bootcamp.text import spelled_out
from graders.rules.compare import Place, first_difference, same

LONGEST_EVIDENCE = 700
_WORTH_NARROWING = 100
_NOT_SHOWN: Any = object()


class Arguments(dict[str, Any]):
    """A call's arguments by name, shown one to a line."""


class RuleBroken(Exception):
    """Raised by a rule: the input, what came back, why that matters, and a hint.

    `at` narrows the evidence to one place inside the values. Without it, a long `got` and
    `expected` are narrowed to where they first differ.
    """

    def __init__(
        self,
        *,
        why: str,
        hint: str = "",
        given: Any = _NOT_SHOWN,
        got: Any = _NOT_SHOWN,
        expected: Any = _NOT_SHOWN,
        at: Place = (),
    ) -> None:
        super().__init__(why)
        self.why, self.hint, self.at = why, hint, at
        self.given, self.got, self.expected = given, got, expected

    def evidence(self) -> tuple[tuple[str, str], ...]:
        """Labelled lines, such as `("got", 'detail = "opened ta[API_KEY]"')`."""
        result_at = self.at
        if not result_at and self.expected is not _NOT_SHOWN:
            long = len(show(self.expected)) > _WORTH_NARROWING
            result_at = first_difference(self.got, self.expected, same) if long else ()
        if isinstance(self.given, Arguments):
            lines = [("given", f"{name} = {show(value)}") for name, value in self.given.items()]
        else:
            lines = _line("given", self.given, self.at)
        lines += _line("got", self.got, result_at) + _line("expected", self.expected, result_at)
        return tuple(lines)


class Unsure(RuleBroken):
    """Raised by a rule that cannot tell. Unless another rule breaks, the mark is held."""


def show(value: Any) -> str:
    """Plain data as Python would read it, the same on every run, and cut if very long."""
    text = spelled_out(_literal(value, depth=0)[: LONGEST_EVIDENCE + 1])
    return text if len(text) <= LONGEST_EVIDENCE else text[:LONGEST_EVIDENCE] + " ..."


def _line(label: str, value: Any, at: Place) -> list[tuple[str, str]]:
    if value is _NOT_SHOWN:
        return []
    name = ""
    for step in at:
        try:
            value = value[step] if isinstance(value, dict | list | tuple) else {}[step]
        except (LookupError, TypeError):
            break
        name += step if not name and str(step).isidentifier() else f"[{show(step)}]"
    return [(label, f"{spelled_out(name)} = {show(value)}" if name else show(value))]


def _literal(value: Any, depth: int) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if depth > 20:
        return "..."
    if isinstance(value, dict):
        pairs = (f"{_literal(k, depth + 1)}: {_literal(v, depth + 1)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if not isinstance(value, list | tuple | set | frozenset) or not value:
        return repr(value)
    items = [_literal(item, depth + 1) for item in value]
    if isinstance(value, list):
        return f"[{', '.join(items)}]"
    if isinstance(value, tuple):
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    return "{" + ", ".join(sorted(items)) + "}"
