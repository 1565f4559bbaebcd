"""The `[tool.bootcamp]` table of a course's pyproject.toml, checked against one schema."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from bootcamp.errors import InputError


@dataclass(frozen=True, slots=True)
class Limits:
    """What one notebook may use. Seconds are CPU time, so a busy machine changes no verdict."""

    cell_seconds: float = 10
    call_seconds: float = 2
    notebook_seconds: float = 120
    memory_mb: float = 2048
    notebook_mb: float = 50
    cells: float = 2000
    disk_mb: float = 256
    processes: float = 64


@dataclass(frozen=True, slots=True)
class Settings:
    """A course's settings. `table` is all of `[tool.bootcamp]`, for features to read their keys.

    It has been checked against `SCHEMA`.
    """

    limits: Limits = Limits()
    weights: Mapping[str, float] = field(default_factory=dict)
    table: Mapping[str, Any] = field(default_factory=dict)


class Kind(NamedTuple):
    """What a setting's value must be, as a test and in words."""

    fits: Callable[[Any], bool]
    wanted: str


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < float("inf")


_POINTS = Kind(_is_number, "a number, 0 or more")
_LIMIT = Kind(lambda value: _is_number(value) and value > 0, "a number above 0")
_PERCENT = Kind(lambda value: _is_number(value) and value <= 100, "a number from 0 to 100")
_TEXT = Kind(lambda value: isinstance(value, str) and bool(value.strip()), "a text in quotes")
_SWITCH = Kind(lambda value: isinstance(value, bool), "true or false")
_TIME = Kind(
    lambda value: isinstance(value, str) or hasattr(value, "year"), "a date, or a date and time"
)

# In `SCHEMA`, these three keys are placeholders for any chapter, exercise or written question.
_CHAPTER, _EXERCISE, _QUESTION = "ch09", "ch09-e2", "ch09-exit-ticket"
_FORMS = {
    _CHAPTER: r"(?:ch(?:apter)?)?[ _-]?\d{1,3}(?:-.*)?",
    _EXERCISE: r"ch\d+-.+",
    _QUESTION: r"ch\d+-.+",
}

SCHEMA: dict[str, Any] = {
    "limits": {limit.name: _LIMIT for limit in fields(Limits)},
    "weights": {_EXERCISE: _POINTS},
    "written": {_QUESTION: _POINTS},
    "deadlines": {
        "timezone": _TEXT,
        "percent_per_day": _PERCENT,
        "percent_flat": _PERCENT,
        _CHAPTER: _TIME,
    },
    "canvas": {_CHAPTER: _TEXT},
    "brightspace": {_CHAPTER: _TEXT},
    "remote": _TEXT,
    "shared_remote": _SWITCH,
}
"""Every setting. Whether the course has a chapter or an exercise is checked where it is used."""


def read_settings(pyproject: Path) -> Settings | None:
    """A course's settings, or None if this file does not belong to a course."""
    try:
        document = tomllib.loads(pyproject.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{pyproject} cannot be read: {error}") from None
    tools = document.get("tool", {})
    if not isinstance(table := tools.get("bootcamp"), dict):
        return None
    _check(table, SCHEMA, "tool.bootcamp")
    for where, others in (("tool.", tools), ("", document)):
        for name in others.keys() - {"bootcamp"} if where else others:
            if re.fullmatch(r"b[ot]{2,4}.?[camp]{3,5}s?", name, re.IGNORECASE):
                raise InputError(f"[{where}{name}] is not read. Did you mean [tool.bootcamp]?")
    weights = {name.lower(): weight for name, weight in table.get("weights", {}).items()}
    return Settings(Limits(**table.get("limits", {})), weights, table)


def unknown_key(where: str, name: str, known: Collection[str]) -> InputError:
    """The error for an unknown key, which suggests the nearest known one."""
    import difflib

    close = difflib.get_close_matches(name.lower(), known, 1, 0.5)
    nearest = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"[{where}] has no {name!r}.{nearest} Use: {', '.join(known) or 'none'}.")


def _check(table: Mapping[str, Any], schema: Mapping[str, Any], where: str) -> None:
    for name, value in table.items():
        forms = (key for key in schema if re.fullmatch(_FORMS.get(key, "(?!)"), name, re.I))
        kind = schema.get(name) or schema.get(next(forms, ""))
        if kind is None:
            raise _misplaced(where, name) or unknown_key(where, name, schema)
        if isinstance(kind, Kind):
            if not kind.fits(value):
                raise InputError(f"[{where}] {name} must be {kind.wanted}.")
        elif isinstance(value, dict):
            _check(value, kind, f"{where}.{name}")
        else:
            raise InputError(f"[{where}] {name} must be a table, headed [{where}.{name}].")


def _misplaced(where: str, name: str) -> InputError | None:
    """The error for a known key under the wrong heading, or None if the key is unknown.

    This happens when a line is added at the end of the file.
    """
    homes = {f"tool.bootcamp.{key}": t for key, t in SCHEMA.items() if isinstance(t, dict)}
    for home, keys in {"tool.bootcamp": SCHEMA, **homes}.items():
        if name in keys and name not in _FORMS:
            return InputError(f"[{where}] has no {name!r}. It belongs under [{home}].")
    return None
