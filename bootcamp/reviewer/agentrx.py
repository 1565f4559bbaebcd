"""AgentRx: real runs of a shop's support agent, and where its authors say each went wrong."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bootcamp import datasets
from bootcamp.errors import InputError
from bootcamp.reviewer.runs import read_runs
from bootcamp.traces import Trace
from bootcamp.traces.runs import conversation, passed

NAME = "agentrx"
_FAILED = "data/tau_retail/tau_dataset_failed.json"
_HUNDRED = "data/tau_retail/tau_dataset_full.json"
_LABELS = "data/ground_truth/tau_ground_truth.json"
_POLICY = "data/policies/retail_policy.txt"
_CHANGES = ("cancel_", "modify_", "return_", "exchange_")


@dataclass(frozen=True, slots=True)
class Failure:
    """One thing that the authors found wrong. Each run has one root cause, not always its first."""

    step: int
    category: str
    reason: str
    is_root_cause: bool


@dataclass(frozen=True, slots=True, repr=False)
class AgentRx:
    """`runs` are 100 runs, passed and failed. `failed` are the 29 that have `failures`, by id.

    27 runs are in both lists. Without the data everything is empty, and this counts as false.
    """

    runs: list[Trace] = field(default_factory=list)
    failed: list[Trace] = field(default_factory=list)
    failures: dict[str, list[Failure]] = field(default_factory=dict)
    policy: str = ""

    def run(self, name: str) -> Trace:
        """The run with this id, from either list."""
        for run in (*self.runs, *self.failed):
            if run.id == name:
                return run
        raise InputError(f"There is no run {name!r}. An id looks like 'task-12'.")

    def listing(self) -> list[dict[str, Any]]:
        """For each run in either list: its `id`, whether it `passed`, its `kind` and its `steps`.

        The kind is the last change that its task expects, or "no change".
        """
        return [
            {"id": r.id, "passed": passed(r), "kind": _kind(r), "steps": len(conversation(r))}
            for r in {run.id: run for run in (*self.runs, *self.failed)}.values()
        ]

    def __bool__(self) -> bool:
        return bool(self.runs)

    def __repr__(self) -> str:
        return f"AgentRx: {len(self.runs)} runs, and {len(self.failed)} labelled failed runs"


def load() -> AgentRx:
    """The data, if it has been fetched. A run's id is `task-N`."""
    if not (place := datasets.folder(NAME)):
        return AgentRx()
    failures = {
        f"task-{run['trajectory_id']}": [
            Failure(
                found["step_number"],
                found["failure_category"],
                found["step_reason"],
                found["failure_id"] == run["root_cause"]["failure_id"],
            )
            for found in run["failures"]
        ]
        for run in json.loads((place / _LABELS).read_bytes())
    }
    policy = (place / _POLICY).read_text(encoding="utf-8")
    return AgentRx(_runs(place / _HUNDRED), failed_runs(place), failures, policy)


def failed_runs(place: Path) -> list[Trace]:
    """Just the 29 failed runs, from the set's folder."""
    return _runs(place / _FAILED)


def _runs(path: Path) -> list[Trace]:
    return [replace(run, id=f"task-{run.meta['task_id']}") for run in read_runs(path)]


def _kind(run: Trace) -> str:
    names = [action["name"] for action in run.meta["actions"]]
    last = next((name for name in reversed(names) if name.startswith(_CHANGES)), "no_change")
    return " ".join(word for word in last.split("_") if word not in ("pending", "delivered"))
