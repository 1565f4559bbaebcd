"""Cleaning ticks, candles and the average true range."""

import math

import pytest

from bootcamp.errors import InputError
from bootcamp.worlds.desk import Candle, Tick, average_true_range, candles, clean_ticks, read_ticks
from bootcamp.worlds.desk.scenarios import crises, moments
from bootcamp.worlds.desk.tape import ATR_CANDLES


def test_only_placeholders_and_missing_prices_are_dropped():
    real = [Tick(0, -7.5, 3), Tick(1, -7.5), Tick(2, 0, 4), Tick(3, 9, 0), Tick(4, 1e6, 1)]
    faults = [Tick(5, 0, 0), Tick(6, math.nan, 2), Tick(7, math.inf, 2)]
    assert clean_ticks([*faults, *real, *faults]) == real


def test_candles_sort_their_ticks_and_skip_empty_periods():
    ticks = [Tick(16, 7), Tick(4.9, 2), Tick(0, 3), Tick(1, 5), Tick(2, -1), Tick(5, 4)]
    assert candles(ticks) == [(5, 3, 5, -1, 2), (10, 4, 4, 4, 4), (20, 7, 7, 7, 7)]
    assert candles([]) == average_true_range([]) == []


def test_true_ranges_reach_across_gaps():
    bars = [Candle(5, 10, 12, 10, 11), Candle(10, 16, 16, 15, 15), Candle(15, 9, 9, 8, 8)]
    assert average_true_range(bars, 1) == [2, 5, 7]
    assert average_true_range(bars, 2) == [None, 3.5, 6]


def test_a_readers_file_may_have_its_own_columns_zones_and_blanks(tmp_path):
    path = tmp_path / "ticks.csv"
    rows = ["t,p,v", "1970-01-01T01:10+01:00,-2,", "1970-01-02,,3", "7,0,0"]
    path.write_text("\n".join(rows), encoding="utf-8")
    ticks = read_ticks(path, time="t", price="p", size="v")
    assert [tick.time for tick in ticks] == [10, 1440, 7]
    assert clean_ticks(ticks) == [Tick(10, -2, None)]


@pytest.mark.parametrize("time", ["noon", "nan", ""])
def test_a_bad_time_names_its_line(tmp_path, time):
    path = tmp_path / "ticks.csv"
    path.write_text(f"time,price,size\n1,2,3\n{time},2,3", encoding="utf-8")
    with pytest.raises(InputError, match=r"line 3: .* is not a time"):
        read_ticks(path)


def test_unusable_arguments_are_refused():
    with pytest.raises(InputError, match="clean_ticks"):
        candles([Tick(0, math.nan)])
    with pytest.raises(InputError, match="more than 0 minutes"):
        candles([], every=0)
    with pytest.raises(InputError, match="1 candle or more"):
        average_true_range([], 0)


@pytest.mark.parametrize("seed", range(3))
def test_the_seats_see_the_candles_of_the_clean_ticks(seed):
    for day in crises(seed):
        seen = [moment.bar for moment in moments(seed, False, False)[day.name]]
        assert seen == candles(clean_ticks(day.ticks))[ATR_CANDLES - 1 :]
