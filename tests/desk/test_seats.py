"""The seats act on their contracts' text, and on nothing else."""

from dataclasses import replace

import pytest

from bootcamp.court import conduct
from bootcamp.errors import InputError
from bootcamp.worlds.desk import CONTRACTS, Candle, amended, run_desk
from bootcamp.worlds.desk.campaign import Position


@pytest.fixture(scope="module")
def usual():
    return run_desk()


def test_conduct_follows_the_text_under_any_name(usual):
    renamed = {**CONTRACTS, "guardian": replace(CONTRACTS["guardian"], seat="warden")}
    run = run_desk(renamed)
    assert run.recorded == usual.recorded
    assert len(conduct("warden", run.traces)) == len(conduct("guardian", usual.traces)) > 0


def test_rewording_that_means_the_same_changes_nothing(usual):
    assert run_desk(amended("guardian", 2, " close the TRADE when gain is below 0.0 R")) == usual


def test_another_seats_clause_is_read_too():
    run = run_desk(amended("planner", 2, "Set the target 1R away."))
    wins = [r for trade, r in zip(run.trades, run.recorded, strict=True) if trade.cause == "target"]
    assert min(wins) == pytest.approx(1)


def test_a_trade_that_no_seat_closes_ends_at_the_bell():
    lax = {seat: c for seat, c in CONTRACTS.items() if seat not in ("guardian", "timekeeper")}
    run = run_desk(amended("planner", 2, "Set the target 90 R away.", lax))
    assert {trade.cause for trade in run.trades} == {"stop", "bell"}
    assert run.book == pytest.approx(10_000 + sum(trade.dollars for trade in run.trades))


@pytest.mark.parametrize(
    ("prices", "ending"),
    [
        ((100, 101, 99), None),
        ((100, 107, 99), ("target", 106)),
        ((100, 107, 97), ("stop", 98)),
        ((90, 107, 90), ("stop", 90)),
        ((110, 110, 97), ("target", 110)),
    ],
)
def test_gaps_fill_at_the_open_and_doubt_goes_to_the_stop(prices, ending):
    held = Position("T1", "long", opened=0, entry=100, risk=2, size=1, target=3, stops=[-1])
    assert held.planned_exit(Candle(5, *prices, 100)) == ending


@pytest.mark.parametrize(
    ("seat", "number", "text", "says"),
    [
        ("guardian", 2, "Be more patient.", "Its orders"),
        ("guardian", 2, "Close the trade when mood is below 0.", "The readings"),
        ("guardian", 2, "Close the trade when gain is below 0 or age is above 9.", "The readings"),
        ("planner", 1, "Set the stop 0 ATR away.", "above 0"),
        ("guardian", 0, "Close the trade.", "clauses 1 to 3"),
        ("nobody", 1, "Close the trade.", "The seats are"),
    ],
)
def test_an_amendment_that_cannot_be_followed_is_refused(seat, number, text, says):
    with pytest.raises(InputError, match=says):
        amended(seat, number, text)
