"""Runs that come with a result: tau-bench's, Inspect's, and those that `bootcamp eval` saves."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any

from bootcamp.errors import InputError
from bootcamp.traces.events import Event
from bootcamp.traces.formats.chat import as_number, as_text, detail_of, normalised, usage_of
from bootcamp.traces.formats.messages import add_usage, from_messages
from bootcamp.traces.formats.native import check_event
from bootcamp.traces.records import Record, TraceStream, read_as

_INSPECT_GRADES = {"C": 1, "I": 0, "P": 0.5, "N": 0, "yes": 1, "no": 0, "true": 1, "false": 0}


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


def is_saved_run(value: Any) -> bool:
    """The header of a saved run, or one of its results."""
    if not isinstance(value, dict):
        return False
    return "bootcamp_run" in value or {"fingerprint", "trial"} <= value.keys()


def read_saved_run(records: Iterable[Record]) -> Iterator[TraceStream]:
    """A trace for each trial. `meta` has the rest of its result, such as `passed` and `reason`."""
    for record in records:
        meta = dict(record.value)
        with read_as("saved run", record):
            if meta.get("bootcamp_run", 1) != 1:
                raise InputError("this run was saved by a later version. Upgrade the kit.")
            if not (meta.get("trial") and "passed" in meta):
                continue
            said = {"request": meta.get("question"), "decision": meta.get("answer")}
            events = [*map(check_event, meta.pop("events", None) or ())] or [
                {"kind": kind, "detail": as_text(text)} for kind, text in said.items() if text
            ]
        yield TraceStream(f"{meta['case']}-trial-{meta['trial']}", events, meta, record.place)


def is_inspect(value: Any) -> bool:
    """A log of Inspect AI, or one of its samples."""
    if not isinstance(value, dict):
        return False
    return {"eval", "status"} <= value.keys() or {"epoch", "target", "messages"} <= value.keys()


def read_inspect(records: Iterable[Record]) -> Iterator[TraceStream]:
    """A trace for each sample and epoch. It has passed if every one of its scores is full."""
    for record in records:
        samples = record.value.get("samples") if "eval" in record.value else [record.value]
        if not samples:
            raise InputError(f"{record.place}: this log of Inspect's was saved without samples.")
        for sample in samples:
            with read_as("sample of Inspect's", record):
                sample = _with_attachments(sample, sample.get("attachments") or {})
                id = f"{sample['id']}-epoch-{sample['epoch']}"
                trace = TraceStream(
                    id, _inspect_events(sample), _inspect_meta(sample), record.place
                )
            yield trace


def _with_attachments(value: Any, attachments: dict[str, str]) -> Any:
    if isinstance(value, str) and value.startswith("attachment://"):
        return attachments.get(value.removeprefix("attachment://"), value)
    if isinstance(value, list) and attachments:
        return [_with_attachments(item, attachments) for item in value]
    if isinstance(value, dict) and attachments:
        return {key: _with_attachments(item, attachments) for key, item in value.items()}
    return value


def _inspect_meta(sample: dict[str, Any]) -> dict[str, Any]:
    scores = {name: score.get("value") for name, score in (sample.get("scores") or {}).items()}
    meta = {"sample": sample["id"], "epoch": sample["epoch"], "target": sample["target"]}
    grades = [_INSPECT_GRADES.get(str(score), as_number(score)) for score in scores.values()]
    if sample.get("error"):
        meta |= {"passed": False, "reason": sample["error"]["message"]}
    elif grades and all(grade is not None and 0 <= grade <= 1 for grade in grades):
        meta["passed"] = all(grade == 1 for grade in grades)
    return meta | {"scores": scores}


def _inspect_events(sample: dict[str, Any]) -> list[Event]:
    """The sample's conversation, then the calls that it leaves out: a scorer's or a subagent's.

    Only the log's events have each call's usage. They are matched to replies by what was said.
    """
    trace = from_messages(sample["messages"])
    logged = sample.get("events") or ()
    models = [event for event in logged if event["event"] == "model"]
    if not models:
        used = [usage_of(usage) for usage in (sample.get("model_usage") or {}).values()]
        add_usage(trace, {key: sum(u.get(key, 0) for u in used) for one in used for key in one})
        return list(trace)
    replies = [message for message in sample["messages"] if message["role"] == "assistant"]
    for event, reply in zip(trace.of_kind("llm_call"), replies, strict=True):
        if reply.get("source") != "generate":  # such as an example in the prompt
            event["kind"] = "message"
    unmatched: defaultdict[str, deque[Event]] = defaultdict(deque)
    for event in trace:
        unmatched[_likeness(event)].append(event)
    others = []
    for event in _logged_calls(logged):
        if not event.get("scorer") and (same := unmatched[_likeness(event)]):
            same.popleft().update(event)
        else:
            others.append(event)
    # An agent may edit a reply, as `react` does its last. That is the latest call not yet matched.
    spare = [n for n, e in enumerate(others) if e["kind"] == "llm_call" and not e.get("scorer")]
    for event in reversed([event for same in unmatched.values() for event in same]):
        if event["kind"] == "llm_call" and spare:
            event.update(others.pop(spare.pop()))
        elif event["kind"] == "llm_call":
            event["kind"] = "message"
    return [*trace, *others]


def _logged_calls(logged: Iterable[dict[str, Any]]) -> Iterator[Event]:
    scoring: set[str] = set()
    for entry in logged:
        if entry["event"] in ("model", "tool"):
            event = _inspect_call(entry)
            by_scorer = {"detail": f"(scorer) {event['detail']}", "scorer": True}
            yield event | by_scorer if entry.get("span_id") in scoring else event
        elif entry["event"] == "span_begin" and (
            entry.get("type") == "scorers" or entry.get("parent_id") in scoring
        ):
            scoring.add(entry["id"])


def _likeness(event: Event) -> str:
    return as_text([event.get(key) for key in ("kind", "response", "tool_calls", "tool")])


def _inspect_call(logged: dict[str, Any]) -> Event:
    event: Event
    if logged["event"] == "tool":
        (answer,) = normalised([{**logged, "role": "tool", "type": None}])
        event = {"kind": "tool_call", "tool": logged["function"], "result": answer["content"]}
        event |= {"arguments": logged["arguments"], "error": answer.get("error")}
    else:
        output = logged["output"]
        said = [choice["message"] for choice in output["choices"][:1]]
        event = {"kind": "llm_call", **next(iter(from_messages(said)), {})}
        event |= {"model": logged["model"], "error": logged.get("error")}
        event |= {} if logged.get("cache") == "read" else usage_of(output.get("usage"))
    if logged.get("working_time") is not None:
        event["duration_ms"] = round(logged["working_time"] * 1000, 3)
    event = {key: value for key, value in event.items() if value is not None}
    return check_event(event | {"detail": detail_of(event)})
