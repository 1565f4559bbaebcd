"""ch10-e1: points for calls beyond the reference's."""

from collections.abc import Iterable

from bootcamp.trajectories import dimensions
from graders.checks.ch10.draws import MANY, TOOLS, Call, CallDraw, call, failed
from graders.rules import Answer, Contract, Exercise

efficiency = Exercise(
    id="ch10-e1",
    title="Score efficiency",
    variable="efficiency_points",
    parameters=["calls", "reference"],
    forbids=[dimensions],
    draw=CallDraw,
    hints=[
        "Work out one number first: how many calls were made beyond those needed?",
        "Try your bands at their edges: 1, 2, 3, 4, 5 and 6 extra calls, and then -1.",
    ],
)

_WAIT = call("wait")


def _runs(draw: CallDraw, extras: Iterable[int], points: int) -> list[tuple[object, int]]:
    cases: list[tuple[object, int]] = []
    for extra in extras:
        for needed in {max(0, -extra), draw.randint(3, 5)}:
            calls = draw.calls(needed + max(0, extra))
            cases.append(((calls[: needed + extra], calls[:needed]), points))
    # Only the count matters, so the calls need not be the reference's own.
    others = draw.calls(8 + extra)
    cases.append(((others[4:], others[:4]), points))
    return cases


@efficiency.rule()
def no_extra(points: Answer, draw: CallDraw) -> None:
    """A run with as many calls as the reference scores 5."""
    cases = [*_runs(draw, [0], 5), (([_WAIT] * MANY, [_WAIT] * MANY), 5)]
    points.expect(cases, why="A long task done with no waste is still efficient.")


@efficiency.rule()
def bands(points: Answer, draw: CallDraw) -> None:
    """One extra call scores 4, two or three 3, and four or five 2."""
    cases = _runs(draw, [1], 4) + _runs(draw, [2, 3], 3) + _runs(draw, [4, 5], 2)
    points.expect(
        [*cases, (([_WAIT] * 103, [_WAIT] * 101), 3)],
        why="Two scorers that draw the bands differently cannot be compared.",
        hint="Count the extra calls here. Which side of your comparison does that fall on?",
    )


@efficiency.rule()
def floor(points: Answer, draw: CallDraw) -> None:
    """Six extra calls or more score 1."""
    cases = [*_runs(draw, [6, 7, draw.randint(10, 13)], 1), (([_WAIT] * MANY, [_WAIT]), 1)]
    points.expect(cases, why="The scale ends at 1.")


@efficiency.rule()
def fewer(points: Answer, draw: CallDraw) -> None:
    """A run with fewer calls than the reference scores 5."""
    points.expect(
        [*_runs(draw, [-7, -2, -3, -1], 5), (([_WAIT], [_WAIT] * 135), 5)],
        why="Skipping a call is not waste. It is for correctness to catch.",
        hint="What does your code do with a negative number of extra calls?",
    )


@efficiency.rule()
def every_call(points: Answer, draw: CallDraw) -> None:
    """Repeated calls and failed calls count like any other."""
    a, b = draw.calls(2)
    runs: list[tuple[list[Call], list[Call], int]] = [
        ([a, a], [a], 4),
        ([failed(a), a], [a], 4),
        ([failed(a)] * 4 + [a], [a], 2),
        ([a, b, a], [a, b, a], 5),
        ([a, failed(b)], [a, b], 5),
        ([failed(a), failed(b)], [a], 4),
        ([call("list_orders"), a], [a], 4),
        ([a, call("escalate", reason="unsure")], [a], 4),
        ([call("list_orders"), a], [call("list_orders"), a], 5),
    ]
    points.expect(
        (((calls, reference), right) for calls, reference, right in runs),
        why="A retry takes as much time and money as a first try.",
    )


def _near_an_edge(draw: CallDraw, size: int) -> tuple[list[Call], list[Call]]:
    """A run and a reference that share some calls, or none, and repeat them."""
    pool = [call(tool) for tool in draw.few(TOOLS, 3)] + draw.similar_calls()[:2]
    reference = draw.choices(pool[draw.randrange(3) :], k=draw.choice([size, size // 2, 2 * size]))
    count = max(0, len(reference) + draw.choice([-size, -1, 0, 1, 1, 2, 3, 4, 5, 6, 2 * size]))
    calls = (draw.choice([reference, []]) + draw.choices(pool, k=count))[:count]
    if draw.chance(0.5):
        calls = draw.recorded(calls, failing=draw.choice([0, 0.5, 0.5, 1]))
    return calls, draw.recorded(reference, failing=0.5) if draw.chance(0.15) else reference


def _points(calls: list[Call], reference: list[Call]) -> int | None:
    return dimensions.efficiency(calls, reference).points


efficiency.set_contract(Contract(_near_an_edge, reference=_points, count=115))
