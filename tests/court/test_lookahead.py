"""Finding look-ahead in a reader's own traces and functions."""

import math
from itertools import accumulate

import pytest

from bootcamp.court import Leak, find_leaks, first_peek, quarantine
from bootcamp.errors import InputError
from bootcamp.traces import Trace


def run(name, **stamps):
    return Trace(name, ({"kind": "request"}, {"kind": "retrieve", **stamps}))


def test_dates_are_compared_as_times_and_not_as_text():
    known = {"fair": "2026-03-01T13:00+01:00", "key": "2026-03-01T11:30-01:00"}
    (leak,) = find_leaks(run("a", at="2026-03-01T12:00Z", known_at=known))
    assert (leak.position, leak.source, leak.early) == (1, "key", 30)


def test_a_run_without_stamps_is_not_called_clean():
    fair, early = (run(name, at=0, known_at={"x": t}) for name, t in (("fair", 0), ("early", 1)))
    found = quarantine([fair, early, run("bare")])
    assert (found.clean, found.touched, found.unstamped) == ((fair,), (early,), (run("bare"),))
    assert find_leaks(early) == [Leak("early", 1, "x", 0, 1)]


@pytest.mark.parametrize(
    "stamps",
    [{"known_at": {"x": 1}}, {"at": 1, "known_at": 2}, {"at": 1, "known_at": {"x": math.nan}}],
)
def test_a_stamp_that_cannot_be_checked_is_an_error(stamps):
    with pytest.raises(InputError, match="time"):
        find_leaks(run("a", **stamps))


def test_cutting_off_the_future_shows_where_a_function_peeks():
    history = [3, 3, 1, 4]
    assert first_peek(accumulate, history) is None
    assert first_peek(lambda xs: [math.nan, *xs[:-1]], history) is None
    assert first_peek(lambda xs: [*xs[1:], xs[-1]], history) == 1
    with pytest.raises(InputError, match="3 values for 4 items"):
        first_peek(lambda xs: xs[1:], history)
