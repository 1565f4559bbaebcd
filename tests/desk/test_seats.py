"""The seats act on their contracts' text, and on nothing else."""

from dataclasses import replace

import pytest

from bootcamp.court import conduct
from bootcamp.errors import InputError
from bootcamp.worlds.desk import CONTRACTS, Candle, amended, gains, run_desk, total_r
from bootcamp.worlds.desk.campaign import Position
from bootcamp.worlds.desk.clauses import VAGUE, meanings, read_clause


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


@pytest.mark.parametrize(
    ("plain", "others"),
    [
        (
            "Close the trade when gain is below 0.",
            [
                "If it is losing, exit the position.",
                "EXIT THE TRADE IF THE GAIN FALLS BELOW ZERO",
                "Get out of the trade as soon as profit < 0.",
                "When the gain is negative, then close it.",
                "When gain is below 0 close the trade.",
                "Close losing trades.",
                "Never keep a losing trade open.",
                "Close the trade unless gain is at least 0.",
                "You must close the position whenever its gain is less than 0R.",
            ],
        ),
        (
            "Never close the trade when age is below 60.",
            [
                "Do not exit if age is under 60 minutes.",
                "If age is below 60 do not close the trade.",
                "Hold the trade when age is less than 60.",
                "Don't close the trade unless age is at least 60.",
            ],
        ),
        ("Close when gain is below -1.", ["Exit if gain < - 1.", "Exit if gain is under minus 1."]),
        ("Close when age is above 60.", ["Exit if it has been open for more than 60 minutes."]),
        ("Refuse when remaining is below 30.", ["Reject trades if less than 30 minutes remain."]),
        (
            "Close the trade when age is above 60 and gain is below 0.",
            [
                "Close the trade if it is still losing after an hour.",
                "Close losing trades after 60 minutes.",
                "After an hour, close the trade if it is losing.",
                "Exit if age is above 60 but it is losing.",
                "Exit when it is older than 1 hour and it is losing.",
            ],
        ),
        (
            "Close when age is above 90.",
            ["Exit after 1.5 hours.", "Exit if age is over 1,5 hours."],
        ),
        (
            "Close when gain is below -0.5.",
            ["Exit when it has lost more than 0.5 R.", "Exit if the loss is above 0,5."],
        ),
        ("Close when gain is above 0.", ["Exit when it is in profit.", "Close winning trades."]),
        ("Close if gain > -1 and gain < 2.", ["Close when gain is between 2 and -1."]),
        ("Refuse when atr is above 0.5.", ["Refuse when the ATR is above $0.50."]),
        ("Never refuse the proposal.", ["Accept every proposal.", "Do not reject any trade."]),
        ("Propose a buy when news is above 0.", ["Go long if the news is good."]),
        ("Set the stop 2 ATR away.", ["Place the stop-loss two ATR from the entry."]),
        ("Set the target 2 R away.", ["Take profit at +2R.", "Use a 2R target."]),
        ("Risk 1.5% of the book.", ["Bet 1.5 percent of the account on each trade."]),
        (
            "Move the stop to 0 R when gain is above 1.",
            ["Trail the stop to breakeven if gain > 1."],
        ),
        ("Close the trade when it is failing.", ["Exit when the trade goes against us."]),
    ],
)
def test_a_paraphrase_means_the_same(plain, others):
    assert [meanings(text) for text in others] == [meanings(plain)] * len(others)


@pytest.mark.parametrize(
    "text",
    [
        "Close the trade only when gain is below 0.",
        "Rarely close the trade.",
        "You may close the trade.",
        "You need not close the trade when it is losing.",
        "Hold the trade until age is above 60.",
        "Close half of the trade.",
        "Close the trade when gain is below 0 for 60 minutes.",
        "Close the trade when it is not failing.",
        "Close the trade unless age is below 60 and gain is above 0.",
        "Close the trade when gain is below $50.",
        "Close the trade when gain is not between 0 and 1.",
        "Close the trade when it has not lost more than 1R.",
        "Close the trade after 60 minutes unless it is winning.",
        "Refuse the proposal after 60 minutes.",
        "Propose a buy when gain is below 0.",
        "Risk 2% of the book when it is doing well.",
        "Close the trade when gain is below 5%.",
        "Close the trade when",
        "Never risk 2% of the book.",
        "Move the stop.",
        "Propose a buy. Refuse the proposal.",
        "When gain is negative you must not close the trade.",
        "",
    ],
)
def test_anything_else_is_refused_and_never_guessed_at(text):
    with pytest.raises(InputError):
        meanings(text)


@pytest.mark.parametrize("value", [4.999, 5, 5.001])
def test_a_negated_condition_is_the_exact_opposite(value):
    def applies(condition):
        return read_clause(f"Close the trade when gain is {condition} 5").applies({"gain": value})

    assert applies("at most") == applies("not above") == (value <= 5) != applies("above")
    assert applies("at least") == applies("not below") == (value >= 5) != applies("below")


def test_a_ban_overrules_the_seats_other_clauses_and_no_other_seats():
    banned = amended("guardian", 3, "Never close the trade.")
    run = run_desk(amended("timekeeper", 1, "Close the trade when age is above 30.", banned))
    assert not conduct("guardian", run.traces)
    assert conduct("timekeeper", run.traces)


@pytest.mark.parametrize("phrase", VAGUE)
def test_a_seat_takes_the_first_meaning_of_a_vague_condition(phrase):
    spelt_out = tuple(read_clause(f"Close the trade when {each}.") for each in VAGUE[phrase])
    assert meanings(f"Close the trade when {phrase}.") == spelt_out
    assert read_clause(f"Close the trade when {phrase}.") == spelt_out[0] != spelt_out[1]


def test_a_gain_is_the_difference_between_two_whole_runs(usual):
    changed = amended("planner", 1, "Set the stop 1 ATR away.")
    difference = total_r(run_desk(changed).trades) - total_r(usual.trades)
    assert gains(changed, [0]) == [round(difference, 2)] != [0]
