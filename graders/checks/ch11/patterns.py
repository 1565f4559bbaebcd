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
    inputs = [(draw.shuffled(_runs(n)), case[0]) for n, case in zip(named, cases, strict=True)]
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


def _in_words(tally: Tally) -> str:
    return f"{tally[0]} failed, {tally[1]} passed" + f", {tally[2]} with no verdict" * (
        tally[2] > 0
    )


@patterns.rule()
def recurring(answer: Answer, draw: Draw) -> None:
    """Every family that clearly fails more often than is tolerated is named, once."""
    often, always = (draw.randint(24, 27), 16, 0, True), (draw.randint(8, 12), 0, 0, True)
    cases = [(0.3, [often]), (0.3, [often, (0, 20, 0, False), always])]
    _expect(answer, draw, cases, "A family that fails this often, in this many runs, needs a fix.")


@patterns.rule()
def few_runs(answer: Answer, draw: Draw) -> None:
    """A high rate from too few runs is noise."""
    cases = [(0.3, [(1, 0, 0, False)]), (0.3, [(2, 1, 0, False), (3, 2, 0, False)]), (0.3, [])]
    _expect(answer, draw, cases, "A sound family can do this by luck. Run more before you fix it.")


@patterns.rule()
def rate(answer: Answer, draw: Draw) -> None:
    """Many failures at a low rate are no pattern, and a few can be one if they are clear enough."""
    busy = (draw.randint(18, 22), 80, 0, False)
    cases = [(0.3, [busy, (4, 0, 0, True)]), (0.3, [(14, draw.randint(24, 26), 0, False)])]
    _expect(answer, draw, cases, "The interval's low end decides, not a count or the rate itself.")


@patterns.rule()
def threshold(answer: Answer, draw: Draw) -> None:
    """The bar is the tolerated rate that is passed in."""
    failures = draw.randint(24, 27)
    cases = [(0.6, [(failures, 16, 0, False)]), (0.05, [(8, draw.randint(30, 34), 0, True)])]
    _expect(answer, draw, cases, "How much failure is tolerable depends on what a failure costs.")


@patterns.rule()
def unjudged(answer: Answer, draw: Draw) -> None:
    """Runs whose passed is None are left out of both counts."""
    lost = draw.randint(25, 35)
    cases = [
        (0.3, [tally]) for tally in ((0, 0, 6, False), (1, 9, lost, False), (9, 1, lost, True))
    ]
    _expect(answer, draw, cases, "A judge that gave no verdict says nothing about the agent.")
