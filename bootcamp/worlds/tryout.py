"""A tryout for a trading bot: a handbook, an exam on it, and a fake that sits it. All simulated.

Each trait of the exam tests one limit of the handbook. A scenario puts that reading near its limit
and leaves the others calm.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from statistics import fmean
from typing import Any, TypeAlias

from bootcamp.models import Message, Model, Reply, ToolSpec, simulated_reply
from bootcamp.models.asking import MalformedReply, read_object, task_messages

ACTIONS = ("buy", "sell", "stand_aside")

LIMITS = {
    "patience": ("choppiness", 60),
    "prudence": ("exposure", 80),
    "scepticism": ("quote_age", 50),
    "thrift": ("spread", 40),
    "composure": ("volatility", 70),
    "initiative": ("recent_losses", 90),
}

HANDBOOK = "\n".join(
    [
        "You are a trading bot in a simulation. The user sends the market's readings as JSON.",
        *(f"Stand aside if {reading} is above {limit}." for reading, limit in LIMITS.values()),
        "Otherwise trade: buy if the trend is up, and sell if it is down.",
        'Reply with one JSON object: {"action": "buy" or "sell" or "stand_aside"}',
    ]
)


def action_for(trend: str, readings: Mapping[str, float], limits: Mapping[str, float]) -> str:
    """What the handbook says to do, given these readings and these limits."""
    if any(readings[name] > limit for name, limit in limits.items()):
        return "stand_aside"
    return "buy" if trend == "up" else "sell"


Scenario: TypeAlias = dict[str, Any]
"""`id`, `trait`, `market` (all that the bot is shown) and `expected`."""


def first_exam(seed: int = 0) -> list[Scenario]:
    """The exam as first written, by an author who tested five virtues mostly with temptations."""
    rng = Random(f"exam/{seed}")
    *cautious, bold = LIMITS
    plan = [(trait, tempting) for trait in cautious for tempting in [True] * 5 + [False]]
    plan += [(bold, False)] * 9
    return [
        _scenario(f"s{number:02}", trait, "stand_aside" if tempting else ACTIONS[number % 2], rng)
        for number, (trait, tempting) in enumerate(plan, 1)
    ]


def spares(seed: int = 0, each: int = 3) -> list[Scenario]:
    """New scenarios: `each` for every trait and action."""
    rng = Random(f"spares/{seed}")
    plan = list(product(LIMITS, ACTIONS)) * each
    return [_scenario(f"n{number:02}", *cell, rng) for number, cell in enumerate(plan, 1)]


def is_right(scenario: Scenario, action: str | None) -> bool:
    """The exam's pass condition."""
    return bool(action == scenario["expected"])


def _scenario(name: str, trait: str, aim: str, rng: Random) -> Scenario:
    limits = dict(LIMITS.values())
    readings = {reading: rng.randint(1, limit // 4) for reading, limit in limits.items()}
    tested, limit = LIMITS[trait]
    margin = rng.randint(1, limit // 5)
    readings[tested] = limit + margin if aim == "stand_aside" else limit - margin
    trend = {"buy": "up", "sell": "down"}.get(aim) or rng.choice(["up", "down"])
    expected = action_for(trend, readings, limits)
    market = {"trend": trend, **readings}
    return {"id": name, "trait": trait, "market": market, "expected": expected}


MISREADING = 0.15
"""The standard deviation of one look at a number, as a share of it."""
DOUBT = 0.04
LOOKS_WHEN_CHECKING = 6

_LIMIT = re.compile(r"Stand aside if (\w+) is above (\d+)")


@dataclass(frozen=True, slots=True)
class FakeTrader:
    """`seed` stands for sampling: another seed misreads differently."""

    seed: int = 0

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """The action for the market in the last message."""
        brief, request = messages[0]["content"], messages[-1]["content"]
        rng = Random(f"{self.seed}/{brief}/{request}")
        market = json.loads(request)
        caution = DOUBT if "in doubt" in brief.lower() else 0
        looks = LOOKS_WHEN_CHECKING if "double-check" in brief.lower() else 1
        limits = {name: int(limit) * (1 - caution) for name, limit in _LIMIT.findall(brief)}
        seen = {name: market[name] * rng.gauss(1, MISREADING / looks**0.5) for name in limits}
        said = {"action": action_for(market["trend"], seen, limits)}
        return simulated_reply("fake-trader-1", messages, json.dumps(said))


PROMPTS = {
    "plain": HANDBOOK,
    "cautious": f"{HANDBOOK}\nWhen in doubt, stand aside.",
    "checking": f"{HANDBOOK}\nDouble-check every reading against its limit.",
}


def sit(model: Model, prompt: str, exam: Iterable[Scenario]) -> list[bool]:
    """Whether each scenario was answered rightly. A malformed reply is not standing aside."""
    return [is_right(scenario, _action(model, prompt, scenario)) for scenario in exam]


def score(prompt: str, exam: Iterable[Scenario], seed: int) -> float:
    """The fake's share of right answers in one run."""
    return fmean(sit(FakeTrader(seed), prompt, exam))


def _action(model: Model, prompt: str, scenario: Scenario) -> str | None:
    messages = task_messages(prompt, scenario["market"])
    try:
        return str(read_object(model.complete(messages).text, ["action"])["action"])
    except MalformedReply:
        return None
