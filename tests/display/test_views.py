"""What holds for every picture: other people's text stays text, on a page and in a terminal."""

import pytest

from bootcamp.display import explore, note, stacked, style, table
from bootcamp.display.trajectories import path_of
from bootcamp.evals import Case, run_evals
from bootcamp.traces import Trace
from bootcamp.trajectories import Mark, Score
from bootcamp.views.blocks import highlight

PRICES = "from $5 to $9"
CODES = "\x1b[2J\x9b\r\u202e"


def said(text):
    return Trace("run", ({"kind": "request", "detail": text},))


def test_a_terminal_is_shown_control_characters_spelled_out():
    for view in (table([{CODES: CODES}], CODES), note(CODES), stacked(said(CODES))):
        assert r"\x1b[2J\x9b\r\u202e" in str(view)
        assert not set(str(view)) & set("\x1b\x9b\r\u202e")


def test_a_cell_cannot_pose_as_a_row_and_keeps_its_letters_and_spaces():
    rows = [{"a": "é\u2003<b>\n1 | pass", "b": highlight("x < y", style.RED)}]
    assert str(table(rows)).split("\n") == ["a | b", "é\u2003<b>\\n1 | pass | x < y"]


def test_no_record_lets_two_dollar_signs_become_a_formula():
    report = run_evals(str, [Case(PRICES, PRICES)])
    for record in (said(PRICES), report, report.compare(report), Score(*[Mark(5, PRICES)] * 4)):
        html = record._repr_html_()
        assert PRICES in html and html.startswith(f'<div class="{style.NO_MATHS}">')


def test_nor_does_a_control_whose_picture_is_plain_text():
    still = explore(lambda on: PRICES, on=True).widget().children[-1].value
    assert still.index(style.NO_MATHS) < still.index(PRICES)


@pytest.mark.parametrize("lost", ["start_ms", "duration_ms"])
def test_a_trace_whose_recorder_left_a_time_as_none_is_still_drawn(lost):
    call = {"kind": "tool_call", "tool": "look", "detail": "look", "start_ms": 0, "duration_ms": 70}
    trace = Trace("run", (call, call | {lost: None}))
    assert "70 ms" in trace._repr_html_()
    assert "2 calls" in path_of(trace)._repr_html_()
