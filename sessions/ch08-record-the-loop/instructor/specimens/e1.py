from bootcamp.agents.inspection import REQUIRED_FIELDS


def required(event):
    return REQUIRED_FIELDS.get(event["kind"], [])


def is_missing(event, name):
    return name not in event or (event[name] is None and name not in ("result", "error"))


def lacking(event):
    return [name for name in required(event) if is_missing(event, name)]


def missing_fields(events):
    return {n: lacking(event) for n, event in enumerate(events) if lacking(event)}


# %% right: sorted names
def lacking(event):
    return sorted(name for name in required(event) if is_missing(event, name))


# %% right: a difference of sets
def lacking(event):
    kept = {name for name, value in event.items() if value is not None or name == "error"}
    return set(required(event)) - kept - ({"result"} & set(event))


# %% right: a defaultdict, filled backwards
from collections import defaultdict


def missing_fields(events):
    found = defaultdict(list)
    for n in reversed(range(len(events))):
        for name in required(events[n]):
            if is_missing(events[n], name):
                found[n].append(name)
    return found


# %% wrong complete: lists every step
def missing_fields(events):
    return {n: lacking(event) for n, event in enumerate(events)}


# %% wrong complete: any None is missing
def is_missing(event, name):
    return event.get(name) is None


# %% wrong absent: never asks for error or result
def is_missing(event, name):
    return name not in ("result", "error") and event.get(name) is None


# %% wrong absent: counts from 1
def missing_fields(events):
    return {n: lacking(event) for n, event in enumerate(events, 1) if lacking(event)}


# %% wrong null: looks only for the key
def is_missing(event, name):
    return name not in event


# %% wrong empty: takes falsy for missing
def is_missing(event, name):
    return name not in event or (not event[name] and name not in ("result", "error"))


# %% wrong every: one name for each step
def missing_fields(events):
    return {n: lacking(event)[:1] for n, event in enumerate(events) if lacking(event)}


# %% wrong every: finds positions with index
def missing_fields(events):
    return {events.index(event): lacking(event) for event in events if lacking(event)}


# %% wrong kinds: whatever is not a model call is a tool call
def required(event):
    return REQUIRED_FIELDS["llm_call" if event["kind"] == "llm_call" else "tool_call"]


# %% wrong kinds: filters before it counts
def missing_fields(events):
    calls = [event for event in events if required(event)]
    return {n: lacking(event) for n, event in enumerate(calls) if lacking(event)}


# %% wrong every: excuses a call that failed
def missing_fields(events):
    return {n: lacking(e) for n, e in enumerate(events) if lacking(e) and not e.get("error")}


# %% wrong every: takes the position from seq
def missing_fields(events):
    return {e.get("seq", n + 1) - 1: lacking(e) for n, e in enumerate(events) if lacking(e)}


# %% wrong kinds: takes any other call for a tool call
def missing_fields(events):
    steps = [e | {"kind": "tool_call"} if e["kind"] == "api_call" else e for e in events]
    return {n: lacking(step) for n, step in enumerate(steps) if lacking(step)}


# %% wrong kinds: tells a tool call by its fields
def required(event):
    return REQUIRED_FIELDS.get("tool_call" if "tool" in event else event["kind"], [])


# %% wrong every: passes over a step that has only its kind
def lacking(event):
    return [name for name in required(event) if len(event) > 1 and is_missing(event, name)]


# %% wrong together: takes the word None for the value
def is_missing(event, name):
    return name not in event or (str(event[name]) == "None" and name not in ("result", "error"))


# %% wrong every: wants no cost of a call that read no tokens
def lacking(event):
    excused = ["cost"] if event.get("input_tokens") == 0 else []
    return [name for name in required(event) if is_missing(event, name) and name not in excused]


# %% wrong kinds: goes by the end of the kind
def required(event):
    kinds = [kind for kind in REQUIRED_FIELDS if event["kind"].endswith(kind)]
    return REQUIRED_FIELDS[kinds[0]] if kinds else []
