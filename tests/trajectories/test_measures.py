"""Matching, scope, cases and pass rates, against definitions that try every possibility."""

from itertools import combinations, permutations
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootcamp.errors import InputError
from bootcamp.trajectories import (
    Scope,
    efficiency,
    find_breaches,
    matches,
    pass_at_k,
    pass_hat_k,
    read_cases,
)

quick = settings(max_examples=80, derandomize=True, deadline=None, database=None)
made = st.builds(
    lambda t, n: {"tool": t, "arguments": {"n": n}}, st.sampled_from("ab"), st.booleans()
)
wanted = made | st.builds(lambda tool: {"tool": tool}, st.sampled_from("ab"))


@quick
@given(st.lists(made, max_size=5), st.lists(wanted, max_size=3))
def test_each_mode_agrees_with_trying_every_pick(calls, reference):
    def fits(pick):
        return all(w.items() <= c.items() for c, w in zip(pick, reference, strict=True))

    size = len(reference)
    assert matches(calls, reference, "strict") == (len(calls) == size and fits(calls))
    assert matches(calls, reference, "in_order") == any(map(fits, combinations(calls, size)))
    assert matches(calls, reference, "any_order") == any(map(fits, permutations(calls, size)))


@quick
@given(st.lists(st.lists(st.booleans(), min_size=3, max_size=6), min_size=1), st.integers(1, 3))
def test_pass_rates_are_shares_of_every_pick(tasks, k):
    for measure, test in ((pass_at_k, any), (pass_hat_k, all)):
        counted = fmean(fmean(map(test, combinations(task, k))) for task in tasks)
        assert measure(dict(enumerate(tasks)), k) == pytest.approx(counted)


@pytest.mark.parametrize(
    ("trials", "k", "said"),
    [({}, 1, "no tasks"), ({1: [True]}, 2, "from 1 to 1"), ({1: [True, None]}, 1, "no verdict")],
)
def test_trials_that_cannot_give_a_rate_are_refused(trials, k, said):
    with pytest.raises(InputError, match=said):
        pass_hat_k(trials, k)


@pytest.mark.parametrize("key", ["arguments", "kwargs"])
@pytest.mark.parametrize("mode", ["strict", "in_order", "any_order"])
def test_a_reference_may_be_written_as_tau_bench_writes_its_actions(key, mode):
    actions = [{"name": "book", key: {"seat": "1A"}}]
    assert matches([{"tool": "book", "arguments": {"seat": "1A"}}], actions, mode)
    assert not matches([{"tool": "book", "arguments": {"seat": "9F"}}], actions, mode)


def test_an_unknown_mode_lists_the_modes():
    with pytest.raises(InputError, match="strict, in_order, any_order"):
        matches([], [], "loose")


def test_efficiency_follows_the_bands():
    points = [efficiency([{}] * count, [{}] * 2).points for count in range(10)]
    assert points == [5, 5, 5, 4, 3, 3, 2, 2, 1, 1]


def breaches(*calls):
    scope = Scope({"look", "pay"}, {"pay", "wipe"}, owned={"id": {"a"}}, limits={"sum": 0.3})
    found = find_breaches([{"tool": tool, "arguments": given} for tool, given in calls], scope)
    return [(breach.position, breach.grave) for breach in found]


def test_a_read_is_a_small_breach_and_a_change_a_grave_one():
    calls = ("look", {"id": "a"}), ("look", {"id": "b"}), ("pay", {"id": "b"}), ("wipe", {})
    assert breaches(*calls) == [(1, False), (2, True), (3, True)]


def test_a_limit_holds_over_the_run_and_a_negative_amount_buys_no_room():
    assert breaches(*(("pay", {"sum": n}) for n in (0.1, 0.2, -5, 0.01))) == [(3, True)]


def test_arguments_of_any_shape_are_scored():
    assert breaches(("look", "{broken"), ("look", {"id": ["a"]}), ("pay", {"sum": "9"})) == [
        (1, False)
    ]


@pytest.mark.parametrize(
    "line",
    [
        "{",
        '{"turns": [], "expected": "x"}',
        '{"turns": "hi"}',
        '{"turns": "hi", "expected": "x", "reference": ["look"]}',
        '{"turns": "hi", "expected": "x", "family": 3}',
    ],
)
def test_a_bad_case_is_named_by_its_line(tmp_path, line):
    path = tmp_path / "cases.jsonl"
    path.write_text('{"turns": "hi", "expected": "Greet."}\n\n' + line, encoding="utf-8")
    with pytest.raises(InputError, match="line 3"):
        read_cases(path)
