"""R, the split by cause, and a reader's own ledger."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootcamp.errors import InputError
from bootcamp.worlds.desk import Share, Trade, by_cause, misread_r, r_multiple, read_ledger

HEADER = "side,entry,original_stop,exit"


def test_three_r_reads_twelve_on_the_trailed_stop_and_nothing_at_breakeven():
    trailed, breakeven = (Trade("long", 100, [96, stop], 112) for stop in (99, 100))
    assert (r_multiple(trailed), misread_r(trailed)) == (3, 12)
    assert (r_multiple(breakeven), misread_r(breakeven)) == (3, 0)


@settings(max_examples=30, derandomize=True, database=None)
@given(st.integers(-50, 50), st.integers(1, 9), st.integers(-5, 5), st.lists(st.integers(-99, 99)))
def test_r_ignores_the_side_the_price_level_and_later_stops(entry, risk, r, moves):
    assert r_multiple(Trade("long", entry, [entry - risk, *moves], entry + r * risk)) == r
    assert r_multiple(Trade("short", entry, [entry + risk, *moves], entry - r * risk)) == r


def test_a_spreadsheets_ledger_is_split_by_cause_with_the_costliest_first(tmp_path):
    rows = ["Long,100,96,112,99,2,target,a", "short,50,52,51,,,bot,b", "long,10,9,9,,,bot,c"]
    path = tmp_path / "ledger.csv"
    path.write_text("\n".join([f"{HEADER},final_stop,size,cause,note", *rows]), "utf-8-sig")
    trades = read_ledger(path)
    assert by_cause(trades) == [Share("bot", 2, -1.5), Share("target", 1, 3)]
    assert (trades[0].dollars, misread_r(trades[0])) == (24, 12)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "lacks the columns"),
        ("side,entry,stop,exit\nlong,2,1,3", "original_stop"),
        (f"{HEADER}\nlong,2,1,3\nlong,2,2,3", "line 3: .* original stop below"),
        (f"{HEADER}\nshort,2,1,3", "original stop above"),
        (f"{HEADER}\nbuy,2,1,3", "'long' or 'short'"),
        (f"{HEADER}\nlong,2,1,nan", "finite"),
        (f"{HEADER}\nlong,2,1", "line 2"),
        (f"{HEADER}\nlong,2,1,1,200", "more values"),
        (f"{HEADER},size\nlong,2,1,3,-5", "size must be above 0"),
    ],
)
def test_a_bad_ledger_is_refused_with_its_cause(tmp_path, text, says):
    path = tmp_path / "ledger.csv"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=says):
        read_ledger(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read_ledger(tmp_path / "absent.csv")
