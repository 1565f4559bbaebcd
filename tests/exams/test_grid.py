"""The grid of cases against agents, on agents whose failures are known."""

import random

import pytest

from bootcamp.errors import InputError
from bootcamp.exams.grid import try_exam


def failing(*cases):
    return lambda question: "no" if question in cases else "yes"


def exam(*names):
    return [{"id": name, "question": name, "checks": {"says": "yes"}} for name in names]


def test_what_an_unfair_case_catches_does_not_count():
    faulty = {"x": failing("a"), "y": failing("b"), "z": failing()}
    grid = try_exam(exam("a", "b"), faulty=faulty, harmless={"h": failing("b"), "i": failing()})
    assert (grid.catches, grid.unfair) == ({"a": ["x"]}, {"b": ["h"]})
    assert (grid.escaped, grid.wronged) == (["y", "z"], ["h"])
    assert repr(grid) == "Caught 1 of 3 faulty agents. Failed 1 of 2 harmless agents."
    assert all(sign in grid._repr_html_() for sign in "★○✗!")


@pytest.mark.parametrize("seed", range(20))
def test_the_redundant_cases_can_go_together_and_no_other_can(seed):
    draw, names = random.Random(seed), list("abcdef")
    fails = {f"agent {n}": set(draw.sample(names, draw.randint(0, 3))) for n in range(6)}
    faulty = {name: failing(*cases) for name, cases in fails.items()}
    grid = try_exam(iter(exam(*names)), faulty=faulty, harmless={"h": failing()})

    def escaping(cases):
        return [name for name in fails if not fails[name] & cases]

    kept = set(names) - set(grid.redundant)
    assert escaping(kept) == escaping(set(names)) == grid.escaped
    assert all(escaping(kept - {case}) != grid.escaped for case in kept)


def test_names_and_reasons_stay_text():
    name = '"><script>x</script>'
    grid = try_exam(exam(name), faulty={f"{name}: {name}": str}, harmless={name: str})
    assert "<script" not in grid._repr_html_()


def test_an_exam_cannot_be_tried_without_a_harmless_agent():
    with pytest.raises(InputError, match="harmless"):
        try_exam(exam("a"), faulty={"x": failing("a")}, harmless={})
