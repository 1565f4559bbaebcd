"""The `[tool.bootcamp]` table of a course's pyproject.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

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
    """`table` is the whole table, from which each feature reads its own keys."""

    limits: Limits = Limits()
    weights: Mapping[str, float] = field(default_factory=dict)
    table: Mapping[str, Any] = field(default_factory=dict)


def read_settings(pyproject: Path) -> Settings | None:
    """A course's settings, or None if this file does not belong to a course."""
    try:
        document = tomllib.loads(pyproject.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{pyproject} cannot be read: {error}") from None
    table = document.get("tool", {}).get("bootcamp")
    if not isinstance(table, dict):
        return None
    limits, weights = numbers(table, "limits"), numbers(table, "weights")
    known = [limit.name for limit in fields(Limits)]
    for name, value in limits.items():
        if name not in known:
            raise InputError(f"[tool.bootcamp.limits] has no {name!r}. Use: {', '.join(known)}.")
        if not value:
            raise InputError(f"[tool.bootcamp.limits] {name} must be above 0.")
    return Settings(Limits(**limits), {name.lower(): w for name, w in weights.items()}, table)


def numbers(table: Mapping[str, Any], section: str) -> dict[str, float]:
    values = table.get(section, {})
    if not isinstance(values, dict):
        raise InputError(f"[tool.bootcamp] {section} must be a table of names and numbers.")
    for name, value in values.items():
        if type(value) not in (int, float) or not 0 <= value < float("inf"):
            raise InputError(f"[tool.bootcamp.{section}] {name} must be a number, 0 or more.")
    return values
