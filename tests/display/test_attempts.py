"""A "see it work" cell shows a note, never a traceback, whatever the answer does."""

import re

import pytest
from support.shell import fresh_shell, run_cell

from bootcamp.display import chart
from bootcamp.views.attempts import NOT_DRAWN


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise NotImplementedError", "Write your answer above"),
        ("return {}['a']", "answer() stopped at line 2 of its cell with KeyError"),
        ("return None", "wrong kind of value"),
        ("return [None]", "wrong kind of value"),
        ("while True: print('again')", "printed without end"),
    ],
)
def test_a_wrong_answer_gets_a_short_note(body, said):
    with fresh_shell() as shell:
        run_cell(shell, f"def answer():\n    {body}")
        run_cell(shell, "from bootcamp.views.blocks import lazy_table")
        run_cell(shell, "from bootcamp.display import when_attempted")
        shown = run_cell(shell, "when_attempted(lambda: lazy_table(answer().__iter__))")
    assert said in shown and len(shown) < 3_000
    assert (NOT_DRAWN in shown) == ("NotImplemented" not in body)


def test_two_charts_share_no_id_and_each_finds_its_own():
    hatched = chart(lambda axes: axes.bar(['id="a"'], [1], hatch="//"), "A bar.")
    first, second = (set(re.findall(r' id="([^"]+)"', hatched.html())) for _ in range(2))
    assert first and not first & second
    html = hatched.html()
    assert {f' id="{name}"' in html for name in re.findall(r'(?:url\(|href=")#(\w+)', html)} == {
        True
    }
