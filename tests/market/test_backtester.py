"""The backtester against a plain ledger of units and cash, and against the future."""

import random

import numpy as np
import pytest
from support.mirror import fetched

from bootcamp.errors import InputError
from bootcamp.worlds.market import (
    Costs,
    Prices,
    Strategy,
    backtest,
    read_prices,
    screen,
    simulate_market,
)

MARKET = simulate_market(0)
FREE = Costs(fee=0, interest=0)


def daily(*closes):
    return Prices.of(np.datetime64("2041-01-01") + np.arange(len(closes)), closes)


def any_strategy(seed):
    rng = random.Random(seed)
    return Strategy(rng.randint(10, 200), rng.uniform(0, 3), rng.uniform(0, 2))


def ledger(strategy, prices, year, costs):
    """One year traded a day at a time, by someone who holds units of the asset and cash."""
    closes, span, units, cash = prices.closes.tolist(), prices.spans[year], 0.0, 25_000.0
    for day in range(span.start, span.stop):
        known = closes[day - strategy.window : day]
        share = strategy.rising if known[-1] > sum(known) / len(known) else strategy.falling
        worth = cash + units * closes[day]
        worth -= costs.fee * abs(share * worth - units * closes[day])
        units, cash = share * worth / closes[day], (1 - share) * worth
        nights = int((prices.dates[day + 1] - prices.dates[day]).astype(int))
        cash += min(cash, 0) * costs.interest * nights / 365
    return cash + units * closes[span.stop]


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_a_ledger_kept_day_by_day(seed):
    strategy, year, costs = any_strategy(seed), 2041 + seed % 6, Costs(0.002, 0.08)
    prices = MARKET.development.during([year])
    result = backtest(strategy, prices, costs=costs)
    assert result.balances[-1] == pytest.approx(ledger(strategy, prices, year, costs))
    assert result.balances[-1] < backtest(strategy, prices, costs=FREE).balances[-1]


@pytest.mark.parametrize("seed", range(8))
def test_rewriting_the_future_changes_nothing_before_it(seed):
    rng, real = np.random.default_rng(seed), MARKET.development
    cut, closes = rng.integers(400, len(real.closes) - 50), real.closes.copy()
    closes[cut:] *= rng.uniform(0.9, 1.1, len(closes) - cut)
    rewritten = Prices.of(real.dates, closes).during(real.years)
    before, after = (backtest(any_strategy(seed), prices) for prices in (real, rewritten))
    past = before.dates < real.dates[cut]
    assert (before.balances[past] == after.balances[past]).all()
    assert before.balances[-1] != after.balances[-1]


def test_a_signal_earns_neither_its_own_jump_nor_the_next_days():
    prices = daily(*[100] * 12, 200, 400, 440)
    assert backtest(Strategy(10, 1, 0), prices, costs=FREE).balances[-1] == pytest.approx(27_500)


def test_drawdown_is_from_the_peak_and_ruin_is_final():
    prices = daily(*[100] * 11, 200, 82, 300)
    assert backtest(Strategy(10, 1, 1), prices, costs=FREE).measurements()["drawdown"] == 59
    assert backtest(Strategy(10, 2, 2), prices).balances[-2:].tolist() == [0, 0]


def test_a_period_holds_no_later_price_and_its_regimes_are_mixed():
    assert MARKET.development.dates[-1] < np.datetime64("2047-01-01")
    for period in (MARKET.development, MARKET.reserved, MARKET.later):
        assert [row["regime"] for row in period.yearly()].count("bear") == 2
    with pytest.raises(InputError, match="Choose from the years"):
        MARKET.development.during([2047])


def test_a_screen_ranks_by_average_return():
    rows = screen(map(any_strategy, range(5)), MARKET.development)
    each = [backtest(any_strategy(n), MARKET.development).summary() for n in range(5)]
    assert rows == sorted(each, key=lambda row: row["average_return"], reverse=True)


@pytest.mark.parametrize(
    "change",
    [{"window": 9}, {"window": 10.5}, {"rising": True}, {"falling": float("nan")}, {"x": 1}],
)
def test_a_bad_strategy_is_refused(change):
    with pytest.raises(InputError, match=next(iter(change))):
        Strategy.of({"window": 50, "rising": 1, "falling": 0} | change)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Date,Price\n", "at least two"),
        ("Day,Close\n2020-01-02,5\n", "lacks the columns .'Date'"),
        ("Date,Price\n02/01/2020,5\n", "02/01/2020"),
        ("Date,Price\n2020-01-02\n", "line 2"),
        ("Date,Price\n2020-01-02,5\n2020-01-03,nan\n", "2020-01-03 is missing"),
        ("Date,Price\n2020-01-02,5\n2020-01-02,6\n", "2020-01-02 is repeated"),
    ],
)
def test_a_bad_file_gets_a_clear_error(tmp_path, text, message):
    (path := tmp_path / "prices.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_prices(path)


def test_a_spreadsheets_file_may_be_newest_first(tmp_path):
    path = tmp_path / "prices.csv"
    path.write_text("Day,Close\n2020-01-03,6\n2020-01-02,5\n", encoding="utf-8-sig")
    assert read_prices(path, date_column="Day", price_column="Close").closes.tolist() == [5, 6]


def test_real_oil_prices(tmp_path):
    folder = fetched("oil-prices", tmp_path) / "data"
    brent, wti = read_prices(folder / "brent-daily.csv"), read_prices(folder / "wti-daily.csv")
    assert [row["mean"] for row in brent.during([2020, 2021, 2022]).yearly()] == [
        41.96,
        70.86,
        100.93,
    ]
    with pytest.raises(InputError, match=r"2020-04-20 is -36\.98"):
        backtest(Strategy(50, 1, 0), wti.during([2020]))
    assert backtest(Strategy(50, 1, 1), wti.during([2021])).yearly[2021] > 0
