"""A loop's memory: its rounds, and the held-back data that has been looked at.

An entry is a plain dict. A `round` holds a candidate and its verdict. A `consumed` entry names
data that has been looked at, and so can no longer give a fair test.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TypeAlias

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.optimisers.gates import Gate, Measurements, gate_failures, require_count

Entry: TypeAlias = dict[str, Any]

_KEYS = {"round": {"grade", "deploy", "failed_gates"}, "consumed": {"period", "covers"}}
_CONSUMED_BY_PROJECT: dict[str, list[str]] = {}


def best_round(entries: Iterable[Entry]) -> Entry | None:
    """The round with the highest grade among those fit to deploy. On a tie, the earliest.

    If the evaluator has become stricter, an early round counts only if it meets the latest limits.
    """
    rounds = [entry for entry in entries if entry["kind"] == "round"]
    gates = announced_gates(rounds)
    fit = [r for r in rounds if r["deploy"] and not gate_failures(r.get("measurements", {}), gates)]
    return max(fit, key=lambda entry: entry["grade"], default=None)


def announced_gates(entries: Sequence[Entry]) -> list[Gate]:
    """The latest limits that an evaluator announced as it became stricter, if it did."""
    notices = [entry["next_gates"] for entry in entries if "next_gates" in entry]
    try:
        return [Gate(**gate) for gate in notices[-1]] if notices else []
    except TypeError:
        raise InputError(f"A memory's next_gates must list gates, not {notices[-1]!r}.") from None


def recall(entries: Sequence[Entry], length: int, *, pinned: bool = True) -> list[Entry]:
    """The last `length` rounds, in order.

    With `pinned`, these are added however old they are: each round that failed a gate, each
    consumed period, and the best round.
    """
    rounds = [entry for entry in entries if entry["kind"] == "round"]
    kept = rounds[max(0, len(rounds) - require_count("A memory's length", length)) :]
    if pinned:
        best = best_round(rounds)
        kept += [e for e in entries if e["kind"] == "consumed" or e["failed_gates"] or e is best]
    identities = set(map(id, kept))
    return [entry for entry in entries if id(entry) in identities]


class Memory:
    """Stores every entry, and puts the ones that `recall` chooses in the agent's prompt.

    With a `path`, entries go to a JSON Lines file. Without one, memories with the same `project`
    share their consumed periods until Python exits, so that making a new one allows no second look.
    """

    def __init__(
        self,
        length: int = 2,
        *,
        pinned: bool = True,
        path: str | Path | None = None,
        project: str = "",
    ) -> None:
        if path and project:
            raise InputError("Give a path or a project. A file already keeps its consumed periods.")
        self.length, self.pinned = require_count("A memory's length", length), pinned
        self.path = Path(path) if path else None
        self._lines: list[str] = []
        self._shared = _CONSUMED_BY_PROJECT.setdefault(project, []) if project else None

    @property
    def entries(self) -> list[Entry]:
        """Copies of all the entries, oldest first, including any that an earlier process stored."""
        lines: list[str | bytes] = [
            *self._stored().splitlines(),
            *(self._shared or ()),
            *self._lines,
        ]
        where = self.path or "The memory"
        return [_read(line, f"{where}, line {n}") for n, line in enumerate(lines, 1) if line]

    def add(self, entry: Entry) -> None:
        """Store an entry, after all the others."""
        stored = _read(line := _written(entry), "The new entry")
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            journals.append(self.path, stored)
        elif self._shared is not None and stored["kind"] == "consumed":
            self._shared.append(line)
        else:
            self._lines.append(line)

    def consume(self, period: str, covers: Iterable[int | str]) -> None:
        """Label data as looked at. `covers` names its parts, such as years or case ids."""
        entry = {"kind": "consumed", "period": period, "covers": _parts_of(covers)}
        if entry not in self.entries:
            self.add(entry)

    def shown(self) -> list[Entry]:
        """The entries that the agent reads, without held-back results, which it could tune to."""
        recalled = recall(self.entries, self.length, pinned=self.pinned)
        return [{k: v for k, v in entry.items() if k != "result"} for entry in recalled]

    def prompt(self) -> str:
        """One JSON object to a line, oldest first."""
        return "\n".join(map(_written, self.shown()))

    def _stored(self) -> bytes:
        return self.path.read_bytes() if self.path and self.path.exists() else b""


def _parts_of(covers: Iterable[int | str]) -> list[int | str]:
    """What a period covers, as a list. A string is refused, or it would be split into letters."""
    if isinstance(covers, str) or not (parts := list(covers)):
        raise InputError(f"List what the period covers, such as years or case ids, not {covers!r}.")
    return parts


def _as_stored(value: Any) -> Any:
    """A value as it reads back from a memory, where a tuple has become a list."""
    return json.loads(_written(value))


def _written(value: Any) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers, which measurements often are
        return value.tolist()
    raise InputError(f"A memory holds JSON's values, not {value!r}.")


def _read(line: str | bytes, where: str) -> Entry:
    """Parse an entry. A damaged line raises, as it may be the one that marks a period consumed."""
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
    parts, asked = _parts_of(covers), _as_stored(dict(frozen))
    with _lock_of(memory.path) if memory.path else nullcontext():
        for earlier in memory.entries:
            if earlier["kind"] == "consumed" and _names(parts) & _names(earlier["covers"]):
                return _repeated(earlier, parts, asked)
        result = {"frozen": asked, "measurements": dict(measure(dict(frozen)))}
        memory.add({"kind": "consumed", "period": period, "covers": parts, "result": result})
    return dict(result["measurements"])


def _lock_of(path: Path) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(f"{path}.lock")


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
