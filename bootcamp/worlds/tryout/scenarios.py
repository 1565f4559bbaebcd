"""The exam's scenarios. Each puts one reading near its limit and leaves the others calm."""

from itertools import product
from random import Random
from typing import Any, TypeAlias

from bootcamp.worlds.tryout.handbook import ACTIONS, LIMITS, action_for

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
