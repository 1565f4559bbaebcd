"""Deadlines, extensions, and what counts as evidence of lateness."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.classroom import configured
from support.marking import ADA, decided, graded, handin, kinds

from bootcamp.errors import InputError
from graders.gradebook.records import WAIVED
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.marks.deadlines import days_late, read_deadlines

LONDON, CANVAS = ZoneInfo("Europe/London"), Sender("ada", "canvas", "1")
TABLE = '[tool.bootcamp.deadlines]\ntimezone = "Europe/London"\n'
BEFORE, AFTER, LATER = "2025-10-20T00:00Z", "2025-10-26T00:00Z", "2025-12-01T00:00Z"


@pytest.fixture
def term(course):
    """Due at 16:00 UTC, the day before the clocks go back."""
    rates = "percent_per_day = 10\npercent_flat = 25"
    return configured(course, f'{TABLE}{rates}\nch71 = "2025-10-25 17:00"')


def sent(when, statuses="passed passed", **details):
    return handin(statuses, receipt=Receipt("", when and datetime.fromisoformat(when)), **details)


@pytest.mark.parametrize(
    ("when", "flagged", "score"),
    [
        (None, False, 2),
        ("2025-10-25T16:00:59Z", False, 2),
        ("2025-10-25T16:01:00Z", False, 1.8),
        ("2025-10-26T17:00:00Z", False, 1.8),  # a day of 25 hours
        ("2025-10-26T17:01:00Z", True, 1.6),
        ("2025-11-30T00:00:00Z", False, 0),
        ("9999-12-31T23:59:00Z", True, 1.5),
        ("0001-01-01T00:00:00Z", True, 1.5),
        (None, True, 1.5),
        (BEFORE, True, 1.5),
    ],
)
def test_the_penalty(book, term, when, flagged, score):
    sender = CANVAS if flagged or not when else ADA  # without its flag, Canvas says on time
    (mark,) = graded(book, term, sent(when, sender=sender, late=flagged), at=LATER)
    assert (mark.score, mark.raw_score, mark.lateness.late) == (score, 2, score < 2)


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.integers(0, 365), st.integers(-3000, 20_000))
def test_days_late_are_those_on_the_wall_clock(day, minutes):
    due = datetime(2025, 1, 1, 17) + timedelta(day)
    moment = due.replace(tzinfo=LONDON).astimezone(UTC) + timedelta(minutes=minutes)
    on_the_wall = moment.astimezone(LONDON).replace(tzinfo=None)
    expected = max(0, -((due - on_the_wall) // timedelta(1)))
    assert days_late(due.replace(tzinfo=LONDON), moment) == expected


def test_a_fast_clock_is_overruled_by_an_early_collection(book, term):
    assert graded(book, term, sent(LATER), at=BEFORE)[0].score == 2


def test_the_best_after_its_penalty_counts_and_a_late_try_costs_nothing(book, term):
    graded(book, term, sent(BEFORE, "passed failed"))
    hopeless = [sent("2025-11-01T00:00Z"), sent(LATER, "passed grader_error")]
    assert graded(book, term, *hopeless)[0].score == 1
    assert graded(book, term, sent(AFTER), source="other")[0].score == 1.8


@pytest.mark.parametrize(
    ("when", "until", "score"),
    [
        ("2025-10-27T09:00Z", "2025-10-27", 2),
        ("2025-10-28T09:00Z", "2025-10-27", 1.8),
        (LATER, WAIVED, 2),
    ],
)
def test_an_extension(book, term, when, until, score):
    (before,) = graded(book, term, sent(when, sender=CANVAS, late=True))
    assert decided(book, term, "ada", "71", lambda case: case.extension(until, "")).score == score
    withdrawn = decided(book, term, "ada", "71", lambda case: case.extension(None, ""))
    assert withdrawn.score == before.score < score
    with pytest.raises(InputError, match="not after the deadline"):
        decided(book, term, "ada", "71", lambda case: case.extension("2025-10-24", ""))


@pytest.mark.parametrize(
    ("source", "chapter", "others", "at", "flags"),
    [
        ("class", "ch71", "bc", AFTER, ["time"]),
        ("class", "ch71", "de", AFTER, []),  # another section's download, under the same name
        ("class", "ch71", "bc", BEFORE, []),
        ("class", "ch71", "bc", LATER, []),  # the same command
        ("class", "ch72", "bc", AFTER, []),
        ("other", "ch71", "bc", AFTER, []),
    ],
)
def test_work_that_was_absent_after_the_deadline(book, term, source, chapter, others, at, flags):
    earlier = [handin("passed passed", Sender(name), chapter) for name in others]
    again = [handin("passed passed", Sender(name), chapter) for name in "bc"]
    graded(book, term, *earlier, source=source, at=at)
    ada = graded(book, term, sent(BEFORE), *again, source="class", at=LATER)[0]
    assert (ada.score, kinds(ada)) == (None if flags else 2, flags)


@pytest.mark.parametrize(
    "line",
    ["ch71 = 2025-07-01", 'CH71 = "2025-07-01 23:59"', "71 = 2025-07-01T18:59:00-04:00"],
)
def test_ways_to_write_a_deadline(course, line):
    due = read_deadlines(configured(course, TABLE + line)).due
    assert due == {"ch71": datetime(2025, 7, 1, 22, 59, tzinfo=UTC)}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("deadlines.ch71 = 2025-07-01T17:00:00", "no time zone"),
        ('deadlines.timezone = "London"', "no time zone 'London'"),
        (TABLE + 'ch71 = "03/04/2025"', "year first"),
        (TABLE + "ch71 = 2025-10-26T01:30:00", "clocks change"),
        (TABLE + "ch71 = 2025-03-30T01:30:00", "clocks change"),
        (TABLE + "per_day = 10", "percent_per_day"),
        (TABLE + 'percent_flat = "10%"', "0 to 100"),
    ],
)
def test_a_doubtful_setting_is_refused(course, table, cause):
    with pytest.raises(InputError, match=cause):
        read_deadlines(configured(course, table))
