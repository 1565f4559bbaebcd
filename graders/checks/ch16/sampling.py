"""ch16-e1: a sample to read within a budget. Many samples are right, so rules test properties."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any
from weakref import WeakKeyDictionary

from graders.rules import Answer, Call, Contract, Draw, Exercise, RuleBroken

Run = dict[str, Any]
Fault = tuple[str, str] | None
"""Why a sample is wrong, and a hint."""

sampling = Exercise(
    id="ch16-e1",
    title="Choose what to read",
    variable="choose",
    parameters=["runs", "budget"],
    hints=[
        'Keep the failed runs, and sort them: sorted(failed, key=lambda run: run["steps"]).',
        "Go through them twice. The first time, take a run only if its kind is new and it fits.",
        "The second time, take any run that you have not taken yet, if it still fits.",
    ],
)

# A letter is a kind, in capitals if the run passed, and the number is its steps.
_CASES = (
    ("", 10),
    ("A3", 10),
    ("a3", 0),
    ("a1", 0),
    ("a1", 1),
    ("a3", 3),
    ("a4", 3),
    ("a2 a2", 9),
    ("a2 a2", 4),
    ("a2 a2", 3),
    ("a1 a1 a1", 2),
    ("A1 a4 B1", 6),
    ("a2 B1 b3", 5),
    ("a9 b2", 5),
    ("a2 b2", 4),
    ("a2 b2", 3),
    ("a2 a2 b4", 6),
    ("b4 a2 a2", 6),
    ("a5 a2 b3", 5),
    ("a2 a5 b3", 5),
    ("a5 b2 c3", 5),
    ("c5 b2 a3", 5),
    ("b2 a5 c3", 5),
    ("a1 a9 a2", 4),
    ("a1 a2 a3 a3", 6),
    ("a1 a2 b9", 4),
    ("a1 a1 b2 b2 c3", 6),
    ("a1 b1 a2 c3", 5),
    ("a1 b3 b3 a2 a2", 8),
    ("a10 b9 c2", 11),
    ("a3 a1", 9),
    ("a3 b1", 9),
    ("a2 a3 b1", 5),
    ("a3 b1 b2", 8),
    ("a6 b6 a2", 8),
    ("a30 b2 b2 c3 c2", 40),
    ("a5 b1 c2 b2", 3),
    ("a5 a2 B1 b3", 8),
    ("a1 b1 c1 c1 d4", 7),
    ("a1 a9 b2 b2", 5),
    ("a1 a2 a9 b1 b2 b2 c3 c9", 12),
    ("a1 " * 13, 13),
    ("a1200 b1", 1500),
    ("a10000 a300 b257", 10_557),
    ("a1 a2 b10500", 10_501),
    ("a513 b300 c101 d199", 600),
    ("a1000 b200 c999", 1199),
    ("a100 b99 c11", 110),
    ("a300 a301", 600),
    ("a2 b2 c2 d2 e2 f2 g2 h2 i3 a1", 18),
    ("a4 a3 b4 b3 c4 c3 d4 d3", 12),
)
_KINDS: tuple[str, ...] = (
    "cancel",
    "exchange",
    "modify",
    "return",
    "Cancel",
    "cancel order",
    "no change",
)
_KINDS += ("modify order items", "modify order address")
_LENGTHS: tuple[Sequence[int], ...] = (
    (1, 2),
    (1, 2, 3, 5),
    (2, 3, 4, 9, 10, 11),
    range(8, 64),
    (1, 7, 99, 100, 101, 400),
)
_MOST_FAILED = 13  # so that an answer may try every subset
_tried: WeakKeyDictionary[Answer, list[Call]] = WeakKeyDictionary()
"""Every rule judges the same calls, so the answer is asked once."""


@sampling.rule()
def form(choose: Answer, draw: Draw) -> None:
    """The result is a list of the runs' ids, each at most once."""
    _tried[choose] = choose.over(_inputs(draw))
    _insist(choose, _malformed)


@sampling.rule(needs=form)
def failed(choose: Answer, draw: Draw) -> None:
    """Only runs that failed are chosen."""
    _insist(choose, _passing)


@sampling.rule(needs=form)
def budget(choose: Answer, draw: Draw) -> None:
    """The chosen runs' steps add up to the budget or less."""
    _insist(choose, _overspent)


@sampling.rule(needs=[failed, budget])
def variety(choose: Answer, draw: Draw) -> None:
    """The sample has as many different kinds as the budget allows."""
    _insist(choose, _narrow)


@sampling.rule(needs=[failed, budget])
def full(choose: Answer, draw: Draw) -> None:
    """No failed run that was left out would still fit."""
    _insist(choose, _underspent)


def _inputs(draw: Draw) -> list[tuple[list[Run], int]]:
    mixed = " ".join(f"{draw.choice('aabbcdAB')}{draw.randint(20, 60)}" for _ in range(14))
    inputs = []
    for text, steps in (*_CASES, (mixed, draw.randint(150, 260)), (mixed, 900)):
        first = draw.randint(1, 9)  # every other id starts with this one
        numbers = [str(first), *(f"{first}{n}" for n in draw.sample(range(20), 20))]
        runs = [
            {
                "id": f"task-{number}",
                "passed": word[0].isupper(),
                "kind": _KINDS["abcdefghi".index(word[0].lower())],
                "steps": int(word[1:]),
            }
            for number, word in zip(numbers, text.split(), strict=False)
        ]
        inputs.append((runs, steps))
    # Only the runs that passed are many, so that an answer may still try every subset.
    listing = [
        {"id": f"task-{n}", "passed": n < 258, "kind": "cancel", "steps": 1} for n in range(260)
    ]
    inputs.append((listing, 2))
    return inputs


def _listing(draw: Draw, size: int) -> tuple[list[Run], int]:
    """Runs with many ties, and a budget that some of them just fit or just miss."""
    # Among runs of much the same length, a poor first choice still fits, and costs a kind.
    tight = size > 2 and draw.chance(0.5)
    size += 3 * (2 < size < 8)
    count = draw.randint(3, 3 + min(size, 12) // 3) if tight else draw.randint(1, size // 2 + 1)
    kinds = draw.sample(_KINDS, min(count, len(_KINDS)))
    lengths = draw.choice([range(7, 15), range(20, 45)] if tight else _LENGTHS)
    failing = min(size - draw.choice([0, 0, 1, size // 2]), _MOST_FAILED)
    runs: list[Run] = [
        {
            "id": f"task-{number}",
            "passed": position >= failing,
            "kind": draw.choice(kinds),
            "steps": draw.choice(lengths),
        }
        for position, number in enumerate(draw.sample(range(size + 12), size))
    ]
    cheapest = _cheapest_of_each_kind(runs)
    if tight and len(cheapest) > 2:
        return draw.shuffled(runs), sum(cheapest[: draw.randint(2, len(cheapest) - 1)])
    every = [run["steps"] for run in runs if not run["passed"]]
    count = draw.randint(0, len(every))
    exact = sum(draw.choice([every, every[:count], sorted(every)[:count], sorted(every)[:-1]]))
    steps = max(0, exact + draw.choice([0, 0, 0, -1, 1, draw.choice(lengths)]))
    return draw.shuffled(runs), steps


def _insist(choose: Answer, fault: Callable[[list[Run], int, Any], Fault]) -> None:
    for call in sorted(_tried[choose], key=lambda call: len(call.given["runs"])):
        if found := fault(call.given["runs"], call.given["budget"], call.got):
            raise RuleBroken(given=call.given, got=call.got, why=found[0], hint=found[1])


def _require_sample(given: tuple[list[Run], int], got: Any) -> None:
    for fault in (_malformed, _passing, _overspent, _narrow, _underspent):
        if found := fault(*given, got):
            raise RuleBroken(got=got, why=found[0], hint=found[1])


def _malformed(runs: list[Run], steps: int, got: Any) -> Fault:
    ids, hint = [run["id"] for run in runs], 'Collect run["id"], and not the whole run.'
    if not isinstance(got, list | tuple | set) or any(each not in ids for each in got):
        why = "The reviewer needs a list of ids, and an empty one if there is nothing to read."
        return why, hint
    return ("One run is there twice.", hint) if len(set(got)) < len(got) else None


def _passing(runs: list[Run], steps: int, got: Any) -> Fault:
    if passed := [run["id"] for run in runs if run["passed"] and run["id"] in got]:
        hint = "Leave out the runs that passed before you do anything else."
        return f"{passed[0]} passed. Today's time is for the failures.", hint
    return None


def _overspent(runs: list[Run], steps: int, got: Any) -> Fault:
    if (left := _left(runs, steps, got)) < 0:
        return f"They are over the budget by {-left}.", "Ask whether a run fits before you take it."
    return None


def _narrow(runs: list[Run], steps: int, got: Any) -> Fault:
    most = sum(total <= steps for total in accumulate(_cheapest_of_each_kind(runs)))
    if (found := len({run["kind"] for run in runs if run["id"] in got})) < most:
        why = f"It covers {found} of the {most} kinds that fit. An unread kind hides its failures."
        return why, "Which run of a kind costs least? And which kinds cost least?"
    return None


def _underspent(runs: list[Run], steps: int, got: Any) -> Fault:
    left = _left(runs, steps, got)
    for run in runs:
        if not run["passed"] and run["id"] not in got and run["steps"] <= left:
            hint = "After one of each kind, go through the rest. An exact fit is a fit."
            return f"{run['id']} would fit in the {left} steps left.", hint
    return None


def _cheapest_of_each_kind(runs: list[Run]) -> list[int]:
    longest_first = sorted(runs, key=lambda run: -run["steps"])
    return sorted({r["kind"]: r["steps"] for r in longest_first if not r["passed"]}.values())


def _left(runs: list[Run], steps: int, got: Any) -> int:
    return int(steps - sum(run["steps"] for run in runs if run["id"] in got))


sampling.set_contract(Contract(_listing, require=_require_sample, count=199))
