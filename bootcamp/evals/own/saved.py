"""A saved run: a header line, then a line for each result as it arrives."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.evals.own.plan import Plan
from bootcamp.evals.own.trials import Task
from bootcamp.redaction import Redactor
from bootcamp.redaction.fingerprints import fingerprint

VERSION = 1
_MARK = "bootcamp_run"


@dataclass
class SavedRun:
    """`results` are by a case's fingerprint and trial. Events stay on disk."""

    path: Path
    header: dict[str, Any]
    redactor: Redactor | None = None
    results: dict[tuple[str, int], dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def start(cls, path: Path, plan: Plan, redactor: Redactor | None) -> SavedRun:
        """A new file. An old one is never overwritten: its results were paid for."""
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise InputError(f"{path} exists. Give another name, or --resume it.") from None
        started = datetime.now(UTC).isoformat(timespec="seconds")
        run = cls(path, {_MARK: VERSION, "started": started, **_settings(plan)}, redactor)
        journals.append(path, run.clean(run.header))
        return run

    @classmethod
    def read(cls, path: Path, redactor: Redactor | None = None) -> SavedRun:
        records = journals.records(path)
        if (header := next(records, {})).get(_MARK) != VERSION:
            raise InputError(f"{path} is not a saved run in version {VERSION} of the format.")
        run = cls(path, header, redactor)
        for record in records:
            if not _is_result(record):
                raise InputError(f"{path} is damaged: result {len(run.results) + 1} is not one.")
            run._keep(record)
        return run

    def require_same(self, plan: Plan, *names: str) -> None:
        """Insist that the plan agrees with this run on these settings."""
        now = _settings(plan)
        for name in names:
            if fingerprint(self.header.get(name)).shape != fingerprint(now[name]).shape:
                was = "other cases" if name == "cases" else f"--{name} {self.header.get(name)}"
                raise InputError(f"{self.path} was run with {was}. Use the same, or start afresh.")

    def add(self, task: Task, result: dict[str, Any]) -> None:
        place = {"case": task.case.id, "fingerprint": task.fingerprint, "trial": task.trial}
        record = self.clean(place | result)
        journals.append(self.path, record)
        self._keep(record)

    def passes(self) -> dict[str, list[bool]]:
        """Whether each finished trial passed, by its case's fingerprint."""
        found: dict[str, list[bool]] = {}
        for (case, trial), result in self.results.items():
            if trial:
                found.setdefault(case, []).append(result["passed"])
        return found

    def clean(self, value: Any) -> Any:
        return self.redactor(value) if self.redactor else value

    def _keep(self, record: dict[str, Any]) -> None:
        record.pop("events", None)
        self.results[record.pop("fingerprint"), record["trial"]] = record


def _settings(plan: Plan) -> dict[str, Any]:
    cases = fingerprint(sorted(plan.fingerprints)).shape
    return {
        "agent": plan.agent,
        "condition": plan.condition,
        "timeout": float(plan.timeout),
        "cases": cases,
    }


def _is_result(record: dict[str, Any]) -> bool:
    match record:
        case {"fingerprint": str(), "trial": 0, "constants": list()}:
            return True
        case {"fingerprint": str(), "trial": int(), "passed": bool(), "reason": str(), "bucket": _}:
            return True
    return False
