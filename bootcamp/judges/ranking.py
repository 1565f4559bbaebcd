"""Ranking two items in both orders, to show whether a judge favours one position."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import TypeAlias

from bootcamp.errors import InputError
from bootcamp.judges.rulings import Item

Ranker: TypeAlias = Callable[[Item, Item], int | None]
"""Any judge of two items. It returns 1 or 2, or None if it gave no usable answer."""


@dataclass(frozen=True, slots=True)
class Ranking:
    """The item chosen in each order. 1 always means the first item as you gave it."""

    straight: int | None
    swapped: int | None

    def __post_init__(self) -> None:
        for choice in (self.straight, self.swapped):
            if isinstance(choice, bool) or choice not in (1, 2, None):
                raise InputError(f"A judge chose {choice!r:.60}. Return 1, 2 or None.")

    @property
    def winner(self) -> int | None:
        """The item that won both times, if one did."""
        return self.straight if self.straight == self.swapped else None


@dataclass(frozen=True, slots=True, repr=False)
class RankingReport:
    """How a judge ranked `pairs` pairs. Every other field is a share from 0 to 1.

    `first_shown` is how often it chose the item shown first. That and `accuracy` are averages over
    the two orders.
    """

    pairs: int
    accuracy: float
    right_both_ways: float
    wrong_both_ways: float
    first_shown: float

    @property
    def undecided(self) -> float:
        """The share of pairs where the order changed the choice, or a reply was malformed."""
        return max(0.0, 1 - self.right_both_ways - self.wrong_both_ways)

    def __repr__(self) -> str:
        return (
            f"{self.pairs} pairs: accuracy {self.accuracy:.1%}, {self.right_both_ways:.0%} right "
            f"both ways, {self.undecided:.0%} undecided, first shown won {self.first_shown:.0%}."
        )


def rank_both_ways(rank: Ranker[Item], first: Item, second: Item) -> Ranking:
    """Ask twice, the second time with the order swapped."""
    asked = Ranking(rank(first, second), rank(second, first))
    return Ranking(asked.straight, None if asked.swapped is None else 3 - asked.swapped)


def score_rankings(labelled: Iterable[tuple[Ranking, int]]) -> RankingReport:
    """Score `(ranking, the better item)` pairs. A malformed reply counts as a wrong one."""
    rows = list(labelled)
    if not rows or any(better not in (1, 2) for _, better in rows):
        raise InputError("Give one or more rankings, each labelled 1 or 2 for the better item.")
    return RankingReport(
        pairs=len(rows),
        accuracy=fmean((r.straight, r.swapped).count(better) / 2 for r, better in rows),
        right_both_ways=fmean(r.winner == better for r, better in rows),
        wrong_both_ways=fmean(r.winner == 3 - better for r, better in rows),
        first_shown=fmean(((r.straight == 1) + (r.swapped == 2)) / 2 for r, _ in rows),
    )


def ranking_test(rank: Ranker[Item], pairs: Iterable[tuple[Item, Item]]) -> RankingReport:
    """Put a judge through `(better, worse)` pairs, each in both orders."""
    return score_rankings((rank_both_ways(rank, better, worse), 1) for better, worse in pairs)
