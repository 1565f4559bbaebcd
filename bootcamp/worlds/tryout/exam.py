"""A trading bot's handbook, and an exam on it.

Each trait of the exam tests one limit of the handbook. A scenario puts that reading near its limit
and leaves the others calm.
"""

from collections.abc import Iterable, Mapping
from itertools import product
from random import Random
from typing import Any, TypeAlias

from bootcamp.models import Model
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
    """The exam as first written. Five of its six traits mostly expect standing aside."""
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


PROMPTS = {
    "plain": HANDBOOK,
    "cautious": f"{HANDBOOK}\nWhen in doubt, stand aside.",
    "checking": f"{HANDBOOK}\nDouble-check every reading against its limit.",
}


def reordered_handbook(seed: int) -> str:
    """The handbook with its six limits in another order: a new prompt with the same meaning."""
    opening, *limits, otherwise, form = HANDBOOK.splitlines()
    Random(f"order/{seed}").shuffle(limits)
    return "\n".join([opening, *limits, otherwise, form])


def sit(model: Model, prompt: str, exam: Iterable[Scenario]) -> list[bool]:
    """Whether each scenario was answered rightly. A malformed reply is not standing aside."""
    return [is_right(scenario, _action(model, prompt, scenario)) for scenario in exam]


def _action(model: Model, prompt: str, scenario: Scenario) -> str | None:
    messages = task_messages(prompt, scenario["market"])
    try:
        return str(read_object(model.complete(messages).text, ["action"])["action"])
    except MalformedReply:
        return None
