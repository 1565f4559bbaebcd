"""Reading cases from JSON Lines or CSV, under the names that people give their columns."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bootcamp import kit
from bootcamp.errors import InputError
from bootcamp.evals.evals import Case
from bootcamp.tables import Columns, read_table, read_text

GOLDEN = kit.DATA / "evals" / "golden.jsonl"
COLUMNS = Columns(
    required=["question"],
    optional=["id", "expected", "sources"],
    aliases={
        "question": ["input", "prompt", "query"],
        "expected": ["expected answer", "expected output", "answer", "target", "ideal"],
        "id": ["case id"],
    },
)
_EXAMPLE = '{"id": "hours", "question": "When do you open?", "expected": "nine"}'
_NO_SOURCES = {"", "-", "n/a", "na", "#n/a", "none", "null"}


@dataclass(frozen=True, slots=True)
class OwnCase(Case):
    """A case from a file. Any one of `expected` is right, and `extra` holds the other columns.

    It `should_refuse` if the file gives it `sources`, but none, and no expected answer.
    """

    expected: tuple[str, ...] = ()
    should_refuse: bool = False
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)


def load_cases(path: str | Path = GOLDEN) -> list[Case]:
    """Cases that are judged by their sources alone. Without a path, the kit's golden set."""
    cases = read_cases(path)
    if lacking := [case.id for case in cases if not (case.sources or case.should_refuse)]:
        raise InputError(f"{path}: case {lacking[0]!r} has no sources. Give it some, or [].")
    return [Case(case.id, case.question, case.sources) for case in cases]


def read_cases(path: str | Path) -> list[OwnCase]:
    """Every case in a file, whole. One without an id is named by its position."""
    cases = []
    for number, (place, record) in enumerate(_records(path), 1):
        try:
            cases.append(_case(record, f"case-{number}"))
        except InputError as error:
            raise InputError(f"{path}, {place}: {error}.") from None
    if not cases:
        raise InputError(f"{path} holds no cases. Each needs a question, as in {_EXAMPLE}.")
    if repeated := [name for name, count in Counter(c.id for c in cases).items() if count > 1]:
        raise InputError(f"{path} uses the id {repeated[0]!r} more than once.")
    return cases


def _records(path: str | Path) -> Iterator[tuple[str, Any]]:
    text = read_text(path)
    if re.match(r"\s*\[\s*[{\]]", text):
        yield from ((f"item {n}", item) for n, item in enumerate(_json(text, path, 1), 1))
    elif text.lstrip().startswith("{") or Path(path).suffix.lower() in (".jsonl", ".json"):
        lines = enumerate(text.split("\n"), 1)
        yield from ((f"line {n}", _json(line, path, n)) for n, line in lines if line.strip())
    else:
        yield from ((f"line {row.line}", row.cells) for row in read_table(path, COLUMNS))


def _json(text: str, path: str | Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{path}, line {line} is not JSON: {error.msg}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}, line {first_line} cannot be read: {error}.") from None


def _case(record: Any, default_id: str) -> OwnCase:
    if not isinstance(record, dict):
        raise InputError(f"a case should look like {_EXAMPLE}")
    given = dict(zip(COLUMNS.names_of(record), record.values(), strict=True))
    if not (question := _text(given.get("question"), "question")):
        raise InputError("the case has no question")
    expected, sources = _texts(given.get("expected"), "expected"), _sources(given.get("sources"))
    return OwnCase(
        id=_text(given.get("id"), "id") or default_id,
        question=question,
        sources=sources,
        expected=expected,
        should_refuse="sources" in given and not (sources or expected),
        extra={name: value for name, value in given.items() if name not in COLUMNS.known},
    )


def _sources(written: Any) -> tuple[str, ...]:
    """In a cell they are `a; b`, or `['a', 'b']` as pandas writes a list."""
    if not isinstance(written, str):
        return _texts(written, "sources")
    if not written.lstrip().startswith("["):
        names = [] if written.strip().lower() in _NO_SOURCES else re.split(r"[;|,\n]", written)
        return _texts(names, "sources")
    try:
        return _texts(ast.literal_eval(written.strip()), "sources")
    except (ValueError, SyntaxError, TypeError):
        raise InputError(f"write the sources {written!r:.40} as names, like a; b") from None


def _texts(value: Any, name: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    return tuple(filter(None, (_text(item, name) for item in items)))


def _text(value: Any, name: str) -> str:
    if isinstance(value, float) and (value != value or value.is_integer()):
        value = int(value) if value.is_integer() else None  # pandas writes 4.0 for 4 beside a NaN
    if not isinstance(value, str | int | float | None):
        raise InputError(f"the {name} must be text or a number, not {value!r:.40}")
    return "" if value is None else str(value).strip()
