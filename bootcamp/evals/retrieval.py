"""Scoring a retriever alone: did a document that holds the answer come back, and how high?"""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any, TypeAlias

from bootcamp.errors import InputError
from bootcamp.evals.evals import Case

SearchResult: TypeAlias = dict[str, Any]
"""`relevant` names the documents that hold the answer; `retrieved` what came back, best first."""


def run_searches(
    retrieve: Callable[[str], Iterable[str]], cases: Iterable[Case]
) -> list[SearchResult]:
    """Put each case's question to `retrieve`, which gives documents' names, best first."""
    return [
        {"question": c.question, "relevant": [*c.sources], "retrieved": [*retrieve(c.question)]}
        for c in cases
    ]


def rank_of(search: SearchResult) -> int | None:
    """The place of the first relevant result, counted from 1."""
    places = enumerate(search["retrieved"], 1)
    return next((place for place, name in places if name in search["relevant"]), None)


def hit_rate(searches: Iterable[SearchResult], k: int) -> float:
    """The share of answerable searches that have a relevant document in their first `k` results."""
    if k < 1:
        raise InputError(f"k counts results, so it must be 1 or more, not {k}.")
    return _mean(searches, lambda rank: rank <= k)


def mean_reciprocal_rank(searches: Iterable[SearchResult]) -> float:
    """The mean of 1 / rank over answerable searches. A search that finds nothing adds 0."""
    return _mean(searches, lambda rank: 1 / rank)


def _mean(searches: Iterable[SearchResult], worth: Callable[[int], float]) -> float:
    ranks = [rank_of(search) for search in searches if search["relevant"]]
    return fmean(worth(rank) if rank else 0 for rank in ranks) if ranks else 0.0
