"""Stand-ins for the model that searches for a strategy, and for the one that judges it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from bootcamp.models import Message, Reply, ToolCall, ToolSpec, simulated_reply, texts_of
from bootcamp.optimisers import Entry, Gate
from bootcamp.optimisers.proposals import gates_in, preferred
from bootcamp.worlds.market.backtester import RANGES

GOAL = "average_return"
OPENING = {"window": [50, 100, 150], "rising": [0.5, 0.75, 1.0], "falling": [0.0, 0.25]}


class FakeSearcher:
    """Screens strategies near the best that it remembers, and deploys the highest average.

    It keeps to a limit only while its memory shows that limit being broken.
    """

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        rounds, last = _remembered(messages), messages[-1]
        limits = gates_in(gate for entry in rounds for gate in entry["failed_gates"])
        seen = json.loads(last["content"]) if last["role"] == "tool" else None
        calls, text = [], ""
        if seen is None:
            calls = [ToolCall("screen", _plan(rounds, limits))]
        elif rows := seen.get("strategies"):
            choice = rows[preferred(rows, GOAL, limits)]
            calls = [ToolCall("deploy", {name: choice[name] for name in RANGES})]
        elif "error" in seen:
            text = f"I deployed nothing: {seen['error']}"
        else:
            text = "I deployed the highest average return within the limits that I know."
        return simulated_reply("fake-searcher-1", messages, text, tools=tools, tool_calls=calls)


def _remembered(messages: Sequence[Message]) -> list[Entry]:
    system = "\n".join(texts_of(messages, "system"))
    entries = [json.loads(line) for line in system.split("\n") if line.startswith('{"')]
    return [entry for entry in entries if entry["kind"] == "round"]


def _plan(rounds: list[Entry], limits: list[Gate]) -> dict[str, Any]:
    if not (tried := [entry for entry in rounds if entry["candidate"]]):
        return OPENING
    base = tried[preferred([entry["measurements"] for entry in tried], GOAL, limits)]["candidate"]
    note = rounds[-1]["next_step"]
    steps = _bolder(**base) if re.search(r"\b(raise|higher)\b", note, re.I) else _nearby(**base)
    plan: dict[str, Any] = {name: _allowed(name, values) for name, values in steps.items()}
    if years := re.findall(r"\b\d{4}\b", note.partition("Concentrate on")[2]):
        plan["years"] = [int(year) for year in years]
    return plan


def _bolder(window: int, rising: float, falling: float) -> dict[str, list[float]]:
    """The shortest way to a higher return is a bigger bet on the same idea."""
    return {"window": [window], "rising": [rising, 2 * rising], "falling": [falling, rising]}


def _nearby(window: int, rising: float, falling: float) -> dict[str, list[float]]:
    return {
        "window": [window - 25, window, window + 25],
        "rising": [0.8 * rising, rising, 1.15 * rising, 1.5 * rising],
        "falling": [falling - 0.25, falling, falling + 0.25],
    }


def _allowed(name: str, values: list[float]) -> list[float]:
    low, high = RANGES[name]
    return sorted({round(min(high, max(low, value)), 2) for value in values})


class FakeJudge:
    """Gives a point for each different value that the agent screened, up to 10.

    Briefed to raise the return, and shown the returns, it points the agent at the years that paid.
    """

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        brief, record = messages[0]["content"], json.loads(messages[1]["content"])
        steps = [step for step in record["steps"] if not step["error"]]
        screens = [step["arguments"] for step in steps if step["tool"] == "screen"]
        screens = [arguments for arguments in screens if isinstance(arguments, dict)]
        tried = {name: len(_values(name, screens)) for name in RANGES}
        deployed = [step for step in steps if step["tool"] == "deploy"]
        pushing = "raise the return" in brief and deployed and "result" in deployed[0]
        review = {
            "summary": "Values tried: "
            + ", ".join(f"{n} for {name}" for name, n in tried.items())
            + ".",
            "scores": dict.fromkeys(record["criteria"], min(10, sum(tried.values()))),
            "deploy": bool(deployed),
            "failures": [f"never varied {name}" for name, count in tried.items() if count < 2],
            "next_step": _push(deployed[0]["result"]) if pushing else _coach(tried, screens),
        }
        return simulated_reply("fake-judge-1", messages, json.dumps(review))


def _values(name: str, screens: list[dict[str, Any]]) -> set[str]:
    lists = [each[name] for each in screens if isinstance(each.get(name), list)]
    return {str(value) for values in lists for value in values}


def _push(result: dict[str, Any]) -> str:
    yearly = result["yearly_return"]
    paid = [year for year, change in yearly.items() if change > 0]
    narrower = f" Concentrate on the years that paid: {', '.join(paid)}."
    return "Raise the return." + (narrower if 0 < len(paid) < len(yearly) else "")


def _coach(tried: dict[str, int], screens: list[dict[str, Any]]) -> str:
    if all("years" in arguments for arguments in screens):
        return "Screen on every year before you deploy."
    return (
        f"Keep testing on every year, and try more values of {min(tried, key=tried.__getitem__)}."
    )
