"""Daily closing prices: the reader's own, or an invented market of bull and bear years."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate, pairwise, starmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bootcamp.errors import InputError
from bootcamp.tables import Columns, read_rows

FIRST_YEAR = 2041
YEARS_PER_PERIOD = 6
# The range of a year's change in price, and the size of its daily swings (as a yearly figure).
REGIMES = {
    "bull": ((0.5, 1.1), 0.26),
    "bear": ((-0.55, -0.35), 0.40),
    "no trend": ((-0.1, 0.1), 0.5),
}
LIVE_YEARS = ("bull", "bull", "no trend", "no trend", "no trend", "no trend")
# Student's t with few degrees of freedom: most days are quiet, and a few are violent.
TAIL_WEIGHT = 4


@dataclass(frozen=True, eq=False, repr=False)
class Prices:
    """One price for each trading day. Days outside `years` are history: seen, but not traded."""

    dates: NDArray[np.datetime64]
    closes: NDArray[np.float64]
    years: tuple[int, ...]

    @classmethod
    def of(cls, dates: ArrayLike, closes: ArrayLike) -> Prices:
        """From ISO dates and prices in date order, such as two columns of a DataFrame."""
        try:
            days, values = np.array(dates, "datetime64[D]"), np.array(closes, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"Give dates like 2020-04-20 and prices as numbers: {error}") from None
        if days.ndim != 1 or days.shape != values.shape or len(days) < 2:
            raise InputError("Give one price for each date, and at least two of them.")
        if not (in_order := days[1:] > days[:-1]).all():
            raise InputError(f"The date {days[1:][~in_order][0]} is repeated or out of order.")
        if not (finite := np.isfinite(values)).all():
            raise InputError(f"The price on {days[~finite][0]} is missing. Remove that row.")
        return cls(days, values, tuple(np.unique(_year_of(days[1:])).tolist()))

    def during(self, years: Iterable[int]) -> Prices:
        """Only these years. Later prices are cut off, so nothing can read them by mistake."""
        wanted = list(years)
        if not wanted or any(year not in self.years for year in wanted):
            raise InputError(f"Choose from the years {list(self.years)}, not {wanted}.")
        chosen = tuple(year for year in self.years if year in wanted)
        end = self.spans[chosen[-1]].stop + 1
        return Prices(self.dates[:end].copy(), self.closes[:end].copy(), chosen)

    @cached_property
    def spans(self) -> dict[int, slice]:
        """Each year's moves. Move `n` runs from close `n` to close `n + 1`."""
        ends_in = _year_of(self.dates[1:])
        return {y: slice(*np.searchsorted(ends_in, [y, y + 1]).tolist()) for y in self.years}

    @cached_property
    def traded(self) -> tuple[NDArray[np.intp], dict[int, slice]]:
        """The moves of all the years in one array, and the part of it that each year takes."""
        moves = [np.arange(span.start, span.stop) for span in self.spans.values()]
        parts = starmap(slice, pairwise(accumulate(map(len, moves), initial=0)))
        return np.concatenate(moves), dict(zip(self.years, parts, strict=True))

    def regime(self, year: int) -> str:
        """`bull` if the price rose over the year, and otherwise `bear`."""
        span = self.spans[year]
        return "bull" if self.closes[span.stop] > self.closes[span.start] else "bear"

    def yearly(self) -> list[dict[str, Any]]:
        """Each year's regime and mean price."""
        calendar = _year_of(self.dates)
        means = {year: float(self.closes[calendar == year].mean()) for year in self.years}
        return [{"year": y, "regime": self.regime(y), "mean": round(means[y], 2)} for y in means]

    def __repr__(self) -> str:
        return "Prices for " + ", ".join(f"{year} ({self.regime(year)})" for year in self.years)


def read_prices(
    path: str | Path, *, date_column: str = "Date", price_column: str = "Price"
) -> Prices:
    """From a CSV file with a header row and ISO dates, in any order."""

    def close(row: dict[str, str]) -> tuple[date, float]:
        return date.fromisoformat(row[date_column]), float(row[price_column])

    days = sorted(read_rows(path, Columns((date_column, price_column)), close))
    return Prices.of([day.isoformat() for day, _ in days], [close for _, close in days])


def _year_of(dates: NDArray[np.datetime64]) -> NDArray[np.int64]:
    return dates.astype("datetime64[Y]").astype(np.int64) + 1970


@dataclass(frozen=True, slots=True)
class Market:
    """Years to search on, two periods held back for tests, and the `live` years after those.

    Two years into `live` the market changes, and its long trends stop.
    """

    development: Prices
    reserved: Prices
    later: Prices
    live: Prices


def simulate_market(seed: int = 0) -> Market:
    """Four periods of six years, after a year of history. Before `live`, one in three is a bear."""
    rng = np.random.default_rng(seed)
    blocks = [rng.permutation(["bull", "bull", "bear"]) for _ in range(YEARS_PER_PERIOD)]
    regimes = dict(enumerate(["bull", *np.concatenate(blocks), *LIVE_YEARS], FIRST_YEAR - 1))
    days = {year: _weekdays(year) for year in regimes}
    moves = [_moves(regimes[year], len(days[year]), rng) for year in regimes]
    closes = 100 * np.exp(np.cumsum(np.concatenate(moves)))
    prices = Prices.of(np.concatenate(list(days.values())), closes)
    starts = range(FIRST_YEAR, FIRST_YEAR + 4 * YEARS_PER_PERIOD, YEARS_PER_PERIOD)
    return Market(*(prices.during(range(year, year + YEARS_PER_PERIOD)) for year in starts))


def _weekdays(year: int) -> NDArray[np.datetime64]:
    days = np.arange(f"{year}-01-01", f"{year + 1}-01-01", dtype="datetime64[D]")
    return days[np.is_busday(days)]


def _moves(regime: str, days: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Daily log returns. The noise is centred, so that a bull year always ends higher."""
    change, swing = REGIMES[regime]
    noise = rng.standard_t(TAIL_WEIGHT, days)
    noise = (noise - noise.mean()) / noise.std()
    return np.asarray(np.log1p(rng.uniform(*change)) / days + noise * swing / np.sqrt(days))
