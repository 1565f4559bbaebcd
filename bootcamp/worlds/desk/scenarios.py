"""Ten simulated days, and the readings that the seats are given during them.

On each day news breaks, the price jumps, and then it drifts in waves.
"""

import random
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import ceil, cos, floor, log, sin, sqrt, tau
from typing import NamedTuple

from bootcamp.worlds.desk.tape import (
    CANDLE_MINUTES,
    Candle,
    Tick,
    average_true_range,
    candle_of,
    candles,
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


class _Path(NamedTuple):
    """A day's true prices and sizes, one for each minute."""

    news_at: float
    prices: list[float]
    sizes: list[int]


@lru_cache(maxsize=64)
def crises(seed: int = 0) -> tuple[Crisis, ...]:
    """The ten days, with the feed's placeholder ticks scattered through them."""
    paths, faults = _market(seed)
    return tuple(
        Crisis(name, tone, path.news_at, _ticks(path, [t for d, t in faults if d == day]), flawed)
        for day, ((name, tone, flawed), path) in enumerate(zip(_SCENARIOS, paths, strict=True))
    )


@lru_cache(maxsize=8)
def _market(seed: int) -> tuple[list[_Path], list[tuple[int, int]]]:
    """Each day's path, and the day and first minute of each candle that has a placeholder."""
    rng = random.Random(f"desk/{seed}")
    paths = [_path(rng, tone) for _, tone, _ in _SCENARIOS]
    periods = list(product(range(len(paths)), range(0, DAY_MINUTES, CANDLE_MINUTES)))
    return paths, rng.sample(periods, BAD_TICKS)


def _path(rng: random.Random, tone: int) -> _Path:
    news = turn = rng.randrange(80, 110, CANDLE_MINUTES)
    level, wobble, wave = OPENING_PRICE, 0.0, 0
    prices, sizes = [], []
    uniform, bits = rng.random, rng.getrandbits
    for minute in range(DAY_MINUTES):
        if minute == turn:
            if minute == news:
                level += tone * rng.uniform(4, 5)
            wave, turn = -wave or tone, turn + rng.randrange(120, 220)
        # Two normal draws (Box and Muller's method), and a size from 1 to 89. These are the numbers
        # that `gauss` and `randrange` would give, in half the time.
        angle, radius = uniform() * tau, sqrt(-2.0 * log(1.0 - uniform()))
        while (size := bits(7) + 1) > 89:
            pass
        level += wave * DRIFT + cos(angle) * radius * WANDER
        wobble = WOBBLE_KEPT * wobble + sin(angle) * radius * WOBBLE
        prices.append(round((level + wobble) * 100) / 100)
        sizes.append(size)
    return _Path(news + 0.5, prices, sizes)


def _ticks(path: _Path, faults: list[int]) -> tuple[Tick, ...]:
    """A placeholder lands inside a candle, so it spoils the low, but not the open or the close."""
    ticks = map(Tick, (minute + 0.5 for minute in range(DAY_MINUTES)), path.prices, path.sizes)
    placeholders = (Tick(start + CANDLE_MINUTES // 2, 0.0, 0) for start in faults)
    return tuple(sorted([*ticks, *placeholders]))


class Moment(NamedTuple):
    """The end of one candle: what the seats are told then, and when each value became known."""

    bar: Candle
    values: dict[str, float]
    known_at: dict[str, float]


@lru_cache(maxsize=64)
def moments(seed: int, dirty_tape: bool, leaky_feeds: bool) -> dict[str, list[Moment]]:
    """Each day's moments, from the first that has an ATR. They do not depend on the contracts."""
    paths, days = _market(seed)[0], {}
    for day, ((name, tone, flawed), path) in enumerate(zip(_SCENARIOS, paths, strict=True)):
        bars = candles(crises(seed)[day].ticks) if dirty_tape else _clean_candles(path.prices)
        days[name] = _moments(bars, tone, path.news_at, flawed if leaky_feeds else "")
    return days


def _clean_candles(prices: list[float]) -> list[Candle]:
    """What `candles` makes of a day's clean ticks. A search over seeds need not make the ticks."""
    ends = range(CANDLE_MINUTES, DAY_MINUTES + 1, CANDLE_MINUTES)
    return [candle_of(float(end), prices[end - CANDLE_MINUTES : end]) for end in ends]


def _moments(bars: list[Candle], tone: int, news_at: float, flawed: str) -> list[Moment]:
    """A reading's `known_at` is the time of the newest fact that went into it."""
    closes, found = [bar.close for bar in bars], []
    # The flaw rounds the time of the news down, to the start of the candle that it falls in.
    told_at = (floor if flawed == "news" else ceil)(news_at / CANDLE_MINUTES) * CANDLE_MINUTES
    for position, (bar, atr) in enumerate(zip(bars, average_true_range(bars), strict=True)):
        if not atr:
            continue
        values, known_at = {"atr": round(atr, 3)}, {"atr": bar.end}
        if bar.end == told_at:
            values["news"], known_at["news"] = tone, news_at
        if position >= HISTORY:
            last = position
            if flawed == "momentum":  # it uses the last price of the hour that is still in progress
                last = min(position // HOUR * HOUR + HOUR, len(bars)) - 1
            values["momentum"] = round((closes[last] - closes[last - HOUR]) / atr, 3)
            known_at["momentum"] = bars[last].end
            # The flaw averages the whole day, with the hours that are still to come.
            count = len(bars) if flawed == "stretch" else position + 1
            values["stretch"] = round((bar.close - sum(closes[:count]) / count) / atr, 3)
            known_at["stretch"] = bars[count - 1].end
        values["remaining"] = DAY_MINUTES - bar.end
        found.append(Moment(bar, values, known_at))
    return found
