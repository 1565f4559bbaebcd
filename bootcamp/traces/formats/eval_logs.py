"""Results of tau-bench (Sierra Research): for each trial, a conversation and its reward."""

from collections.abc import Iterable, Iterator
from typing import Any

from bootcamp.traces.formats.messages import from_messages
from bootcamp.traces.formats.records import Record, TraceStream, read_as


def is_tau_bench(value: Any) -> bool:
    return isinstance(value, dict) and "traj" in value


def read_tau_bench(records: Iterable[Record]) -> Iterator[TraceStream]:
    """`meta` has `task_id`, `trial`, `reward`, and the task's `instruction`, `actions`, `outputs`.

    `actions` are the reference calls, each with `name` and `arguments`.
    """
    for record in records:
        with read_as("tau-bench result", record):
            meta = _meta(record.value)
            trace = from_messages(
                record.value["traj"], f"task-{meta['task_id']}-trial-{meta['trial']}"
            )
        yield TraceStream(trace.id, trace.events, meta, record.place)


def _meta(result: dict[str, Any]) -> dict[str, Any]:
    task = (result.get("info") or {}).get("task") or {}  # a trial that crashed has only an error
    actions = task.get("actions") or ()
    return {
        "task_id": result["task_id"],
        "trial": result.get("trial", 0),
        "reward": result["reward"],
        "instruction": task.get("instruction", ""),
        "actions": [{"name": call["name"], "arguments": call["kwargs"]} for call in actions],
        "outputs": task.get("outputs", []),
    }
