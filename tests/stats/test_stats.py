import random
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from bootcamp.errors import InputError
from bootcamp.stats import (
    cases_needed,
    clustered_error,
    holm,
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
        (lambda: cases_needed(0, 0.2), "other than 0"),
        (lambda: holm([0.2, 5]), "from 0 to 1"),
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


def awkward_shares(rng, count):
    """Small samples that sit at an end, never vary, or barely do."""
    pool = rng.choice([[0, 1], [1] * 9 + [0], [0], [1], [0.1], [0.75, 1], [0, 0.25, 0.5, 1]])
    return rng.choices(pool, k=count)


def test_nine_passes_and_a_failure_stay_below_one():
    assert mean_interval([True] * 9 + [False]) == wilson(9, 10)
    assert mean_interval([1] * 40, clusters=[*range(10)] * 4) == wilson(10, 10)


def test_an_interval_on_shares_stays_in_range_and_has_a_width():
    rng = random.Random(0)
    for _ in range(1500):
        count = rng.randint(2, 30)
        a, b = awkward_shares(rng, count), awkward_shares(rng, count)
        means = [mean_interval(a), wilson(rng.randint(0, count), count)]
        means.append(mean_interval(a * 3, clusters=[*range(count)] * 3))
        assert all(0 <= m.low <= m.value <= m.high <= 1 and m.low < m.high for m in means)
        gains = [paired_t(a, b).gain, unpaired_gain(a, b)]
        assert all(-1 <= g.low <= g.value <= g.high <= 1 and g.low < g.high for g in gains)


def test_an_interval_never_contradicts_its_p_value():
    rng = random.Random(1)
    for _ in range(2000):
        before = awkward_shares(rng, rng.choice([2, 3, 4, 5, 6, 7, 12, 40]))
        step = rng.choice([0, 0.1, -0.2, 3])
        after = rng.choice([[score + step for score in before], awkward_shares(rng, len(before))])
        confidence = rng.choice([0.8, 0.9, 0.95, 0.99])
        found = paired_t(before, after, confidence)
        assert (0 not in found.gain) == (found.p_value < 1 - confidence)


def test_five_equal_gains_do_not_rule_out_zero_and_six_do():
    five, six, many = (paired_t([0.5] * count, [0.6] * count) for count in (5, 6, 2000))
    assert (five.p_value, 0 in five.gain) == (0.0625, True)
    assert 0 < six.gain.low < many.gain.low < 0.1


@pytest.mark.parametrize(("tasks", "skill"), [(10, 0.9), (30, 0.5), (30, 0.97)])
def test_a_clustered_pass_rate_covers_the_truth(tasks, skill):
    rng, covered = random.Random(2), 0
    for _ in range(400):
        chances = [rng.betavariate(skill, 1 - skill) for _ in range(tasks)] * 4
        passed = [rng.random() < chance for chance in chances]
        covered += skill in mean_interval(passed, clusters=[*range(tasks)] * 4)
    assert covered >= 0.92 * 400


@pytest.mark.parametrize("seed", range(3))
def test_scores_that_are_not_shares_get_the_textbook_intervals(seed):
    a, b = np.random.default_rng(seed).normal(5, [[1], [3]], (2, 9))
    mean, gain = mean_interval(a), unpaired_gain(a, b[:6])
    welch = stats.ttest_ind(b[:6], a, equal_var=False)
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(a, 0).confidence_interval())
    assert (gain.low, gain.high) == pytest.approx(welch.confidence_interval())
    assert standard_error(a) == pytest.approx(stats.sem(a))


@pytest.mark.parametrize(("gain", "power"), [(0.2, 0.8), (0.5, 0.8), (-1, 0.9)])
def test_the_cases_needed_give_the_power_asked_for(gain, power):
    def power_of(count):
        return stats.nct.sf(stats.t.ppf(0.975, count - 1), count - 1, abs(gain) * count**0.5)

    count = cases_needed(gain, 1, power)
    assert power_of(count - 1) < power <= power_of(count)


def test_holm_multiplies_the_smallest_most_and_keeps_their_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
