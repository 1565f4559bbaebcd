"""A stand-in for the model that proposes experiments. It knows only what its prompt shows."""

import json
import random
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bootcamp.models import Message, Reply, ToolSpec, simulated_reply
from bootcamp.optimisers.gates import Gate

_GATE = re.compile(r"(\w+) must be (?:at least ([-+.\de]+))?(?: and )?(?:below ([-+.\de]+))?")
# The usual size of a change, as a share of a setting's range.
NUDGE = 0.06


def gates_in(sentences: Iterable[str]) -> list[Gate]:
    """The limits that sentences such as "drawdown must be below 50" state."""
    return [
        Gate(metric, float(low) if low else None, float(high) if high else None)
        for metric, low, high in _GATE.findall("\n".join(sentences))
        if low or high
    ]


def preferred(rows: Sequence[Mapping[str, Any]], goal: str, gates: Sequence[Gate]) -> int:
    """Where the highest goal is, among the rows that come closest to meeting the gates."""

    def merit(position: int) -> tuple[float, float]:
        known = [gate for gate in gates if gate.metric in rows[position]]
        return -sum(gate.shortfall(rows[position]) for gate in known), rows[position][goal]

    return max(range(len(rows)), key=merit)


class FakeProposer:
    """Nudges the best experiment that it is shown, and guesses when it is shown none.

    Like a model at temperature 0, it gives the same reply to the same prompt.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        text = messages[-1]["content"]
        task, rng = json.loads(text), random.Random(f"{self.seed} {text}")
        ranges = task["ranges"]
        if seen := [*([task["best"]] if "best" in task else []), *task.get("recent", [])]:
            rows = [trial["measurements"] for trial in seen]
            base = seen[preferred(rows, task["goal"], gates_in(task.get("gates", [])))]["settings"]
            moves = {
                name: rng.gauss(0, NUDGE * (high - low)) for name, (low, high) in ranges.items()
            }
            settings = {name: base[name] + moves[name] for name in ranges}
        else:
            settings = {name: rng.uniform(low, high) for name, (low, high) in ranges.items()}
        proposal = {name: float(f"{value:.3g}") for name, value in settings.items()}
        return simulated_reply("fake-proposer-1", messages, json.dumps(proposal))
