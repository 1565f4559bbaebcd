"""ch11-e2: tell a pattern from noise."""

from math import nextafter
from typing import Any

from bootcamp.adversarial import FAMILIES, find_patterns
from bootcamp.adversarial import patterns as kit_patterns
from bootcamp.stats import wilson
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, same_items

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

_MIXES: list[list[bool | None]] = [[False, True], [False, False, True, None], [False, False, None]]
_HAIR = 0.00002
"""Less than rounding to four places moves a low end, and more than taking z to be 1.96 does."""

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
    cases.append((0.3, [(2, 0, 0, True)] * len(FAMILIES)))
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
    # Even at this size, a simpler interval than Wilson's is on the wrong side of the bar.
    cases.append((0.058, [(12, 108, 0, True)]))  # The low end is 0.0581.
    # As floats, 15 / 22 * 22 is under 15, and 7 / 25 * 25 is over 7. And 258 overflows a byte.
    edges = [(15, 7, True), (7, 15, False), (7, 18, False), (258, 7, True), (140, 63, False)]
    for failures, passes, above in edges:
        bar = wilson(failures, failures + passes).low + (-_HAIR if above else _HAIR)
        cases.append((round(bar, 6), [(failures, passes, 0, above)]))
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
    _require_above(answer, draw.choice(list(FAMILIES)))


def _require_above(answer: Answer, family: str) -> None:
    """Tell `>=` from `>`, by a bar that is exactly the low end, and then the next float up.

    A student's own formula may be a last digit off either way, so only an answer that changes its
    mind at exactly that point, for every count, is wrong.
    """
    counts = [(1, 0), (2, 0), (3, 0), (1, 1), (2, 1), (1, 2), (3, 1), (3, 2), (4, 1), (2, 3)]
    ties = [(_runs({family: (f, p, 0, False)}), wilson(f, f + p).low) for f, p in counts]
    calls = answer.over([*ties, *((runs, nextafter(low, 1)) for runs, low in ties)])
    if [bool(call.got) for call in calls] == [True] * len(ties) + [False] * len(ties):
        why = "A low end that only equals the tolerated rate is not above it."
        raise RuleBroken(given=calls[0].given, got=calls[0].got, expected=[], why=why)


@patterns.rule()
def unjudged(answer: Answer, draw: Draw) -> None:
    """Runs whose passed is None are left out of both counts."""
    lost = draw.randint(7, 9)
    none, few, many = (0, 0, 4, False), (1, 1, lost, False), (4, 1, lost, True)
    cases = [(0.3, [none]), (0.3, [few]), (0.3, [none, many]), (0, [none, (1, 0, 0, True)])]
    _expect(answer, draw, cases, "A judge that gave no verdict says nothing about the agent.")


def _near_the_bar(draw: Draw, size: int) -> tuple[list[dict[str, Any]], float]:
    """Runs, and a bar that is mostly a hair from one family's low end, so that every run counts."""
    # Only the five families, since an answer may loop over the notebook's FAMILIES.
    families = draw.few(list(FAMILIES), 5)
    verdicts = draw.choice(_MIXES)
    runs: list[dict[str, Any]] = [
        {"family": draw.choice(families), "passed": draw.choice(verdicts)} for _ in range(2 * size)
    ]
    if runs and draw.chance(0.3):  # Two families with the same counts.
        twin = draw.choice(list(FAMILIES))
        runs += [run | {"family": twin} for run in runs if run["family"] == families[0]]
    if order := draw.choice(["", "", "family", "passed"]):
        runs.sort(key=lambda run: str(run[order]), reverse=draw.chance(0.5))
    if draw.chance(0.15):  # As the store's rows, which the notebook passes in, have more keys.
        runs = [
            {"id": id, "trigger": draw.choice("ab"), "passed": None} | run
            for id, run in enumerate(runs)
        ]
    lows = [rate.low for rate in kit_patterns.failure_rates(runs).values()]
    if any(lows) and draw.chance(0.8):
        bar = round(draw.choice([low for low in lows if low]) + draw.choice([-_HAIR, _HAIR]), 6)
    else:
        bar = draw.choice([0, 0, 0.0, 0.001, 0.05, 0.1, 0.25, 0.5, 1])
    return runs, bar if all(abs(low - bar) > _HAIR / 2 for low in lows) else 0


patterns.set_contract(Contract(_near_the_bar, reference=find_patterns, equal=same_items, count=120))
