"""ch10-e4: pass@k and pass^k."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Any

from bootcamp.trajectories import reliability as kit_reliability
from graders.checks.ch10.draws import MANY, CallDraw
from graders.rules import Answer, Contract, Exercise, same

reliability = Exercise(
    id="ch10-e4",
    title="Compute pass@k and pass^k",
    variable="pass_rates",
    parameters=["trials", "k"],
    forbids=[kit_reliability],
    draw=CallDraw,
    hints=[
        "Solve one task first. It has n trials, of which c passed.",
        "math.comb(n, k) counts the ways to pick k trials. How many of those pick only passes?",
        "At least one pass is the opposite of picking only failures.",
    ],
)

_unrounded = partial(same, tolerance=1e-9)


def _cases(tasks: list[list[bool]], *ks: int) -> Iterator[tuple[object, list[float]]]:
    """The right rates by trying every pick, which needs no formula."""
    trials = {f"task-{number}": task for number, task in enumerate(tasks, 1)}
    for k in ks:
        rates = [fmean(fmean(map(f, combinations(t, k))) for t in tasks) for f in (any, all)]
        yield (trials, k), rates


def _agrees_at(place: int) -> Any:
    def agrees(got: Any, expected: list[float]) -> bool:
        return isinstance(got, list | tuple) and len(got) == 2 and same(got[place], expected[place])

    return agrees


@reliability.rule()
def one_trial(rates: Answer, draw: CallDraw) -> None:
    """The result is a pair, and with k = 1 both are the plain pass rate, unrounded."""
    passes = draw.randint(2, 4)
    tasks = [draw.task(passes, 5 - passes), draw.task(1, 4)]
    rates.expect(
        [*_cases([draw.task(2, 1)], 1), *_cases(tasks, 1)],
        why="With one try, 'any' and 'all' are the same thing.",
        hint="Return two shares from 0 to 1, as a tuple, and do not round them.",
        equal=_unrounded,
    )


@reliability.rule()
def any_of_k(rates: Answer, draw: CallDraw) -> None:
    """The first is the share of picks of k trials that hold a pass."""
    rates.expect(
        [*_cases([draw.task(1, 3)], 2, 3), *_cases([draw.task(2, draw.randint(4, 6))], 2, 3)],
        why="Every pick of k different trials counts, not only the first k.",
        hint="List the picks by hand for this task. How many hold a pass? That share goes first.",
        equal=_agrees_at(0),
    )


@reliability.rule()
def all_of_k(rates: Answer, draw: CallDraw) -> None:
    """The second is the share of picks of k trials that hold only passes."""
    rates.expect(
        [*_cases([draw.task(3, 1)], 2, 3), *_cases([draw.task(draw.randint(4, 6), 2)], 2, 3)],
        why="Raising the pass rate to the power k picks one trial twice, and flatters the agent.",
        hint="List the picks by hand for this task. How many hold only passes?",
        equal=_agrees_at(1),
    )


@reliability.rule(needs=[one_trial, any_of_k, all_of_k])
def per_task(rates: Answer, draw: CallDraw) -> None:
    """Each task counts equally, however many trials it has."""
    short, long = draw.task(1, 2), draw.task(draw.randint(5, 7), 1)
    rates.expect(
        [*_cases([short, long], 1, 2), *_cases([long, short, short], 2, 3)],
        why="Pooled together, a task that was run more often would outvote the rest.",
    )


@reliability.rule(needs=[one_trial, any_of_k, all_of_k])
def extremes(rates: Answer, draw: CallDraw) -> None:
    """It handles tasks that always pass or never do, and a k as large as the number of trials."""
    count = draw.randint(3, 5)
    tasks = [[True] * count, [False] * count, draw.task(1, count - 1)]
    cases = [*_cases(tasks, 1, 2, count), *_cases(tasks[::-1] * 2, 2)]
    cases += [
        *_cases([[True]], 1),
        *_cases([[False]], 1),
        *_cases([draw.task(count, 1)], count + 1),
    ]
    cases += _cases([[True] * 31 + [False] * 4], 2)
    cases += _cases([[True]] * MANY + [[False]], 1)
    # The factorial of 171 is too large for a float.
    cases += _cases([[False] * MANY + [True], [False] * 2 + [True] * MANY], 1)
    # As floats, 15 / 22 * 22 is under 15, and 7 / 25 * 25 is over 7.
    cases += _cases([draw.task(15, 7), draw.task(7, 15), draw.task(7, 18)], 2)
    cases += _cases([draw.task(6, 8)], 6)  # One pick in 3,003 holds only passes.
    rates.expect(cases, why="Real benchmarks have many tasks at both ends.")


def _uneven_tasks(draw: CallDraw, size: int) -> tuple[dict[Any, list[bool]], int]:
    """Tasks of a few lengths, whose passes or failures often number just k, or one fewer."""
    # The lengths stay where an answer that lists every pick, even in every order, still finishes.
    k = draw.randint(1, max(1, min(size + 1, 5))) if draw.chance(0.9) else draw.randint(6, 8)
    spare = draw.few({1: (0, 1, 2, 6, 30), 2: (0, 1, 2, 5, 19)}.get(k, (0, 1, 2, 3, 6)), 3)
    tasks = []
    for _ in range(1 + size if k < 3 else 1 + size // 3):
        count = k + min(draw.choice(spare), 1 if k > 5 else 30)
        some = draw.choice([0, 1, k - 1, k, draw.randint(0, count), draw.randint(0, count)])
        tasks.append(draw.task(*draw.shuffled([some, count - some])))
    numbers = draw.sample(range(2 * len(tasks)), len(tasks))
    names = numbers if draw.chance(0.2) else [f"task {number}" for number in numbers]
    return dict(zip(names, tasks, strict=True)), k


def _rates(trials: kit_reliability.Trials, k: int) -> tuple[float, float]:
    return kit_reliability.pass_at_k(trials, k), kit_reliability.pass_hat_k(trials, k)


reliability.set_contract(Contract(_uneven_tasks, reference=_rates, equal=_unrounded, count=90))
