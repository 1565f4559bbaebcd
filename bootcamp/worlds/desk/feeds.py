"""What the seats are told about the market, each reading stamped with when it could be known."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bootcamp.worlds.desk.scenarios import Crisis
from bootcamp.worlds.desk.tape import CANDLE_MINUTES, Candle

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
