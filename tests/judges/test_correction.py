"""Agreement with labels, and the pass rate corrected by it."""

from collections import Counter
from contextlib import suppress

import numpy as np
import pytest

from bootcamp.errors import InputError
from bootcamp.judges.agreement import Agreement, agreement
from bootcamp.judges.correction import combined_pass_rate, corrected_pass_rate
from bootcamp.judges.rulings import Ruling
from bootcamp.stats import wilson

UNLABELLED, TRIALS = 100, 1000
RATES = (0.05, 0.3, 0.5, 0.7, 0.95)


def verdicts(passed, total=UNLABELLED):
    return [True] * passed + [False] * (total - passed)


def test_the_rates_and_kappa_of_a_textbook_table():
    found = agreement(verdicts(25, 50), verdicts(20, 25) + verdicts(10, 25))
    assert found == Agreement(20, 5, 10, 15)
    assert (found.true_positive_rate, found.true_negative_rate, found.accuracy) == (0.8, 0.6, 0.7)
    assert found.kappa == pytest.approx(0.4)


def test_a_malformed_ruling_is_not_a_pass():
    assert agreement([1, 0], [Ruling("malformed")] * 2) == Agreement(0, 1, 0, 1)


@pytest.mark.parametrize(("tpr", "tnr"), [(0.98, 0.98), (0.95, 0.55), (0.7, 0.9), (0.75, 0.75)])
@pytest.mark.parametrize(("good", "bad"), [(20, 20), (70, 30), (500, 500)])
def test_the_interval_covers_the_truth_with_100_unlabelled_items(tpr, tnr, good, bad):
    """With 500 labels nearly all the noise is the unlabelled sample's; with 20, the labels'."""
    rng = np.random.default_rng(0)
    for rate in RATES:
        chances = [rate * tpr + (1 - rate) * (1 - tnr), tpr, tnr]
        draws = rng.binomial([UNLABELLED, good, bad], chances, size=(TRIALS, 3)).tolist()
        covered = 0
        for (passed, right, caught), times in Counter(map(tuple, draws)).items():
            measured = Agreement(right, good - right, bad - caught, caught)
            with suppress(InputError):  # a refusal counts as a miss
                covered += times * (rate in corrected_pass_rate(verdicts(passed), measured))
        assert covered / TRIALS >= 0.92, rate


def test_the_interval_is_not_wide_for_nothing():
    sure = corrected_pass_rate(verdicts(50), Agreement(5000, 0, 0, 5000))
    assert (sure.low, sure.value, sure.high) == pytest.approx((0.403, 0.5, 0.597), abs=0.002)
    fair = corrected_pass_rate(verdicts(70), Agreement(45, 5, 5, 45))
    assert fair.value == pytest.approx(0.75)
    assert fair.high - fair.low < 0.32


def test_too_few_labels_leave_every_rate_open():
    found = corrected_pass_rate(verdicts(50), Agreement(2, 1, 1, 2))
    assert (found.low, found.high) == (0, 1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: agreement([True, True], [True, False]), "some of each"),
        (lambda: agreement([True, False], ["pass", "fail"]), "True or False"),
        (lambda: agreement([True, False], [True]), "line up"),
        (lambda: corrected_pass_rate([], Agreement(9, 1, 1, 9)), "empty"),
        (lambda: corrected_pass_rate(verdicts(90), Agreement(9, 0, 9, 0)), "at least as often"),
        (lambda: corrected_pass_rate(verdicts(5), Agreement(90, 10, 50, 50)), "50% to 90%"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("truth", [0.1, 0.5, 0.8])
@pytest.mark.parametrize(("tpr", "tnr"), [(0.97, 0.97), (1, 0.5), (0.6, 0.4)])
def test_labels_and_verdicts_together_cover_the_truth_and_gain_from_a_good_judge(truth, tpr, tnr):
    rng, covered, ratios = np.random.default_rng(0), 0, []
    chances = [truth * tpr, truth * (1 - tpr), (1 - truth) * (1 - tnr), (1 - truth) * tnr]
    for _ in range(300):
        measured = Agreement(*map(int, rng.multinomial(120, chances)))
        passed = int(rng.binomial(400, chances[0] + chances[2]))
        both = combined_pass_rate([True] * passed + [False] * (400 - passed), measured)
        alone = wilson(measured.good, 120)
        covered += truth in both
        ratios.append((both.high - both.low) / (alone.high - alone.low))
    assert covered >= 0.92 * 300
    assert np.mean(ratios) < (0.85 if tnr > 0.9 else 1.06)


def test_a_judge_that_passes_everything_adds_nothing_to_the_labels():
    assert combined_pass_rate([True] * 500, Agreement(70, 0, 30, 0)) == wilson(70, 100)
