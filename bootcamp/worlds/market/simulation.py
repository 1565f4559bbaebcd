"""An invented market. Each period mixes bull and bear years, and no two share their noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bootcamp.worlds.market.prices import Prices

FIRST_YEAR = 2041
YEARS_PER_PERIOD = 6
# The range of a year's change in price, and the size of its daily swings (as a yearly figure).
REGIMES = {"bull": ((0.5, 1.1), 0.26), "bear": ((-0.55, -0.35), 0.40)}
# Student's t with few degrees of freedom: most days are quiet, and a few are violent.
TAIL_WEIGHT = 4


@dataclass(frozen=True, slots=True)
class Market:
    """Years to search on, years held back to test the result, and later ones held back too."""

    development: Prices
    reserved: Prices
    later: Prices


def simulate_market(seed: int = 0) -> Market:
    """Three periods of six years, after one year of history. Every third year or so is a bear."""
    rng = np.random.default_rng(seed)
    blocks = [rng.permutation(["bull", "bull", "bear"]) for _ in range(YEARS_PER_PERIOD)]
    regimes = dict(enumerate(["bull", *np.concatenate(blocks)], FIRST_YEAR - 1))
    days = {year: _weekdays(year) for year in regimes}
    moves = [_moves(regimes[year], len(days[year]), rng) for year in regimes]
    closes = 100 * np.exp(np.cumsum(np.concatenate(moves)))
    prices = Prices.of(np.concatenate(list(days.values())), closes)
    starts = range(FIRST_YEAR, FIRST_YEAR + 3 * YEARS_PER_PERIOD, YEARS_PER_PERIOD)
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
