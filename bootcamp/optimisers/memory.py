"""A loop's memory: its rounds, and the held-back data that has been looked at.

An entry is a plain dict. A `round` holds a candidate and its verdict. A `consumed` entry names
data that has been looked at, and so can no longer give a fair test.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeAlias

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.optimisers.gates import Measurements, require_count

Entry: TypeAlias = dict[str, Any]

_KEYS = {"round": {"grade", "deploy", "failed_gates"}, "consumed": {"period", "covers"}}


def best_round(entries: Iterable[Entry]) -> Entry | None:
    """The highest grade among rounds fit to deploy. Of equals, the earliest."""
    fit = [entry for entry in entries if entry["kind"] == "round" and entry["deploy"]]
    return max(fit, key=lambda entry: entry["grade"], default=None)


def recall(entries: Sequence[Entry], length: int, *, pinned: bool = True) -> list[Entry]:
    """The last `length` rounds, in order.

    With `pinned`, also every failed gate, every consumed period and the best round, however old.
    """
    rounds = [entry for entry in entries if entry["kind"] == "round"]
    kept = rounds[max(0, len(rounds) - require_count("A memory's length", length)) :]
    if pinned:
        best = best_round(rounds)
        kept += [e for e in entries if e["kind"] == "consumed" or e["failed_gates"] or e is best]
    identities = set(map(id, kept))
    return [entry for entry in entries if id(entry) in identities]


class Memory:
    """Every entry is stored, in a JSON Lines file if given a `path`. Only prompts forget."""

    def __init__(self, length: int = 2, *, pinned: bool = True, path: str | Path | None = None):
        self.length, self.pinned = require_count("A memory's length", length), pinned
        self.path = Path(path) if path else None
        self._lines: list[str] = []

    @property
    def entries(self) -> list[Entry]:
        """Copies of all of them, oldest first, including any that an earlier process stored."""
        lines: list[str | bytes] = [*self._stored().splitlines(), *self._lines]
        where = self.path or "The memory"
        return [_read(line, f"{where}, line {n}") for n, line in enumerate(lines, 1) if line]

    def add(self, entry: Entry) -> None:
        """Store an entry, after all the others."""
        stored = _read(line := _written(entry), "The new entry")
        if self.path is None:
            self._lines.append(line)
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        journals.append(self.path, stored)

    def consume(self, period: str, covers: Iterable[int | str]) -> None:
        """Label data as looked at. `covers` names its parts, such as years or case ids."""
        entry = {"kind": "consumed", "period": period, "covers": parts_of(covers)}
        if entry not in self.entries:
            self.add(entry)

    def shown(self) -> list[Entry]:
        """What the agent reads. A held-back result stays out, or the agent could tune to it."""
        recalled = recall(self.entries, self.length, pinned=self.pinned)
        return [{k: v for k, v in entry.items() if k != "result"} for entry in recalled]

    def prompt(self) -> str:
        """One JSON object to a line, oldest first."""
        return "\n".join(map(_written, self.shown()))

    def _stored(self) -> bytes:
        return self.path.read_bytes() if self.path and self.path.exists() else b""


def parts_of(covers: Iterable[int | str]) -> list[int | str]:
    """What a period covers, as a list. One string would pass for a list of its letters."""
    if isinstance(covers, str) or not (parts := list(covers)):
        raise InputError(f"List what the period covers, such as years or case ids, not {covers!r}.")
    return parts


def as_stored(value: Any) -> Any:
    """A value as it reads back from a memory, where a tuple has become a list."""
    return json.loads(_written(value))


def _written(value: Any) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers, which measurements often are
        return value.tolist()
    raise InputError(f"A memory holds JSON's values, not {value!r}.")


def _read(line: str | bytes, where: str) -> Entry:
    """A damaged line is never skipped: it may be the one that says a period is consumed."""
    try:
        entry: Entry = json.loads(line)
        if _KEYS[entry["kind"]] <= entry.keys():
            return entry
    except (ValueError, LookupError, TypeError):
        pass
    shapes = "; or ".join(f"kind {kind!r} with {sorted(keys)}" for kind, keys in _KEYS.items())
    raise InputError(f"{where} is not a memory entry. Each is a JSON object of {shapes}.")


class Consumed(InputError):
    """The period has been looked at, so a result on it would no longer be a fair test."""


def look_once(
    memory: Memory,
    period: str,
    covers: Iterable[int | str],
    frozen: Mapping[str, Any],
    measure: Callable[[dict[str, Any]], Measurements],
) -> Measurements:
    """Measure a frozen candidate on held-back data, and store that the data is now consumed.

    Asking again about the same candidate repeats the stored result, which reveals nothing new.
    Any other use of any part of `covers`, under any name, raises `Consumed`.
    """
    from filelock import FileLock

    parts, asked = parts_of(covers), as_stored(dict(frozen))
    with FileLock(f"{memory.path}.lock") if memory.path else nullcontext():
        for earlier in memory.entries:
            if earlier["kind"] == "consumed" and _names(parts) & _names(earlier["covers"]):
                return _repeated(earlier, parts, asked)
        result = {"frozen": asked, "measurements": dict(measure(dict(frozen)))}
        memory.add({"kind": "consumed", "period": period, "covers": parts, "result": result})
    return dict(result["measurements"])


def _repeated(earlier: Entry, parts: list[int | str], frozen: Mapping[str, Any]) -> Measurements:
    result = earlier.get("result")
    if result and result["frozen"] == frozen and _names(parts) == _names(earlier["covers"]):
        return dict(result["measurements"])
    raise Consumed(
        f"The {earlier['period']!r} period is consumed: it has been looked at, and whatever was "
        "chosen since may have been fitted to it. Test on data that nobody has seen."
    )


def _names(parts: Iterable[int | str]) -> set[str]:
    return set(map(str, parts))
