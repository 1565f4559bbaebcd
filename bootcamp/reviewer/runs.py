"""Preparing runs for reading: sampling them, numbering their steps, and testing a check on them."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import Any, TypeAlias

from bootcamp.errors import InputError
from bootcamp.judges.agreement import Agreement, agreement
from bootcamp.judges.rulings import GateFunction, ruling_of
from bootcamp.reviewer.labels import Labels
from bootcamp.traces import Trace
from bootcamp.traces.runs import conversation, has_failed

Runs: TypeAlias = str | PathLike[str] | Iterable[Trace]
"""A trace file, or traces."""
Step: TypeAlias = dict[str, Any]

_ROLES = {"instruction": "system", "request": "user", "llm_call": "agent", "tool_call": "tool"}


def read_runs(source: Runs) -> list[Trace]:
    """The runs, each with an id of its own: the second with an id gets ` #2` after it."""
    if isinstance(source, str | PathLike):
        from bootcamp.traces.formats.reading import read_traces

        source = read_traces(source)
    seen: Counter[str] = Counter()
    runs = []
    for run in [source] if isinstance(source, Trace) else source:
        if not isinstance(run, Trace):
            raise InputError(f"Give a trace file or a list of traces. This holds {run!r:.60}.")
        seen[run.id] += 1
        runs.append(run if seen[run.id] == 1 else replace(run, id=f"{run.id} #{seen[run.id]}"))
    return runs


def sample(source: Runs, count: int, *, failed: bool = False, seed: int = 0) -> list[Trace]:
    """`count` runs at random, or all if there are fewer. A larger count keeps the first ones.

    With `failed`, only runs that failed or, where the file gives no result, that have an error.
    """
    if count < 1:
        raise InputError(f"A sample needs at least one run, not {count}.")
    runs = [run for run in read_runs(source) if not failed or has_failed(run)]
    random.Random(seed).shuffle(runs)
    return runs[:count]


def steps_of(run: Trace) -> list[Step]:
    """A run as plain dicts, each with `step` (from 1), `role`, `text` and `calls`.

    The usual roles are system, user, agent and tool. `calls` lists the tools that the agent asks
    for, each with its `name` and `arguments`. A tool's step also has `tool` and `arguments`, and
    its text is the result. A step that went wrong has `error`.
    """
    from bootcamp.traces.formats.chat import as_text

    steps = []
    for number, event in enumerate(conversation(run), 1):
        kind, text = str(event.get("kind", "event")), event.get("detail")
        calls = event.get("tool_calls")
        calls = [c for c in calls if isinstance(c, dict)] if isinstance(calls, list) else []
        step = {"step": number, "role": _ROLES.get(kind, kind), "text": "", "calls": calls}
        if kind == "tool_call" and "tool" in event:
            step |= {"tool": event["tool"], "arguments": event.get("arguments")}
            text = event.get("result", "" if event.get("error") else text)
        elif kind == "llm_call" and (event.get("response") or calls):
            text = event.get("response")
        if event.get("error"):
            step["error"] = as_text(event["error"])
        steps.append(step | {"text": "" if text is None else as_text(text)})
    return steps


def measure(check: GateFunction[Trace], source: Runs, labels: Labels, mode: str = "") -> Agreement:
    """How far a check or a judge agrees with the labels, on the runs that have one.

    `check` takes a run, and returns True if it is good. With `mode`, only that mode's runs count
    as bad, and failures that have no mode yet are left out.
    """
    truth = {label.run: label.passed for label in labels if label.passed is not None}
    if mode:
        modes = {name.casefold(): group for name, group in labels.modes().items()}
        if not (group := modes.get(" ".join(mode.casefold().split()))):
            raise InputError(f"No label has the mode {mode!r}. They have: {list(modes)}.")
        truth = {label.run: True for label in labels if label.passed or label.mode.strip()}
        truth |= {label.run: False for label in group}
    if not (runs := [run for run in read_runs(source) if run.id in truth]):
        raise InputError(f"None of these runs is marked as right or wrong in {labels.path}.")
    return agreement([truth[run.id] for run in runs], [ruling_of(check, run) for run in runs])
