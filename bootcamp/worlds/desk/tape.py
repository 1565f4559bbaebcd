"""The tape: ticks, the candles made from them, and how far those usually move."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from bootcamp.court.lookahead import minutes
from bootcamp.errors import InputError
from bootcamp.tables import Columns, read_rows

CANDLE_MINUTES = 5
ATR_CANDLES = 14


class Tick(NamedTuple):
    """One report from a market. `time` is in minutes; `size` is None if it was not recorded."""

    time: float
    price: float
    size: float | None = None


class Candle(NamedTuple):
    """A period's first, highest, lowest and last price. It is known only at `end`."""

    end: float
    open: float
    high: float
    low: float
    close: float


def is_bad(tick: Tick) -> bool:
    """Whether a tick has no price, or is a placeholder with zero price and zero size.

    A price is never bad for being surprising: oil has traded below zero.
    """
    return not math.isfinite(tick.price) or (tick.price == 0 and tick.size == 0)


def clean_ticks(ticks: Iterable[Tick]) -> list[Tick]:
    """The ticks that are not bad, in the order given."""
    return [tick for tick in ticks if not is_bad(tick)]


def candles(ticks: Iterable[Tick], every: float = CANDLE_MINUTES) -> list[Candle]:
    """A candle for each period of `every` minutes that holds a tick, in time order."""
    if not every > 0:
        raise InputError(f"A candle must last more than 0 minutes, not {every}.")
    made = []
    in_order = sorted(ticks, key=attrgetter("time"))
    for period, group in groupby(in_order, lambda tick: tick.time // every):
        prices = [tick.price for tick in group]
        if not all(map(math.isfinite, prices)):
            raise InputError("A tick has no price. Pass the ticks through clean_ticks first.")
        made.append(candle_of((period + 1) * every, prices))
    return made


def candle_of(end: float, prices: Sequence[float]) -> Candle:
    """The candle of one period's prices, which are in time order."""
    return Candle(end, prices[0], max(prices), min(prices), prices[-1])


def average_true_range(bars: Sequence[Candle], period: int = ATR_CANDLES) -> list[float | None]:
    """At each candle, the mean of the last `period` true ranges, or None if there are too few.

    A true range is a candle's height, stretched to reach the close before it.
    """
    if period < 1:
        raise InputError(f"The period must be 1 candle or more, not {period}.")
    before = [bar.close for bar in [*bars[:1], *bars[:-1]]]
    ranges = [
        max(bar.high, close) - min(bar.low, close) for bar, close in zip(bars, before, strict=True)
    ]
    return [
        math.fsum(ranges[count - period : count]) / period if count >= period else None
        for count in range(1, len(bars) + 1)
    ]


def read_ticks(
    path: str | Path, *, time: str = "time", price: str = "price", size: str | None = "size"
) -> list[Tick]:
    """Ticks from the named columns of a CSV file, bad ones included. A blank price is NaN.

    Pass `size=None` for a file without sizes.
    """

    def tick(row: dict[str, str]) -> Tick:
        amount = row[size] if size else ""
        level = float(row[price] or "nan")
        return Tick(minutes(row[time]), level, float(amount) if amount else None)

    return read_rows(path, Columns(filter(None, (time, price, size))), tick)
