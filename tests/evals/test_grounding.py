"""Retrieval and grounding scores."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootcamp.errors import InputError
from bootcamp.evals import Answer, Case
from bootcamp.evals.grounding import Grounded, citation_precision, groundedness
from bootcamp.evals.retrieval import hit_rate, mean_reciprocal_rank

DOCUMENTS = {"shop": "We open at nine.\nWe close at five.", "post": "Parcels take two days."}
NAMES = st.lists(st.sampled_from("abcd"), max_size=4)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.fixed_dictionaries({"relevant": NAMES, "retrieved": NAMES}), max_size=4))
def test_reciprocal_rank_is_the_weighted_rise_of_the_hit_rate(searches):
    rates = [0, *(hit_rate(searches, k) for k in range(1, 5))]
    assert rates == sorted(rates)
    rises = sum((rates[k] - rates[k - 1]) / k for k in range(1, 5))
    assert mean_reciprocal_rank(searches) == pytest.approx(rises)


@pytest.mark.parametrize(
    ("text", "citations", "scores", "reason"),
    [
        ("At nine we open.", ["shop"], (1, 1), "cited shop, and every sentence is supported"),
        (
            "We open at nine. We close at six.",
            ["shop"],
            (0.5, 1),
            "no cited sentence supports: six",
        ),
        ("We open at nine.", ["shop", "post"], (1, 0.5), "cited post for nothing"),
        ("We open at nine.", ["shop", "lost"], (1, 0.5), "cited lost for nothing"),
        (
            "We open at nine. It is.",
            ["shop"],
            (1, 1),
            "cited shop, and every sentence is supported",
        ),
        ("", ["shop"], (0, 0), "cited shop for nothing"),
        ("It is.", ["shop"], (0, 0), "no cited sentence supports: It is."),
        ("We open at nine.", [], (0, 0), "cited nothing, not shop"),
    ],
)
def test_scores_and_reasons(text, citations, scores, reason):
    answer = Answer(text, tuple(citations))
    assert (groundedness(answer, DOCUMENTS), citation_precision(answer, DOCUMENTS)) == scores
    assert Grounded(DOCUMENTS)(Case("hours", "", ("shop",)), answer) == (scores == (1, 1), reason)


@pytest.mark.parametrize("bad", [lambda: hit_rate([], 0), lambda: Grounded({}, threshold=80)])
def test_bad_settings_get_a_clear_error(bad):
    with pytest.raises(InputError):
        bad()
