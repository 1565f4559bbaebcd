"""Replay a trading rule over past prices, paying its costs and never showing it the future."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bootcamp.errors import InputError
from bootcamp.optimisers.gates import require_number
from bootcamp.worlds.market.prices import Prices

ACCOUNT = 25_000
RANGES: dict[str, tuple[float, float]] = {
    "window": (10, 200),
    "rising": (0.0, 8.0),
    "falling": (0.0, 8.0),
}


@dataclass(frozen=True, slots=True)
class Strategy:
    """Dollars of the asset to hold for each dollar in the account. More than 1 means borrowing.

    It holds `rising` while the price is above its mean over `window` days, and `falling` otherwise.
    """

    window: int
    rising: float
    falling: float

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            require_number(name, getattr(self, name), low, high)
        if self.window != int(self.window):
            raise InputError(f"window must be a whole number of days, not {self.window!r}.")

    @classmethod
    def of(cls, settings: Any) -> Strategy:
        """From a JSON object, such as a model's tool call."""
        if not isinstance(settings, Mapping) or set(settings) != set(RANGES):
            raise InputError(f"A strategy has exactly {list(RANGES)}, but got {settings!r}.")
        return cls(**settings)


@dataclass(frozen=True, slots=True)
class Costs:
    """`fee` is a share of every dollar traded; `interest` a yearly share of every one borrowed."""

    fee: float = 0.001
    interest: float = 0.06

    def __post_init__(self) -> None:
        require_number("fee", self.fee, 0, 1)
        require_number("interest", self.interest, 0, 1)


COSTS = Costs()


@dataclass(frozen=True, slots=True, eq=False)
class Backtest:
    """What a strategy did. Each year's return, in per cent, is that of a fresh account.

    `balances` follows one account through all the years, from its opening balance.
    """

    strategy: Strategy
    yearly: dict[int, float]
    regimes: dict[int, str]
    dates: NDArray[np.datetime64] = field(repr=False)
    balances: NDArray[np.float64] = field(repr=False)

    def measurements(self) -> dict[str, float]:
        """Returns and drawdown in per cent, the balance in dollars, and counts of years."""
        bears = [self.yearly[year] for year in self.yearly if self.regimes[year] == "bear"]
        lowest = float((self.balances / np.maximum.accumulate(self.balances)).min())
        return {
            "average_return": round(fmean(self.yearly.values()), 2),
            "drawdown": round(100 * (1 - lowest), 2),
            "final_balance": round(float(self.balances[-1]), 2),
            "bears_survived": sum(change > -50 for change in bears),
        }

    def summary(self) -> dict[str, Any]:
        """The strategy's settings and its measurements, as one JSON object."""
        return {name: getattr(self.strategy, name) for name in RANGES} | self.measurements()


def backtest(
    strategy: Strategy, prices: Prices, *, account: float = ACCOUNT, costs: Costs = COSTS
) -> Backtest:
    """Trade every day of `prices.years`. Each year opens in cash, and pays to buy in."""
    require_number("account", account, 1)
    days, years = prices.traded
    growth = _growth(exposures(strategy, prices.closes)[days], prices, costs)
    return Backtest(
        strategy,
        yearly={y: round(100 * (float(growth[part].prod()) - 1), 2) for y, part in years.items()},
        regimes={year: prices.regime(year) for year in prices.years},
        dates=np.concatenate([prices.dates[days[:1]], prices.dates[1:][days]]),
        balances=account * np.concatenate([[1.0], growth]).cumprod(),
    )


def screen(
    strategies: Iterable[Strategy], prices: Prices, *, costs: Costs = COSTS
) -> list[dict[str, Any]]:
    """Backtest many strategies, and list their summaries from the highest average return down."""
    summaries = [backtest(strategy, prices, costs=costs).summary() for strategy in strategies]
    return sorted(summaries, key=lambda summary: -summary["average_return"])


def exposures(strategy: Strategy, closes: NDArray[np.float64]) -> NDArray[np.float64]:
    """What is held from each close to the next. It is in cash until it has `window` prices.

    A close is known only once it is too late to trade at it, so each decision waits a day.
    """
    window = int(strategy.window)
    totals = np.concatenate([[0.0], closes[:-1].cumsum()])
    means = (totals[window:] - totals[:-window]) / window
    held = np.zeros(len(closes))
    held[window:] = np.where(closes[window - 1 : -1] > means, strategy.rising, strategy.falling)
    return held


def _growth(held: NDArray[np.float64], prices: Prices, costs: Costs) -> NDArray[np.float64]:
    """What each traded day multiplies the account by. Zero is ruin: it cannot go into debt."""
    days, years = prices.traded
    _require_tradable(prices)
    moves = prices.closes[1:][days] / prices.closes[days]
    nights = np.diff(prices.dates).astype(np.float64)[days]
    interest = np.maximum(held - 1, 0) * costs.interest * nights / 365
    gross = np.maximum(1 + held * (moves - 1) - interest, 0)
    # A move in the price shifts the exposure, and putting it back is a trade like any other.
    drifted = np.divide(held * moves, gross, out=np.zeros(len(held)), where=gross > 0)
    carried = np.concatenate([[0.0], drifted[:-1]])
    carried[[part.start for part in years.values()]] = 0
    traded = np.abs(held - carried)
    return np.asarray(gross * np.maximum(1 - costs.fee * traded, 0))


def _require_tradable(prices: Prices) -> None:
    for span in prices.spans.values() if prices.closes.min() <= 0 else ():
        closes = prices.closes[days := slice(span.start, span.stop + 1)]
        if closes.min() <= 0:
            raise InputError(
                f"The price on {prices.dates[days][closes.argmin()]} is {closes.min():g}. A return "
                "in per cent means nothing at zero or below, so choose years without such a price."
            )
