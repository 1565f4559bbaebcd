"""Where a run's tokens, money and time went."""

import json
from collections.abc import Mapping
from itertools import accumulate
from numbers import Real
from typing import Any

from bootcamp.models import count_tokens
from bootcamp.traces import Event, Trace
from bootcamp.traces.tree import walk
from bootcamp.views import style
from bootcamp.views.blocks import View, table
from bootcamp.views.charts import INK, chart

_PARTS = ("tool definitions", "system", "memory", "history")


def prompt_parts(call: Event) -> dict[str, int]:
    """A model call's input by origin, in tokens as the fakes count them."""
    parts = dict.fromkeys(_PARTS, 0)
    parts["tool definitions"] = count_tokens(json.dumps(call["tools"])) if call["tools"] else 0
    for message in call["prompt"]:
        standing = "memory" if message.get("name") == "memory" else "system"
        part = standing if message["role"] == "system" else "history"
        parts[part] += count_tokens(str(message.get("content") or ""))
    return parts


def prompt_growth(trace: Trace) -> View:
    """One bar for each model call, split by where its input came from."""

    def draw(axes: Any) -> None:
        calls = {str(n): prompt_parts(e) for n, e in enumerate(trace) if e["kind"] == "llm_call"}
        below = [0] * len(calls)
        for part in _PARTS:
            heights = [parts[part] for parts in calls.values()]
            bars = axes.bar(list(calls), heights, bottom=below, label=part)
            below = [a + b for a, b in zip(below, heights, strict=True)]
        axes.bar_label(bars, below)
        axes.set(xlabel="step", ylabel="input tokens")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), reverse=True)

    return chart(draw, "Input tokens of each model call, split by their origin")


def running_cost(trace: Trace, limit: float) -> View:
    """Dollars spent after each model call, against the budget."""

    def draw(axes: Any) -> None:
        spent = [0, *accumulate(call["cost"] for call in trace.of_kind("llm_call"))]
        axes.plot(spent, marker="o", markersize=3, label=f"spent: ${spent[-1]:.4f}")
        axes.axhline(limit, color=style.RED, linestyle="--", label=f"budget: ${limit:g}")
        axes.set(xlabel="model calls", ylabel="dollars", title=trace[-1]["detail"])
        axes.locator_params(axis="x", integer=True)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return chart(draw, "Dollars spent after each model call, against the budget", size=(7, 2.6))


def tool_times(trace: Trace, limit_ms: int) -> View:
    """How long each tool call took, against the time limit."""

    def draw(axes: Any) -> None:
        calls = {f"{n} {e['tool']}": e for n, e in enumerate(trace) if e["kind"] == "tool_call"}
        bars = axes.barh(list(calls), [c["duration_ms"] for c in calls.values()], height=0.6)
        axes.bar_label(bars, [f"error: {call['error']}" for call in calls.values()], padding=4)
        axes.axvline(limit_ms, color=INK, linestyle="--", linewidth=1)
        axes.set(xlabel="milliseconds (dashed: the time limit)", xlim=(0, 1.25 * limit_ms))
        axes.invert_yaxis()

    return chart(draw, "The duration of each tool call, against the time limit", size=(7, 2.2))


def token_counts(counts: Mapping[str, int], yours: Any = None) -> View:
    """Several counts of the same run's input tokens, one bar each, and a learner's own totals."""
    if isinstance(yours, dict) and isinstance(yours.get("input_tokens"), Real):
        counts = {**counts, "your total": yours["input_tokens"]}

    def draw(axes: Any) -> None:
        bars = axes.barh(list(counts), list(counts.values()), height=0.6)
        axes.bar_label(bars, fmt="{:,.0f}", padding=4)
        axes.set(xlabel="input tokens")
        axes.invert_yaxis()

    said = ", ".join(f"{label}: {count:,}" for label, count in counts.items())
    return chart(draw, f"Input tokens. {said}", size=(7, 1.5))


def usage_tree(trace: Trace, most: int = 12) -> View:
    """The first spans that report tokens, each indented under the spans that hold it."""
    nodes = [node for node in walk(trace.events) if trace[node.position].get("input_tokens")]
    top = min((node.depth for node in nodes), default=0)
    rows = (
        {
            "span": "\u2003\u2003" * (node.depth - top) + f"└ {span.get('name') or span['kind']}",
            **{key: span.get(key, "") for key in ("id", "parent", "input_tokens", "output_tokens")},
        }
        for node in nodes[:most]
        for span in [trace[node.position]]
    )
    return table(rows, f"{min(most, len(nodes))} of the {len(nodes)} spans that report tokens")
