"""Groups of unusually similar answers to one exercise, found without comparing every pair."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from graders.reports.fingerprints import fingerprints

# About three full lines. Less than that can be the one natural way to write something.
FEWEST_SHARED = 20
LEAST_OVERLAP = 0.5
CANDIDATES = 3
TOO_FEW_TO_BE_COMMON = 3


@dataclass(frozen=True, slots=True)
class Group:
    """Students whose answers are similar, starting with the closest two.

    `shared` holds the fingerprints that those two have in common. `overlap` is the share of the
    shorter answer's uncommon code that is also in the other.
    """

    students: tuple[str, ...]
    shared: frozenset[int]
    overlap: float


def similar_groups(answers: Mapping[str, str], starter: Set[int]) -> list[Group]:
    """The groups among each student's `answers`. The `starter`'s fingerprints do not count."""
    return _joined(list(_close_pairs(list(answers), _uncommon(answers.values(), starter))))


def _uncommon(sources: Collection[str], starter: Set[int]) -> list[list[int]]:
    """For each source, its fingerprints that are neither the starter's nor common."""
    import numpy as np

    def distinct(prints: Collection[int]) -> Any:
        ordered = np.sort(np.fromiter(prints, np.int64, len(prints)))
        return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])

    of_text = {text: distinct(fingerprints(text)) for text in {*sources}}
    own = [of_text[source] for source in sources]
    everyones = np.concatenate([distinct(()), *own])
    owners = np.repeat(np.arange(len(own)), list(map(len, own)))
    values, places, holders = np.unique(everyones, return_inverse=True, return_counts=True)
    is_own = ~np.isin(values, distinct(starter))
    limit = most_who_can_share(int(np.count_nonzero(np.bincount(owners[is_own[places]]))))
    kept = (is_own & (holders <= limit))[places]
    ends = np.bincount(owners[kept], minlength=len(own)).cumsum()
    return [prints.tolist() for prints in np.split(everyones[kept], ends)[:-1]]


def most_who_can_share(answers: int) -> int:
    """How many students can have some code before it counts as common: 10 of 30, 34 of 300."""
    return max(TOO_FEW_TO_BE_COMMON, min((answers - 1) // 2, math.isqrt(4 * answers)))


def _close_pairs(students: Sequence[str], uncommon: Sequence[Sequence[int]]) -> Iterator[Group]:
    # Only the latest student with each fingerprint is kept, so the time for one answer does not
    # grow with the class.
    latest: dict[int, int] = {}
    for this, prints in enumerate(uncommon):
        if len(prints) < FEWEST_SHARED:
            continue
        own = frozenset(prints)
        votes = Counter(map(latest.get, prints))
        ranked = sorted([(-count, other) for other, count in votes.items() if other is not None])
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
