"""A reader's labels of runs, in a JSON Lines file that is rewritten at every change.

A notebook that shows labels also keeps a copy of them in that output. Every label has the time of
its last change, so any copies can be merged: for each run, the newest label counts.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError

COPY = "application/vnd.bootcamp.labels+json"
"""The type of the output in which a notebook keeps its copy."""

_TYPES: dict[str, tuple[type, ...]] = {
    "run": (str,),
    "passed": (bool,),
    "step": (int,),
    "note": (str,),
    "mode": (str,),
    "at": (str,),
}


@dataclass(frozen=True, slots=True)
class Label:
    """What a reader found in one run. `passed` is None until they have said either way.

    `step` is the first wrong step, counted from 1. `other` holds a line's unknown keys.
    """

    run: str
    passed: bool | None = None
    step: int | None = None
    note: str = ""
    mode: str = ""
    at: str = ""
    other: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def is_blank(self) -> bool:
        return self.passed is None and not (self.step or self.note.strip() or self.mode.strip())

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _TYPES} | self.other

    @classmethod
    def from_json(cls, record: Any) -> "Label":
        """Raises ValueError, saying what is wrong, if this is not a label."""
        if not isinstance(record, dict) or record.get("run") is None:
            raise ValueError('it is not an object with a "run"')
        known = {key: record[key] for key in _TYPES if record.get(key) is not None}
        known["run"] = str(known["run"])
        for key, value in known.items():
            if type(value) not in _TYPES[key]:
                raise ValueError(f'its "{key}" is {value!r:.40}, not a {_TYPES[key][0].__name__}')
        return cls(**known, other={k: v for k, v in record.items() if k not in _TYPES})


class Labels:
    """The labels in one file. It is created by the first change.

    Labels that the running notebook was saved with are taken in too, so they survive a move to
    another machine. Iterating gives those that are not blank, in the order of their first change.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        in_file = read_labels(self.path)
        self._labels = merged(in_file, copies_in(_saved_notebook(), self.path.name))
        if self._labels != merged(in_file):
            with suppress(InputError):  # the next change reports it
                self._save()

    def __iter__(self) -> Iterator[Label]:
        return (label for label in self._labels.values() if not label.is_blank)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, run: object) -> bool:
        return isinstance(run, str) and not self[run].is_blank

    def __getitem__(self, run: str) -> Label:
        """A run's label, which is blank if it has none."""
        return self._labels.get(run) or Label(run)

    def set(self, run: str, **changes: Any) -> None:
        """Change a run's `passed`, `step`, `note` or `mode`, and save.

        A wrong step means that the run failed. If the file cannot be written this raises
        InputError, and the change is saved with the next one.
        """
        with suppress(InputError):  # another kernel may have changed this label
            self._labels = merged(self._labels.values(), read_labels(self.path))
        if changes.get("step"):
            changes["passed"] = False
        elif changes.get("passed"):
            changes["step"] = None
        label = replace(self[run], **changes, at=_after(self[run].at))
        self._labels[run] = Label.from_json(label.to_json())
        self._save()

    def rename(self, mode: str, new_name: str) -> None:
        """Give a mode another name. If a mode has that name already, the two become one."""
        for label in list(self):
            if _key(label.mode) == _key(mode):
                self.set(label.run, mode=new_name)

    def modes(self) -> dict[str, list[Label]]:
        """Each failure mode with its labels, commonest first. Case and spacing do not matter."""
        return modes_of(self)

    def modes_found(self) -> list[int]:
        """How many different modes had been seen after each run. Ungrouped failures are skipped."""
        seen: set[str] = set()
        counts = []
        for label in (x for x in self if x.passed or _key(x.mode)):
            seen.add("" if label.passed else _key(label.mode))
            counts.append(len(seen - {""}))
        return counts

    def __repr__(self) -> str:
        return as_text(self) or "No labels yet."

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from bootcamp.reviewer.pictures import label_table

        copy = {"file": self.path.name, "labels": [x.to_json() for x in self._labels.values()]}
        return {"text/html": label_table(self)._repr_html_(), COPY: copy}

    def _save(self) -> None:
        self._labels = merged(self._labels.values(), read_labels(self.path))
        lines = (json.dumps(x.to_json(), ensure_ascii=False) for x in self._labels.values())
        partial = self.path.with_name(f".{self.path.name}.{os.getpid()}.partial")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_text("".join(f"{line}\n" for line in lines), "utf-8", "replace")
            try:
                partial.replace(self.path)
            except PermissionError:  # Windows replaces no file that a virus scanner has open
                self.path.write_bytes(partial.read_bytes())
                partial.unlink()
        except OSError as error:
            raise InputError(f"{self.path} cannot be written: {error.strerror}.") from None


def read_labels(path: Path) -> list[Label]:
    """A file's labels, or none if there is no file. A damaged one is refused, never replaced."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from None
    labels = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            labels += [Label.from_json(json.loads(line))] if line.strip() else []
        except ValueError as error:
            why = "it is not JSON" if isinstance(error, json.JSONDecodeError) else error
            raise InputError(f"{path}, line {number}, is not a label: {why}.") from None
    return labels


def copies_in(document: Any, file: str) -> list[Label]:
    """The labels of that file which a notebook's outputs hold. Anything malformed is left out."""
    found = []
    for cell in _objects(document, "cells"):
        for output in _objects(cell, "outputs"):
            copy = data.get(COPY) if isinstance(data := output.get("data"), dict) else None
            if isinstance(copy, dict) and copy.get("file") == file:
                found += labels_under(copy)
    return found


def labels_under(holder: Any) -> list[Label]:
    """The well-formed labels in an object's list of `labels`."""
    found = []
    for record in _objects(holder, "labels"):
        with suppress(ValueError):
            found.append(Label.from_json(record))
    return found


def merged(*copies: Iterable[Label]) -> dict[str, Label]:
    """For each run, its newest label. If two have the same time, the one given later wins."""
    newest: dict[str, Label] = {}
    for labels in copies:
        for label in labels:
            if label.at >= newest.get(label.run, label).at:
                newest[label.run] = label
    return newest


def modes_of(labels: Iterable[Label]) -> dict[str, list[Label]]:
    """Failed runs' labels by mode, commonest first, each under its commonest spelling."""
    groups: dict[str, list[Label]] = {}
    for label in labels:
        if _key(label.mode) and not label.passed:
            groups.setdefault(_key(label.mode), []).append(label)
    return {
        Counter(" ".join(label.mode.split()) for label in group).most_common(1)[0][0]: group
        for group in sorted(groups.values(), key=len, reverse=True)
    }


def as_text(labels: Iterable[Label]) -> str:
    """The notes under their modes, for a person to read."""
    written = [label for label in labels if not label.is_blank]
    groups = [(f"{mode} ({len(group)})", group) for mode, group in modes_of(written).items()]
    groups.append(("No mode yet", [x for x in written if not (x.passed or _key(x.mode))]))
    groups.append(("Nothing went wrong", [x for x in written if x.passed]))
    return "\n\n".join("\n".join([name, *map(_line, group)]) for name, group in groups if group)


def _line(label: Label) -> str:
    place = f"{label.run}, step {label.step}" if label.step else label.run
    return f"- {place}: {' '.join(label.note.split()) or '(no note)'}"


def _key(mode: str) -> str:
    return " ".join(mode.casefold().split())


def _after(earlier: str) -> str:
    """The time now, or just after `earlier` if that came from a clock that runs ahead."""
    now = datetime.now(UTC)
    with suppress(ValueError, OverflowError):
        now = max(now, datetime.fromisoformat(earlier).astimezone(UTC) + timedelta(milliseconds=1))
    return now.isoformat(timespec="milliseconds")


def _objects(holder: Any, key: str) -> list[dict[str, Any]]:
    items = holder.get(key) if isinstance(holder, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _saved_notebook() -> Any:
    """The running notebook as it was last saved, if it can be found. Colab keeps it in no file."""
    if colab := sys.modules.get("google.colab._message"):
        with suppress(Exception):
            return colab.blocking_request("get_ipynb", timeout_sec=10)["ipynb"]
    for name in (Path(os.environ.get("JPY_SESSION_NAME", "")).name, "notebook.ipynb"):
        with suppress(OSError, ValueError):
            return json.loads(Path(name).read_bytes())
    return None
