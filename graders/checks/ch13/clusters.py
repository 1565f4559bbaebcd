"""ch13-e4, homework: the standard error when trials share tasks."""

from typing import Any

from bootcamp import stats
from bootcamp.stats import clustered_error
from graders.rules import Answer, Draw, Exercise

Runs = list[dict[str, Any]]


class Trials(Draw):
    def runs(self, sizes: list[int]) -> Runs:
        """Trials of tasks whose difficulty differs, in no order."""
        runs = [
            {"task": f"t{task}", "score": round(self.uniform(0, 0.2) + 0.8 * task / len(sizes), 2)}
            for task, size in enumerate(sizes)
            for _ in range(size)
        ]
        return self.shuffled(runs)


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
    _expect(task_error, [draw.runs([1] * tasks) for tasks in (2, 3, 8)], why)


@clusters.rule(needs=singles)
def repeats(task_error: Answer, draw: Trials) -> None:
    """Trials of one task count as one cluster, wherever they are in the list."""
    samples = [draw.runs([1, 1]) * 2, draw.runs([4] * 6), draw.runs([3] * 10)]
    # Tasks with equal totals, with no differences, and with a total of 0. Numbers name them.
    for scores in ([0, 0, 1, 1], [0, 0], [1, 1, 1], [0, 0.5, 1]):
        samples.append([{"task": n, "score": score} for n, score in enumerate(scores)] * 2)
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
    errors = (clustered_error([r["score"] for r in s], [r["task"] for r in s]) for s in samples)
    task_error.expect(zip(samples, errors, strict=True), why=why)
