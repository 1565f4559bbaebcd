"""Ten simulated days, and the readings that the seats are given during them.

On each day news breaks, the price jumps, and then it drifts in waves.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bootcamp.worlds.desk.tape import CANDLE_MINUTES, Candle, Tick

DAY_MINUTES = 480
BAD_TICKS = 22
OPENING_PRICE = 100.0
DRIFT, WANDER, WOBBLE = 0.018, 0.035, 0.11
"""Dollars a minute: the wave's pull, noise that lasts, and noise that fades."""
WOBBLE_KEPT = 0.7

_SCENARIOS = (
    ("bank run", -1, ""),
    ("port strike", 1, "momentum"),
    ("debt default", -1, ""),
    ("pipeline fire", 1, "news"),
    ("failed harvest", 1, ""),
    ("rate shock", -1, ""),
    ("trade ban", -1, "stretch"),
    ("cold snap", 1, ""),
    ("fraud scandal", -1, ""),
    ("blocked canal", 1, ""),
)


@dataclass(frozen=True, slots=True)
class Crisis:
    """One day's raw tape. News of sign `tone` is published at `news_at`.

    `flawed_feed` names the reading that this day's archive supplies too early, if there is one.
    """

    name: str
    tone: int
    news_at: float
    ticks: tuple[Tick, ...]
    flawed_feed: str


@lru_cache(maxsize=16)
def crises(seed: int = 0) -> tuple[Crisis, ...]:
    """The ten days, with the feed's placeholder ticks scattered through them."""
    rng = random.Random(f"desk/{seed}")
    days = [_crisis(rng, *scenario) for scenario in _SCENARIOS]
    periods = [(day, start) for day in days for start in range(0, DAY_MINUTES, CANDLE_MINUTES)]
    faults = rng.sample(periods, BAD_TICKS)
    return tuple(_with_placeholders(day, [t for d, t in faults if d is day]) for day in days)


def _crisis(rng: random.Random, name: str, tone: int, flawed_feed: str) -> Crisis:
    news_at = rng.randrange(80, 110, CANDLE_MINUTES) + 0.5
    level, wobble, wave, turn = OPENING_PRICE, 0.0, 0, news_at
    ticks = []
    for minute in (whole + 0.5 for whole in range(DAY_MINUTES)):
        if minute == news_at:
            level += tone * rng.uniform(4, 5)
        if minute == turn:
            wave, turn = -wave or tone, turn + rng.randrange(120, 220)
        level += wave * DRIFT + rng.gauss(0, WANDER)
        wobble = WOBBLE_KEPT * wobble + rng.gauss(0, WOBBLE)
        ticks.append(Tick(minute, round(level + wobble, 2), rng.randrange(1, 90)))
    return Crisis(name, tone, news_at, tuple(ticks), flawed_feed)


def _with_placeholders(day: Crisis, starts: list[int]) -> Crisis:
    """Each lands inside a candle, so it spoils the low and leaves the open and close alone."""
    placeholders = [Tick(start + CANDLE_MINUTES // 2, 0.0, 0) for start in starts]
    return replace(day, ticks=tuple(sorted([*day.ticks, *placeholders])))


HOUR = 60 // CANDLE_MINUTES
HISTORY = 2 * HOUR


class Reading(NamedTuple):
    """`known_at` is the time of the newest fact that went into `value`."""

    value: float
    known_at: float


def market_readings(
    crisis: Crisis, bars: Sequence[Candle], position: int, atr: float, flawed: str = ""
) -> dict[str, Reading]:
    """The readings at the end of one candle. The `flawed` one is computed the leaky way."""
    now = bars[position].end
    readings = {"atr": Reading(atr, now)}
    # The flawed archive rounds a story's time down, to the start of the candle that it falls in.
    rounded = math.floor if flawed == "news" else math.ceil
    if now == rounded(crisis.news_at / CANDLE_MINUTES) * CANDLE_MINUTES:
        readings["news"] = Reading(crisis.tone, crisis.news_at)
    if position >= HISTORY:
        readings["momentum"] = _momentum(bars, position, atr, flawed == "momentum")
        readings["stretch"] = _stretch(bars, position, atr, flawed == "stretch")
    return readings


def _momentum(bars: Sequence[Candle], position: int, atr: float, flawed: bool) -> Reading:
    """An hour's change. The flaw uses the close of the hour that is still in progress."""
    last = min(position // HOUR * HOUR + HOUR, len(bars)) - 1 if flawed else position
    return Reading((bars[last].close - bars[last - HOUR].close) / atr, bars[last].end)


def _stretch(bars: Sequence[Candle], position: int, atr: float, flawed: bool) -> Reading:
    """The distance from the day's average. The flaw averages the whole day, evening included."""
    window = bars if flawed else bars[: position + 1]
    average = sum(bar.close for bar in window) / len(window)
    return Reading((bars[position].close - average) / atr, window[-1].end)
