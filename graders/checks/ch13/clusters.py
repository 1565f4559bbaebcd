"""ch13-e4, homework: the standard error when trials share tasks."""

import math
from typing import Any

from bootcamp import stats
from bootcamp.stats import clustered_error
from graders.rules import Answer, Contract, Draw, Exercise, is_number, same

Runs = list[dict[str, Any]]
_TASKS: tuple[tuple[Any, ...], ...] = (
    (0, 1, 2, 10, 1000, 1001, 7),
    ("t1", "t10", "t11", "T1", "t2", "t1_b", "t1 b"),
    ("1", "01", "10", "9", "0", "1.0", "task"),
)
_SCORES: tuple[tuple[float, ...], ...] = (
    (0, 1),
    (0.0, 1.0),
    (0, 0.5, 1),
    (0.1, 0.25, 1 / 3, 0.9, 1),
    (-2, -0.5, 0, 1, 3),
    (0, 7, 55, 100),
    (0, 0.00001, 0.00003),
    (0, 1, 0.123456, 0.9995),
    (1000, 1000.25, 1000.5, 1001),
)


class Trials(Draw):
    def runs(self, sizes: list[int]) -> Runs:
        """Trials of tasks whose difficulty differs, in no order."""
        runs = [
            {"task": f"t{task}", "score": round(self.uniform(0, 0.2) + 0.8 * task / len(sizes), 2)}
            for task, size in enumerate(sizes)
            for _ in range(size)
        ]
        return self.shuffled(runs)

    def mixed(self, size: int) -> Runs:
        """Trials of a few tasks with like names, on one of several scales."""
        tasks = self.sample(self.choice(_TASKS), self.choice([1, 2, 2, 3, 3, 4, 5, 7]))
        names, scale = self.choices(tasks, k=size + 1), self.choice(_SCORES)
        scores = self.choices(self.few(scale, 2) if self.chance(0.15) else scale, k=size + 1)
        if self.chance(0.2):
            names.sort()
        runs = [{"task": task, "score": score} for task, score in zip(names, scores, strict=True)]
        error = _error(runs)
        if error is not None and error < 1e-9 and (8 * sum(scores) / len(scores)) % 1:
            # The error is 0, but as floats an honest formula may put its square below that.
            return self.mixed(size)
        if error is not None and error < 0.1 and min(scores) >= 1000:
            # Beside such large scores, an honest formula's float noise would pass for an error.
            return self.mixed(size)
        if self.chance(0.2):
            return [
                {"trial": n, "note": None} | dict(reversed(run.items()))
                for n, run in enumerate(runs)
            ]
        return runs


clusters = Exercise(
    id="ch13-e4",
    title="Cluster the error by task",
    variable="task_error",
    parameters=["runs"],
    required=False,
    forbids=[stats],
    draw=Trials,
    hints=[
        "Find the mean of all the scores first. Then keep one running total for each task.",
        "Add up a task's differences from the mean before you square, not after.",
    ],
)


@clusters.rule()
def singles(task_error: Answer, draw: Trials) -> None:
    """With one trial of each task, the result is the ordinary standard error."""
    why = "No two trials share a task, so clustering should change nothing."
    _expect(task_error, [draw.runs([1] * tasks) for tasks in (2, 3, 8, 70)], why)


@clusters.rule(needs=singles)
def repeats(task_error: Answer, draw: Trials) -> None:
    """Trials of one task count as one cluster, wherever they are in the list."""
    samples = [draw.runs([1, 1]) * 2, draw.runs([4] * 6), draw.runs([2] * 60)]
    # Tasks with equal totals, with no differences, and with a total of 0. Numbers name them.
    for scores in ([0, 0, 1, 1], [0, 0], [1, 1, 1], [0, 0.5, 1]):
        samples.append([{"task": n, "score": score} for n, score in enumerate(scores)] * 2)
    samples.append([{"task": task, "score": n % 2} for n, task in enumerate(_TASKS[1])] * 2)
    # An agent that always scores the same is common enough that it must not raise an error.
    for score, trials in ((0.1, 3), (0.3, 3), (0.7, 5), (0.7, 7)):
        samples.append([{"task": task, "score": score} for task in "ab" * trials])
    _expect(task_error, samples, "Asking the same question again is not asking a new one.")


@clusters.rule(needs=repeats)
def uneven(task_error: Answer, draw: Trials) -> None:
    """Tasks may have different numbers of trials."""
    samples = [draw.runs(sizes) for sizes in ([3, 1], [1, 2, 7], [9, 1, 1, 2])]
    _expect(task_error, samples, "A task with more trials weighs more in the mean and its error.")


@clusters.rule(needs=singles)
def one_task(task_error: Answer, draw: Trials) -> None:
    """With a single task, the result is None."""
    why = "One task cannot show how much tasks differ, however often it is run."
    task_error.expect(((draw.runs([size]), None) for size in (1, 4)), why=why)


def _expect(task_error: Answer, samples: list[Runs], why: str) -> None:
    task_error.expect(((runs, _error(runs)) for runs in samples), why=why)


def _error(runs: Runs) -> float | None:
    tasks = [run["task"] for run in runs]
    return clustered_error([run["score"] for run in runs], tasks) if len(set(tasks)) > 1 else None


def _unrounded(got: Any, expected: float | None) -> bool:
    """`same` would take any two tiny errors for equal."""
    if expected and expected > 1e-9 and is_number(got):
        return math.isclose(got, expected, rel_tol=1e-6)
    return same(got, expected)


clusters.set_contract(Contract(Trials.mixed, reference=_error, equal=_unrounded, count=100))
