"""ch16-e1: a sample to read within a budget. Many samples are right, so rules test properties."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any
from weakref import WeakKeyDictionary

from graders.rules import Answer, Call, Draw, Exercise, RuleBroken

Run = dict[str, Any]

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
    ("a4 a3 b4 b3 c4 c3 d4 d3", 12),
)
_KINDS = ("cancel", "exchange", "modify", "return")
_tried: WeakKeyDictionary[Answer, list[Call]] = WeakKeyDictionary()
"""Every rule judges the same calls, so the answer is asked once."""


@sampling.rule()
def form(choose: Answer, draw: Draw) -> None:
    """The result is a list of the runs' ids, each at most once."""
    _tried[choose] = choose.over(_inputs(draw))

    def fault(call: Call) -> str:
        ids = [run["id"] for run in call.given["runs"]]
        if not isinstance(call.got, list | tuple | set) or any(i not in ids for i in call.got):
            return "The reviewer needs a list of ids, and an empty one if there is nothing to read."
        return "One run is there twice." if len(set(call.got)) < len(call.got) else ""

    _insist(choose, fault, 'Collect run["id"], and not the whole run.')


@sampling.rule(needs=form)
def failed(choose: Answer, draw: Draw) -> None:
    """Only runs that failed are chosen."""

    def fault(call: Call) -> str:
        passed = [run["id"] for run in _chosen(call) if run["passed"]]
        return f"{passed[0]} passed. Today's time is for the failures." if passed else ""

    _insist(choose, fault, "Leave out the runs that passed before you do anything else.")


@sampling.rule(needs=form)
def budget(choose: Answer, draw: Draw) -> None:
    """The chosen runs' steps add up to the budget or less."""

    def fault(call: Call) -> str:
        return f"They are over the budget by {-_left(call)}." if _left(call) < 0 else ""

    _insist(choose, fault, "Ask whether a run fits before you take it.")


@sampling.rule(needs=[failed, budget])
def variety(choose: Answer, draw: Draw) -> None:
    """The sample has as many different kinds as the budget allows."""

    def fault(call: Call) -> str:
        longest_first = sorted(_failed(call), key=lambda run: -run["steps"])
        shortest = {run["kind"]: run["steps"] for run in longest_first}
        most = sum(total <= call.given["budget"] for total in accumulate(sorted(shortest.values())))
        if (found := len({run["kind"] for run in _chosen(call)})) >= most:
            return ""
        return f"It covers {found} of the {most} kinds that fit. An unread kind hides its failures."

    _insist(choose, fault, "Which run of a kind costs least? And which kinds cost least?")


@sampling.rule(needs=[failed, budget])
def full(choose: Answer, draw: Draw) -> None:
    """No failed run that was left out would still fit."""

    def fault(call: Call) -> str:
        spare = [r for r in _failed(call) if r["id"] not in call.got and r["steps"] <= _left(call)]
        return f"{spare[0]['id']} would fit in the {_left(call)} steps left." if spare else ""

    _insist(choose, fault, "After one of each kind, go through the rest. An exact fit is a fit.")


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
                "kind": _KINDS["abcd".index(word[0].lower())],
                "steps": int(word[1:]),
            }
            for number, word in zip(numbers, text.split(), strict=False)
        ]
        inputs.append((runs, steps))
    return inputs


def _insist(choose: Answer, fault: Callable[[Call], str], hint: str) -> None:
    for call in sorted(_tried[choose], key=lambda call: len(call.given["runs"])):
        if why := fault(call):
            raise RuleBroken(given=call.given, got=call.got, why=why, hint=hint)


def _chosen(call: Call) -> list[Run]:
    return [run for run in call.given["runs"] if run["id"] in call.got]


def _failed(call: Call) -> list[Run]:
    return [run for run in call.given["runs"] if not run["passed"]]


def _left(call: Call) -> int:
    return int(call.given["budget"] - sum(run["steps"] for run in _chosen(call)))
