import random
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from bootcamp.errors import InputError
from bootcamp.stats import (
    clustered_error,
    mcnemar,
    mean_interval,
    paired_t,
    standard_error,
    unpaired_gain,
    wilson,
)


def test_wilson_matches_the_textbook_and_keeps_its_width_at_the_ends():
    assert f"{wilson(81, 263):.4f}" == "0.3080 (0.2553 to 0.3662)"
    assert f"{wilson(8, 8):.0%}" == "100% (68% to 100%)"
    assert 0.3 in wilson(0, 8)
    assert 0.4 not in wilson(0, 8)


@pytest.mark.parametrize("seed", range(5))
def test_the_clustered_error_is_the_error_of_the_task_means(seed):
    rng = random.Random(seed)
    tasks = [[rng.random() for _ in range(4)] for _ in range(12)]
    scores, names = [score for task in tasks for score in task], [n // 4 for n in range(48)]
    assert clustered_error(scores, names) == pytest.approx(standard_error(map(fmean, tasks)))
    assert clustered_error(scores, range(48)) == pytest.approx(standard_error(scores))
    assert clustered_error(scores * 3, names * 3) == pytest.approx(clustered_error(scores, names))


@pytest.mark.parametrize("seed", range(5))
def test_the_paired_test_agrees_with_scipy(seed):
    before, after = np.random.default_rng(seed).random((2, 7))
    ours, theirs = paired_t(before, after, 0.9), stats.ttest_rel(after, before)
    assert ours.p_value == pytest.approx(theirs.pvalue)
    assert (ours.gain.low, ours.gain.high) == pytest.approx(theirs.confidence_interval(0.9))


def test_without_pairs_the_spread_between_cases_hides_a_steady_gain():
    before, after = [1, 2, 3, 4, 5], [2.1, 2.9, 4, 5.1, 5.9]
    assert 0 in unpaired_gain(before, after)
    assert 0 not in paired_t(before, after).gain
    assert f"{unpaired_gain(before, [2, 3, 4, 5, 6]):.3f}" == "1.000 (-1.306 to 3.306)"


def test_pairs_that_all_move_alike_fall_back_on_their_signs():
    assert paired_t([0.1, 0.2, 0.7], [0.1, 0.2, 0.7]).p_value == 1
    assert paired_t([0.1, 0.2, 0.7], [0.2, 0.3, 0.8]).p_value == 0.25


def test_mcnemar_counts_only_the_cases_that_changed():
    assert mcnemar([False] * 5 + [True] * 90, np.ones(95, dtype=bool)) == 2 / 2**5
    assert mcnemar([True, False], [True, False]) == 1


@pytest.mark.parametrize(("worse", "better"), [(1, 1), (3, 4), (2, 9), (9, 2), (1400, 1500)])
def test_mcnemar_agrees_with_scipy(worse, better):
    from scipy.stats import binomtest

    before = [True] * worse + [False] * better
    expected = binomtest(worse, worse + better).pvalue
    assert mcnemar(before, [not passed for passed in before]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: wilson(9, 8), "not a count"),
        (lambda: wilson(0, 0), "not a count"),
        (lambda: wilson(0.4, 10), "not a count"),
        (lambda: wilson(4, 10, 95), "0.95"),
        (lambda: standard_error([1]), "2 or more"),
        (lambda: mean_interval([1, float("nan")]), r"scores\[1\] is nan"),
        (lambda: mean_interval([1, None]), "is None"),
        (lambda: clustered_error([1, 0], "aa"), "two or more clusters"),
        (lambda: clustered_error([1, 0], "abc"), "line up"),
        (lambda: paired_t([1, 2], [1, 2, 3]), "line up"),
        (lambda: mcnemar(["pass"], ["fail"]), "True or False"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_wilson_agrees_with_scipy(confidence):
    for passes, total in [(0, 1), (1, 1), (0, 9), (3, 5), (30, 50), (470, 470)]:
        ours = wilson(passes, total, confidence)
        theirs = stats.binomtest(passes, total).proportion_ci(confidence, method="wilson")
        assert (ours.low, ours.high) == pytest.approx(tuple(theirs))
