"""Rebalance an exam so that every trait expects every answer equally often.

A trait is the topic or skill that a case tests. Cases are dicts or objects. `trait` and `expected`
name their fields; `trait=None` means no traits.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from typing import TypeAlias, TypeVar

from bootcamp.errors import InputError

AnyCase = TypeVar("AnyCase")
Group: TypeAlias = tuple[Hashable, Hashable]
"""A trait and an expected answer."""


def census(
    cases: Iterable[object], *, trait: str | None = "trait", expected: str = "expected"
) -> dict[Group, int]:
    """The number of cases for each pair of a trait and an expected answer, zeros included."""
    counts = Counter(_group(case, trait, expected) for case in cases)
    if not counts:
        raise InputError("The exam has no cases.")
    traits, answers = (dict.fromkeys(names) for names in zip(*counts, strict=True))
    return {(name, answer): counts[name, answer] for name, answer in product(traits, answers)}


def shortfall(
    cases: Iterable[object], each: int, *, trait: str | None = "trait", expected: str = "expected"
) -> dict[Group, int]:
    """How many more cases must be written before every group has `each`."""
    if not isinstance(each, int) or each < 1:
        raise InputError(f"each is {each!r}. Give a whole number, 1 or more.")
    counts = census(cases, trait=trait, expected=expected)
    return {group: each - count for group, count in counts.items() if count < each}


def rebalance(
    cases: Iterable[AnyCase], each: int, *, trait: str | None = "trait", expected: str = "expected"
) -> list[AnyCase]:
    """The first `each` cases of every group, in order. List the old exam first, to keep most of it.

    No score comes into the choice, so it cannot favour an agent.
    """
    bank = list(cases)
    if missing := shortfall(bank, each, trait=trait, expected=expected):
        wanted = "; ".join(f"{n} for {t} expecting {a}" for (t, a), n in missing.items())
        raise InputError(f"Too few cases for {each} of each. Write more: {wanted}.")
    seen: Counter[Group] = Counter()
    kept = []
    for case in bank:
        seen[group := _group(case, trait, expected)] += 1
        if seen[group] <= each:
            kept.append(case)
    return kept


def _group(case: object, trait: str | None, expected: str) -> Group:
    return "the exam" if trait is None else _field(case, trait), _field(case, expected)


def _field(case: object, name: str) -> Hashable:
    try:
        value: object = case[name] if isinstance(case, Mapping) else getattr(case, name)
    except (KeyError, AttributeError):
        raise InputError(f"The case {case!r:.80} has no {name!r}.") from None
    if not isinstance(value, Hashable):
        raise InputError(f"A case's {name!r} is {value!r:.60}. Use a label, such as a string.")
    return value
