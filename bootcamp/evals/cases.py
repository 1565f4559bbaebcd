"""Reading cases from JSON Lines or CSV, under the names that people give their columns."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from bootcamp import kit
from bootcamp.errors import InputError
from bootcamp.evals.checks import read_checks
from bootcamp.evals.evals import Case
from bootcamp.tables import Columns, read_table, read_text

GOLDEN = kit.DATA / "evals" / "golden.jsonl"
COLUMNS = Columns(
    required=["question"],
    optional=["id", "expected", "sources", "checks"],
    aliases={
        "question": ["input", "prompt", "query"],
        "expected": ["expected answer", "expected output", "answer", "target", "ideal"],
        "id": ["case id"],
    },
)
_EXAMPLE = '{"id": "hours", "question": "When do you open?", "expected": "nine"}'
_CHECK_COLUMN = re.compile(r"\s*checks\.", re.IGNORECASE)
_NO_SOURCES = {"", "-", "n/a", "na", "#n/a", "none", "null"}


def load_cases(path: str | Path = GOLDEN) -> list[Case]:
    """The cases in a file, or without a path the kit's golden set. Each must ask for something."""
    cases = read_cases(path)
    if bare := [case.id for case in cases if case.may_answer and not case.extra]:
        raise InputError(
            f"{path}: case {bare[0]!r} has no sources, expected answer or checks. Give it one. "
            "If your own condition needs none, pass run_evals the file's name instead."
        )
    return cases


def read_cases(path: str | Path) -> list[Case]:
    """Every case in a file, even one that is only a question."""
    return _cases(_records(path), str(path))


def parse_cases(records: Iterable[Any]) -> list[Case]:
    """Cases from dicts, each like a line of a file. One without an id is named by its position."""
    return _cases(((f"item {n}", record) for n, record in enumerate(records, 1)), "The list")


def _cases(records: Iterable[tuple[str, Any]], source: str) -> list[Case]:
    cases = []
    for number, (place, record) in enumerate(records, 1):
        try:
            cases.append(_case(record, f"case-{number}"))
        except InputError as error:
            raise InputError(f"{source}, {place}: {error}.") from None
    if not cases:
        raise InputError(f"{source} holds no cases. Each needs a question, as in {_EXAMPLE}.")
    if repeated := [name for name, count in Counter(c.id for c in cases).items() if count > 1]:
        raise InputError(f"{source} uses the id {repeated[0]!r} more than once.")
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


def _case(record: Any, default_id: str) -> Case:
    if not isinstance(record, dict):
        raise InputError(f"a case should look like {_EXAMPLE}")
    given = dict(zip(COLUMNS.names_of(record), record.values(), strict=True))
    if not (question := _text(given.get("question"), "question")):
        raise InputError("the case has no question")
    expected, sources = _texts(given.get("expected"), "expected"), _sources(given.get("sources"))
    extra = {name: value for name, value in given.items() if name not in COLUMNS.known}
    checks = _checks(given)
    if checks and "sources" in given and not (sources or expected):
        checks.setdefault("refuses", True)
    labels = {name.strip().lower(): value for name, value in extra.items()}
    return Case(
        _text(given.get("id"), "id") or default_id,
        question,
        sources,
        expected=expected,
        checks=checks,
        may_answer=not ("sources" in given or expected or checks),
        # These two stay in `extra` as well, where a condition may read them.
        split=_label(labels.get("split")),
        quote=_label(labels.get("quote")),
        extra={name: value for name, value in extra.items() if not _CHECK_COLUMN.match(name)},
    )


def _checks(given: dict[str, Any]) -> dict[str, Any]:
    """From `checks`, and from columns like `checks.budget.cost`, as pandas flattens an object."""
    written = _cell(given.get("checks")) or {}
    read_checks(written)
    checks: dict[str, Any] = deepcopy(dict(written))
    for name, cell in given.items():
        if _CHECK_COLUMN.match(name) and (value := _cell(cell)) is not None:
            *path, last = name.strip().split(".")[1:]
            holder = checks
            for key in path:
                if not isinstance(holder := holder.setdefault(key, {}), dict):
                    raise InputError(f"the check {key!r} is given twice")
            holder[last] = value
    read_checks(checks)
    return checks


def _cell(written: Any) -> Any:
    """The value that a cell spells in JSON or Python, or else its text. A blank cell is None."""
    if not isinstance(written, str):
        return written if written == written else None  # pandas writes NaN for a blank
    for read in (json.loads, ast.literal_eval) if written[:1] in ("[", "{") else (json.loads,):
        with suppress(ValueError, SyntaxError, TypeError):
            return read(written)
    if written[:1] in ("[", "{"):
        raise InputError(f"the check {written!r:.40} is not JSON")
    return written.strip() or None


def _label(value: Any) -> str:
    return "" if isinstance(value, list | dict) else _text(value, "label")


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
