"""ch11-e2: tell a pattern from noise."""

from typing import Any

from bootcamp.adversarial import FAMILIES
from bootcamp.adversarial import patterns as kit_patterns
from graders.rules import Answer, Draw, Exercise, RuleBroken, same_items

patterns = Exercise(
    id="ch11-e2",
    title="Tell a pattern from noise",
    variable="patterns_in",
    parameters=["runs", "tolerated"],
    forbids=[kit_patterns],
    hints=[
        "First count two numbers for each family: its failures, and its runs with a verdict.",
        "wilson(failures, total).low is the lowest failure rate that fits those counts.",
        "`not None` is True. Leave runs with no verdict out before you count.",
    ],
)

Tally = tuple[int, int, int, bool]
"""A family's failures, passes and runs with no verdict, and whether it is a pattern."""


def _expect(answer: Answer, draw: Draw, cases: list[tuple[float, list[Tally]]], why: str) -> None:
    """The evidence gives counts, since a hundred runs written out would hide them."""
    named = [dict(zip(draw.shuffled(list(FAMILIES)), t, strict=False)) for _, t in cases]
    inputs = [(_mixed(_runs(n)), case[0]) for n, case in zip(named, cases, strict=True)]
    for call, tallies, (tolerated, _) in zip(answer.over(inputs), named, cases, strict=True):
        right = sorted(name for name, tally in tallies.items() if tally[3])
        if not same_items(call.got, right):
            counts = {name: _in_words(tally) for name, tally in tallies.items()}
            given = {"runs, as counts": counts, "tolerated": tolerated}
            raise RuleBroken(given=given, got=call.got, expected=right, why=why)


def _runs(tallies: dict[str, Tally]) -> list[dict[str, Any]]:
    return [
        {"family": name, "passed": verdict}
        for name, tally in tallies.items()
        for verdict, count in zip((False, True, None), tally, strict=False)
        for _ in range(count)
    ]


def _mixed(runs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each family's runs lie apart, but the families first appear in the order of their tallies."""
    return runs[::2] + runs[1::2]


def _in_words(tally: Tally) -> str:
    return f"{tally[0]} failed, {tally[1]} passed" + f", {tally[2]} with no verdict" * (
        tally[2] > 0
    )


@patterns.rule()
def recurring(answer: Answer, draw: Draw) -> None:
    """Every family that clearly fails more often than is tolerated is named, once."""
    often, always = (draw.randint(7, 8), 3, 0, True), (draw.randint(3, 5), 0, 0, True)
    cases = [(0.3, [often]), (0.3, [always, (0, 6, 0, False), often, (2, 0, 0, True)])]
    # Every run counts, however early or late in a long list.
    cases.append((0.3, [(2, 0, 0, True), (0, 110, 0, False), (2, 0, 0, True)]))
    _expect(answer, draw, cases, "A family that fails this often, in this many runs, needs a fix.")


@patterns.rule()
def few_runs(answer: Answer, draw: Draw) -> None:
    """A high rate from too few runs is noise."""
    cases = [(0.3, [(1, 0, 0, False)]), (0.3, [(2, 1, 0, False), (3, 2, 0, False)]), (0.3, [])]
    _expect(answer, draw, cases, "A sound family can do this by luck. Run more before you fix it.")


@patterns.rule()
def rate(answer: Answer, draw: Draw) -> None:
    """Many failures at a low rate are no pattern, and a few can be one if they are clear enough."""
    busy = (draw.randint(10, 11), 14, 0, False)
    # The last two lie just either side of the bar, at 0.29999 and 0.3006.
    cases = [(0.3, [busy, (4, 0, 0, True)]), (0.3, [(4, 2, 0, False), (3, 1, 0, True)])]
    _expect(answer, draw, cases, "The interval's low end decides, not a count or the rate itself.")


@patterns.rule()
def threshold(answer: Answer, draw: Draw) -> None:
    """The bar is the tolerated rate that is passed in."""
    cases = [
        (0.6, [(draw.randint(7, 8), 3, 0, False)]),
        (0.05, [(3, draw.randint(8, 10), 0, True)]),
        (0, [(0, 3, 0, False), (1, 3, 0, True)]),
        (0, [(1, 0, 0, True)]),
        (0.3008, [(3, 1, 0, False)]),  # The low end is 0.3006, unless it is rounded.
        (1, [(4, 0, 0, False), (0, 2, 0, False)]),
    ]
    _expect(answer, draw, cases, "How much failure is tolerable depends on what a failure costs.")


@patterns.rule()
def unjudged(answer: Answer, draw: Draw) -> None:
    """Runs whose passed is None are left out of both counts."""
    lost = draw.randint(7, 9)
    none, few, many = (0, 0, 4, False), (1, 1, lost, False), (4, 1, lost, True)
    cases = [(0.3, [none]), (0.3, [few]), (0.3, [none, many]), (0, [none, (1, 0, 0, True)])]
    _expect(answer, draw, cases, "A judge that gave no verdict says nothing about the agent.")
