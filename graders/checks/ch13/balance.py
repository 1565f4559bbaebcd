"""ch13-e2: rebalance the exam."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from bootcamp.errors import InputError
from bootcamp.exams import balance as library
from bootcamp.worlds.tryout import ACTIONS
from graders.checks.ch13.constant import OTHER_ACTIONS, TRAITS, Exam, Exams
from graders.rules import Answer, Contract, Exercise, RuleBroken, same_items

# How many scenarios a bank of one group has, and how many are asked for.
_TOO_FEW = ((1, 2), (10, 11), (2, 4), (2, 7), (3, 300))
_EVENED_OUT = ((0, 2, 1, 1), (1, 2, 1, 0), (1, 1, 2, 0), (2, 0, 0, 2), (3, 1, 1, 3), (3, 2, 2, 1))

balance = Exercise(
    id="ch13-e2",
    title="Rebalance the exam",
    variable="choose",
    parameters=["bank", "each"],
    forbids=[library],
    draw=Exams,
    hints=[
        "Walk through the bank in order, and keep a list of ids for each (trait, expected) pair.",
        "A group with no scenario at all never gets a list. How many groups should there be?",
        "Collect the set of traits and the set of actions, then look at every pair of the two.",
    ],
)


@balance.rule()
def from_bank(choose: Answer, draw: Exams) -> None:
    """The result is a list of ids from the bank, with no repeats."""
    for call in choose.over(_ample(draw)):
        if call.got is None:
            raise RuleBroken(
                given=call.given,
                got=call.got,
                why="Every group in this bank has at least `each` scenarios, so return their ids.",
                hint="Exactly `each` is enough. Do your traits and actions come from this bank?",
            )
        if _chosen(call.got, call.given["bank"]) is None:
            why = "Return the ids, each at most once: a repeated scenario is no new evidence."
            raise RuleBroken(given=call.given, got=call.got, why=why)


@balance.rule(needs=from_bank)
def balanced(choose: Answer, draw: Exams) -> None:
    """Every trait gets exactly `each` scenarios for every action."""
    for call in choose.over(_ample(draw)):
        bank, each = call.given["bank"], call.given["each"]
        kept = Counter((s["trait"], s["expected"]) for s in _chosen(call.got, bank) or [])
        for trait, action in library.census(bank):
            if (count := kept[trait, action]) != each:
                raise RuleBroken(
                    given=call.given,
                    got=call.got,
                    why=f"{trait} has {count} expecting {action}, where it should have {each}. "
                    "A bot could score on a lopsided trait without having it.",
                )


@balance.rule(needs=balanced)
def earliest(choose: Answer, draw: Exams) -> None:
    """Each group keeps the scenarios that come first in the bank."""
    large = draw.exam({(TRAITS[0], ACTIONS[0]): 62}), 60
    choose.expect(
        ((given, _kept(*given)) for given in [*_ample(draw), large]),
        why="The old exam comes first in the bank, and a fixed rule leaves no room to cherry-pick.",
        hint="First by position in the list, not by id.",
        equal=same_items,
    )


@balance.rule(needs=balanced)
def short(choose: Answer, draw: Exams) -> None:
    """If any group has fewer than `each` scenarios, or none, the result is None."""
    cases = []
    for each, left in ((2, 1), (2, 0), (3, 2), (3, 1)):
        groups = list(product(draw.sample(TRAITS, 2), draw.sample(ACTIONS, 2)))
        for thin in groups:
            cases.append(((draw.exam(dict.fromkeys(groups, each) | {thin: left}), each), None))
    # Spare scenarios in another group, or in two, make up the number that the bank needs.
    for counts in _EVENED_OUT:
        bank = draw.exam(dict(zip(groups, counts, strict=True)))
        cases.append(((bank, len(bank) // len(groups)), None))
    cases.append(((draw.exam(dict.fromkeys(groups, 5) | {groups[2]: 1}), 2), None))
    cases += [((draw.exam({groups[0]: count}), each), None) for count, each in _TOO_FEW]
    cases += [((draw.exam(dict.fromkeys(kept, 1)), 1), None) for kept in _with_gaps()]
    choose.expect(
        cases,
        why="Choosing cannot balance this bank. Somebody has to write the missing scenarios.",
        hint="Does every trait have every action that occurs anywhere in the bank?",
    )


def _ample(draw: Exams) -> list[tuple[Exam, int]]:
    """Banks that can be balanced, with none to spare in one group, in all groups, or in none."""
    banks = []
    for traits, actions, each in [
        (1, 2, 1),
        (2, 2, 1),
        (2, 3, 2),
        (3, 4, 3),
        (6, 3, 1),
        (1, 2, 11),
    ]:
        names = draw.sample(ACTIONS if actions <= len(ACTIONS) else OTHER_ACTIONS, actions)
        tight, *others = product(draw.sample(TRAITS, traits), names)
        counts = {group: each + draw.randint(1, 2) for group in others}
        banks.append((draw.exam({tight: each} | counts), each))
    groups = list(product(draw.sample(TRAITS, 2), draw.sample(ACTIONS, 2)))
    banks += [(draw.exam(dict.fromkeys(groups, count)), 2) for count in (2, 3)]
    banks.append((draw.exam(dict.fromkeys(product(["q12", "q21"], ["stop", "post"]), 1)), 1))
    for joint in ("", "_", " ", "-", ":", "/"):
        # Joined into one string, two of these groups have the same name.
        alike = product(["risk", f"risk{joint}stop"], [f"stop{joint}loss", "loss"])
        banks.append((draw.exam(dict.fromkeys(alike, 1)), 1))
    alone = [(3, 2), (2, 2), (1, 1), (10, 2)]
    return banks + [(draw.exam({groups[0]: count}), each) for count, each in alone]


def _with_gaps() -> Iterator[tuple[tuple[str, str], ...]]:
    """Every way for groups to be missing among two traits and three actions, or the reverse."""
    for rows, columns in ((2, 2), (2, 3), (3, 2)):
        groups = list(product(TRAITS[:rows], ACTIONS[:columns]))
        for kept in (some for n in range(2, len(groups)) for some in combinations(groups, n)):
            if [len(set(names)) for names in zip(*kept, strict=True)] == [rows, columns]:
                yield kept


def _is_ids(got: Any) -> bool:
    return isinstance(got, list | tuple | set | frozenset) and all(isinstance(i, str) for i in got)


def _chosen(got: Any, bank: Exam) -> Exam | None:
    if not _is_ids(got):
        return None
    found = [scenario for scenario in bank if scenario["id"] in got]
    return found if len(found) == len(got) else None


def _bank(draw: Exams, size: int) -> tuple[Exam, int]:
    """A bank with little to spare. Often one group is short, or several are missing."""
    shapes = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 2), (1, 4), (4, 1), (2, 3), (3, 2), (3, 3)]
    rows, columns = draw.choice([(r, c) for r, c in shapes if r * c <= size + 2])
    traits, actions = draw.names(rows), draw.names(columns)
    if rows == columns and draw.chance(0.4):
        actions = traits
    groups = list(product(traits, actions))
    each = draw.randint(1, max(2, size // len(groups) + 1))
    counts = {group: each + draw.choice([0, 0, 0, 1, 1, 3]) for group in groups}
    if draw.chance(0.45):
        row, column = list(product(traits[:1], actions)), list(product(traits, actions[:1]))
        thin = draw.choice([groups[:1], groups[:1], draw.few(groups, 9), row, column])
        counts |= dict.fromkeys(thin, draw.choice([0, each - 1, each - 1, each // 2]))
    elif min(rows, columns) > 1 and draw.chance(0.3):
        counts |= dict.fromkeys(zip(traits, actions, strict=False), 0)
    bank = draw.exam(counts)
    return (draw.varied(bank), each) if bank else _bank(draw, size)


def _kept(bank: Exam, each: int) -> list[str] | None:
    try:
        return [scenario["id"] for scenario in library.rebalance(bank, each)]
    except InputError:
        return None


def _same_choice(got: Any, expected: list[str] | None) -> bool:
    return got is None if expected is None else same_items(got, expected)


balance.set_contract(Contract(_bank, reference=_kept, equal=_same_choice, count=110))
