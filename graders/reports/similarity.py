"""Groups of unusually similar answers to one exercise, found without comparing every pair."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, filterfalse

from graders.reports.fingerprints import fingerprints

# About three full lines. Less than that can be the one natural way to write something.
FEWEST_SHARED = 20
LEAST_OVERLAP = 0.5
CANDIDATES = 3
TOO_FEW_TO_BE_COMMON = 3


@dataclass(frozen=True, slots=True)
class Group:
    """`students` starts with the closest two, and `shared` is what those two have in common.

    `overlap` is the share of the shorter one's uncommon code that is also in the other.
    """

    students: tuple[str, ...]
    shared: frozenset[int]
    overlap: float


def similar_groups(answers: Mapping[str, str], starter: Set[int]) -> list[Group]:
    """The groups among each student's `answers`. The `starter`'s fingerprints do not count."""
    students = list(answers)
    distinct = {text: array("q", set(fingerprints(text)) - starter) for text in {*answers.values()}}
    own = [distinct[source] for source in answers.values()]
    limit = most_who_can_share(sum(map(bool, own)))
    holders = Counter(chain.from_iterable(own))
    common = {fingerprint for fingerprint, count in holders.items() if count > limit}
    uncommon = [array("q", filterfalse(common.__contains__, prints)) for prints in own]
    return _joined(list(_close_pairs(students, uncommon)))


def most_who_can_share(answers: int) -> int:
    """How many students can have some code before it counts as common: 10 of 30, 34 of 300."""
    return max(TOO_FEW_TO_BE_COMMON, min((answers - 1) // 2, math.isqrt(4 * answers)))


def _close_pairs(students: Sequence[str], uncommon: Sequence[Sequence[int]]) -> Iterator[Group]:
    # The index keeps one holder of each fingerprint, so an answer costs the same in any class.
    latest: dict[int, int] = {}
    for this, prints in enumerate(uncommon):
        if len(prints) < FEWEST_SHARED:
            continue
        own = frozenset(prints)
        votes = Counter(map(latest.get, prints))
        ranked = sorted((-count, other) for other, count in votes.items() if other is not None)
        for _, other in ranked[:CANDIDATES]:
            shared = own.intersection(uncommon[other])
            overlap = len(shared) / min(len(own), len(uncommon[other]))
            if len(shared) >= FEWEST_SHARED and overlap >= LEAST_OVERLAP:
                yield Group((students[other], students[this]), shared, overlap)
        latest.update(dict.fromkeys(prints, this))


def _joined(pairs: Sequence[Group]) -> list[Group]:
    """Pairs that have a student in common become one group."""
    neighbours = defaultdict(list)
    for first, second in (pair.students for pair in pairs):
        neighbours[first].append(second)
        neighbours[second].append(first)
    groups, placed = [], set[str]()
    for pair in sorted(pairs, key=lambda pair: -len(pair.shared)):
        if placed.isdisjoint(members := list(pair.students)):
            placed.update(members)
            for member in members:  # which grows, until nobody new is reached
                members += (reached := [one for one in neighbours[member] if one not in placed])
                placed.update(reached)
            groups.append(Group(tuple(members), pair.shared, pair.overlap))
    return groups
