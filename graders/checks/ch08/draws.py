"""Inputs for chapter 8's contracts. Each is made of a few values, so that they collide."""

from typing import Any

from bootcamp.agents.inspection import REQUIRED_FIELDS
from bootcamp.traces import Event
from graders.rules import Draw

_OTHER_KINDS: tuple[str, ...] = (
    "request",
    "decision",
    "tool",
    "llm",
    "api_call",
    "tool_calls",
    "Tool_Call",
    "call",
)
_OTHER_KINDS += ("llm_call_start", "mcp_tool_call", "sub_llm_call")
_KINDS = ("llm_call", "tool_call", "agent", "span", "decision")
_EMPTY: tuple[Any, ...] = (0, 0.0, "", [], {}, False)
_RECORDED = (*_EMPTY, 7, 7, -1, "x", "x", " ", "None", "null", "missing", [None], {"cost": None})
_EXTRAS: tuple[Event, ...] = (
    *({}, {}, {}),
    {"seq": 7, "id": "x"},
    {"parent": None},
    {"error": "down"},
    {"detail": "tool result error cost"},
    {"model": "m", "tool": "t"},
    {"cost": None, "duration_ms": 0},
    {"start_ms": 0, "cached": True},
    {"tools": [], "result_id": 1, "cost_usd": 1, "error_type": "x", "model_id": 1},
    {"raw_result": 1, "last_error": "x", "system_prompt": "x", "cached_input_tokens": 1},
)
# A careless comparison takes the values of one row for each other. There is no id 0 or "", and
# no 1 beside 1.0 or True: the exercises do not say what those mean.
_IDS = (
    ("a", "ab", "b", "A", "ba", "a.b"),
    ("10", "9", "1", "0", "01", "11"),
    ("root", "a", "b", "a/b", "a b", "a,b"),
)
_LONG = "and so on, " * 30
_TOOLS = (("read", "read_logs", "Read"), ("list_alerts", "list_deploys", "alerts"))
ARGUMENTS: tuple[tuple[Event, ...], ...] = (
    ({}, {"n": 0}, {"n": ""}, {"m": 0}),
    ({"n": 1}, {"n": "1"}, {"n": 1.001}, {"N": 1}),
    ({"n": -1}, {"n": -2}, {"n": 2}),
    ({"a": 1, "b": 2}, {"b": 2, "a": 1}, {"a": 2, "b": 1}, {"a": 1}),
    ({"a": "x", "b": 2}, {"b": 2, "a": "x"}, {"a": "x", "b": 3}, {"b": 2}),
    ({"a": "1", "b": "23"}, {"a": "12", "b": "3"}, {"a": "23", "b": "1"}),
    ({"q": "a b"}, {"q": "A b"}, {"q": "a b "}, {"q": "b a"}),
    ({"q": "a, r=b"}, {"q": "a", "r": "b"}, {"q": "a-r-b"}),
    ({"service": "x", "id": 1}, {"service": "x", "id": 2}, {"service": "y", "id": 1}),
    ({"tool": "read"}, {"tool": "read", "error": "x"}, {"tool": "read", "kind": "x"}),
    ({"n": 0.1234561}, {"n": 0.1234562}, {"n": 1_700_000_001}, {"n": 1_700_000_002}),
    tuple({"a": 1, "b": 2, "c": 3, "q": f"{_LONG[:110]}{end}"} for end in "xy"),
)
_TEXTS = (
    *((None, ""), (None, "None"), (None, "null"), ("", " "), ("Up", "up"), ("Up", "Up ")),
    *(("Up", "Up."), ("a b", "b a"), ("a b", "a\nb"), ("down: 503", "down: 504"), ("é", "è")),
)
_DICTS: tuple[tuple[Any, Any], ...] = (
    (None, {}),
    ({"a": 1}, {"b": 1}),
    ({"a": 1}, {"a": "1"}),
    ({"a": -1}, {"a": -2}),
    ({"a": "x"}, {"a": "X"}),
    ({"a": 1}, {"a": 1, "b": None}),
    ({"a": 1, "b": 2}, {"a": 2, "b": 1}),
    ({"a": [1, 2]}, {"a": [2, 1]}),
    ({"a": [{"b": {"c": [[{"d": 1}]]}}]}, {"a": [{"b": {"c": [[{"d": 2}]]}}]}),
    *(({name: 1}, {name: 2}) for name in ("id", "cost", "duration_ms")),
)
_RESULTS: tuple[tuple[Any, Any], ...] = (
    *((None, 0), (None, False), (None, []), ([], {}), ([], ""), (0, ""), ([], [None])),
    *((7, "7"), (7, [7]), (7, 7.000000001), ([1, 2], [2, 1]), ([1], [1, 1]), (["a"], {"a": 1})),
    *(([1, "a", None], [1, None, "a"]), ([1, 2.5], [1, 2.25]), (1_700_000_001, 1_700_000_002)),
)
LOOKALIKES = {
    "tool": _TEXTS[:6],
    "response": (*_TEXTS, (f"{_LONG}yes{_LONG}", f"{_LONG}not{_LONG}")),
    "error": _TEXTS,
    "arguments": _DICTS,
    "result": (*_TEXTS, *_DICTS, *_RESULTS, ([*range(60), 1], [*range(60), 2])),
}
"""For each field of a step, pairs of values that differ, but only just."""
_NOISE = (
    *("id", "parent", "seq", "start_ms", "duration_ms", "cost", "input_tokens", "output_tokens"),
    *("model", "prompt", "tools", "tool_calls", "detail", "name", "error_type", "results"),
    "raw_result",
)


def _reversed(value: Any) -> Any:
    """An equal value, in which each dict has its keys in the opposite order."""
    if isinstance(value, dict):
        return {name: _reversed(item) for name, item in reversed(value.items())}
    return list(map(_reversed, value)) if isinstance(value, list) else value


def patchy_steps(draw: Draw, size: int) -> list[Event]:
    """Steps that are whole, lack a field or two, or lack nearly all. A long run is padded."""
    events: list[Event] = []
    for _ in range(size):
        if not draw.chance(4 / size):
            events.append({"kind": "request"})
            continue
        kind = draw.choice(("llm_call", "tool_call", "tool_call"))
        names = REQUIRED_FIELDS[kind]
        event: Event = dict(zip(names, draw.choices(_RECORDED, k=len(names)), strict=True))
        event["error"] = draw.choice((None, None, "down", "down", event["error"]))
        for name in draw.choices(names, k=draw.choice((0, 0, 1, 1, 1, 2, 3, 12))):
            event[name] = None
            if draw.chance(0.6):
                del event[name]
        kind = draw.choice(_OTHER_KINDS) if draw.chance(0.2) else kind
        event = {"kind": kind} | draw.choice(_EXTRAS) | event
        if draw.chance(0.2):
            event = draw.choice([{"kind": kind}, *events[-3:]])
        events.append(_reversed(event) if draw.chance(0.3) else event)
    return events


def spans(draw: Draw, size: int) -> list[Event]:
    """A forest, from flat to one long chain, whose spans often have the same numbers."""
    names = [*draw.shuffled(draw.choice(_IDS)), *(f"s{n}" for n in range(size))]
    lost, ids = names[0], names[1 : size + 1]
    chained, reporting = draw.choice((0, 0.3, 0.6, 1)), draw.choice((0.25, 0.5, 0.9))
    if size > 8 and draw.chance(0.5):
        chained, reporting = 1, 0
    tokens = draw.choices((0, 0, 1, 7, 90, 250_001), k=2)
    events: list[Event] = []
    for n, name in enumerate(ids):
        event: Event = {"kind": draw.choice(_KINDS), "id": name}
        if n and draw.chance(chained):
            event["parent"] = ids[n - 1]
        elif draw.chance(0.9):
            event["parent"] = draw.choice([None, lost, *ids[:n], *ids[: min(n, 2)] * 2])
        # Usage at both ends makes the first span's fate turn on a search to the very last.
        if draw.chance(reporting) or (reporting < 0.5 and n in (0, size - 1)):
            event["input_tokens"], event["output_tokens"] = draw.choices(tokens, k=2)
        elif draw.chance(0.1):
            event[draw.choice(("output_tokens", "max_input_tokens", "input_tokens_limit"))] = 3
        if draw.chance(0.5):
            event["cost"] = draw.choice((0, 0.000001, 0.000123, 0.000123, 2, 1.234567))
        if draw.chance(0.2):
            event |= draw.choice(
                ({"error": "down"}, {"error": None}, {"model": "m"}, {"tool": "t"})
            )
        if n > 1 and reporting and draw.chance(0.15):
            event = events[-1] | {"id": name}
        events.append(event)
    return draw.choice((events, events[::-1], draw.shuffled(events), draw.shuffled(events)))


def retried_calls(draw: Draw, size: int) -> tuple[list[Event], float]:
    """A few requests, nearly the same, that fail and work by turns. Most failures get a retry."""
    limit = draw.choice((1, 2.5, 9, 100, 700, 5000, 60_000))
    tools, arguments = draw.choice(_TOOLS), draw.choice(ARGUMENTS)
    asks = [(tools[0], each) for each in draw.few(arguments, 4)]
    asks.append((draw.choice(tools), asks[0][1]))
    quick, slow = (0, limit / 2, limit - 1e-5), (limit, limit, limit + 0.001, limit * 10)

    def call(ask: tuple[str, Event], fails: bool) -> Event:
        is_slow = fails and draw.chance(0.5)
        is_loud = fails and (not is_slow or draw.chance(0.3))
        return {
            "kind": "tool_call",
            "tool": ask[0],
            "arguments": _reversed(ask[1]) if draw.chance(0.3) else ask[1],
            "result": draw.choice((None, [], [1], 0, "error", {"error": "x"})),
            "duration_ms": draw.choice(slow if is_slow else quick),
            "error": draw.choice(("down", "timed out", "None", "0")) if is_loud else None,
        }

    count = min(size, 7)
    made = [(draw.choice(asks), draw.chance(0.8 - 0.6 * n / count)) for n in range(count)]
    events = [call(*each) for each in made]
    for event in events:
        if draw.chance(0.15):
            event |= draw.choice(
                ({"id": "x"}, {"id": 4}, {"seq": 9}, {"cost": 0}, {"parent": None})
            )
    if events and draw.chance(0.3):
        events.append(draw.choice(events[:2]))
    # A step of another kind may hold a call's fields, but never those of one that worked: the
    # text does not say whether that would be a retry.
    others: list[Event] = [{"kind": "decision"}, {"kind": "llm_call", "tool": tools[0]}]
    others.append(call(asks[0], True) | {"kind": draw.choice(("llm_call", *_OTHER_KINDS))})
    for _ in range(draw.randrange(3)):
        events.insert(draw.randint(0, len(events)), draw.choice(others))
    gap = draw.randint(0, len(events))
    events[gap:gap] = [{"kind": "request"}] * (size - count)
    return events, limit


def two_runs(draw: Draw, size: int) -> tuple[list[Event], list[Event]]:
    """A run, and a copy with a change or two that may or may not count."""
    kinds = draw.choices((*_KINDS, *_OTHER_KINDS), k=2)
    names = draw.sample([*LOOKALIKES], 3)
    pairs = {name: draw.choice(LOOKALIKES[name]) for name in names}
    if draw.chance(0.3):
        inner = {"c": 2, "d": "x"}
        pairs["arguments"] = pairs["result"] = ({"a": [1, {"c": 2, "d": 3}], "b": inner},) * 2
    steps: list[Event] = [
        {"kind": draw.choice(kinds)} | {name: draw.choice(pairs[name]) for name in names[:count]}
        for count in draw.choices(range(4), k=3)
    ]
    before = [{"kind": "request"}] * (size - 6) + draw.choices(steps, k=min(size, 6))
    after = [_reversed(step) if draw.chance(0.5) else step for step in before]
    for _ in range(draw.choice((1, 2, 2, 3))):
        if not after:
            break
        n = draw.randrange(max(0, len(after) - 6), len(after))
        step, (one, other) = after[n], draw.sample(names, 2)
        match draw.randrange(12):
            case 0 | 1 | 2 | 3:
                old, new = pairs[one]
                after[n] = step | {one: new if step.get(one) == old else old}
            case 4:
                after[n] = step | {one: step.get(other), other: step.get(one)}
            case 5:
                after[n] = {name: value for name, value in step.items() if name != one}
            case 6:
                after[n] = step | {"kind": draw.choice((*kinds, step["kind"].upper()))}
            case 7:
                after[n : n + 1] = draw.choice(([], [step, step], [draw.choice(steps), step]))
            case 8:
                after = draw.choice((after[:n], after[:-1], after[:n] + after[n:][::-1]))
            case _:
                after[n] = {one: None} | step | dict.fromkeys(draw.choices(_NOISE, k=4), 99 - n)
    return (before, after) if draw.chance(0.5) else (after, before)
