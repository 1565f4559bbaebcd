"""Ten simulated days, and the readings that the seats are given during them.

On each day news breaks, the price jumps, and then it drifts in waves.
"""

import math
import random
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bootcamp.worlds.desk.tape import (
    CANDLE_MINUTES,
    Candle,
    Tick,
    average_true_range,
    candles,
    clean_ticks,
)

DAY_MINUTES = 480
BAD_TICKS = 22
OPENING_PRICE = 100.0
DRIFT, WANDER, WOBBLE = 0.018, 0.035, 0.11
"""Dollars a minute: the wave's pull, noise that lasts, and noise that fades."""
WOBBLE_KEPT = 0.7
HOUR = 60 // CANDLE_MINUTES
HISTORY = 2 * HOUR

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
    """One day's ticks, before cleaning. News, good (`tone` 1) or bad (-1), comes at `news_at`.

    `flawed_feed` names the reading that comes too early on this day when feeds leak, if any does.
    """

    name: str
    tone: int
    news_at: float
    ticks: tuple[Tick, ...]
    flawed_feed: str


@lru_cache(maxsize=64)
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


class Moment(NamedTuple):
    """The end of one candle: what the seats are told then, and when each value became known."""

    bar: Candle
    values: dict[str, float]
    known_at: dict[str, float]


@lru_cache(maxsize=64)
def moments(seed: int, dirty_tape: bool, leaky_feeds: bool) -> dict[str, list[Moment]]:
    """Each day's moments, from the first that has an ATR. They do not depend on the contracts."""
    return {day.name: _moments(day, dirty_tape, leaky_feeds) for day in crises(seed)}


def _moments(crisis: Crisis, dirty: bool, leaky: bool) -> list[Moment]:
    bars, found = candles(crisis.ticks if dirty else clean_ticks(crisis.ticks)), []
    closes, flawed = [bar.close for bar in bars], crisis.flawed_feed if leaky else ""
    for position, atr in enumerate(average_true_range(bars)):
        if atr:
            readings = _readings(crisis, bars, closes, position, atr, flawed)
            values = {name: round(value, 3) for name, (value, _) in readings.items()}
            values["remaining"] = DAY_MINUTES - bars[position].end
            found.append(Moment(bars[position], values, {n: at for n, (_, at) in readings.items()}))
    return found


def _readings(
    crisis: Crisis, bars: list[Candle], closes: list[float], position: int, atr: float, flawed: str
) -> dict[str, tuple[float, float]]:
    """Each reading's value, and the time of the newest fact that went into it."""
    now = bars[position].end
    readings: dict[str, tuple[float, float]] = {"atr": (atr, now)}
    # The flaw rounds the time of the news down, to the start of the candle that it falls in.
    rounded = math.floor if flawed == "news" else math.ceil
    if now == rounded(crisis.news_at / CANDLE_MINUTES) * CANDLE_MINUTES:
        readings["news"] = (crisis.tone, crisis.news_at)
    if position < HISTORY:
        return readings
    # The flaw uses the last price of the hour that is still in progress.
    hour_ends = min(position // HOUR * HOUR + HOUR, len(bars)) - 1
    last = hour_ends if flawed == "momentum" else position
    readings["momentum"] = ((closes[last] - closes[last - HOUR]) / atr, bars[last].end)
    # The flaw averages the whole day, with the hours that are still to come.
    count = len(bars) if flawed == "stretch" else position + 1
    average = sum(closes[:count]) / count
    readings["stretch"] = ((closes[position] - average) / atr, bars[count - 1].end)
    return readings
