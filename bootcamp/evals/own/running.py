"""Running whatever a saved run still lacks."""

from collections.abc import Callable
from contextlib import closing

from bootcamp.evals.own.plan import Plan
from bootcamp.evals.own.pool import run_tasks
from bootcamp.evals.own.saved import SavedRun
from bootcamp.evals.own.trials import Task


def finish(plan: Plan, run: SavedRun, progress: Callable[[int, int], None]) -> None:
    """Each result is saved as it arrives. `progress` gets the trials done, and their total.

    The constant answers go first, so that a broken condition shows before the agent is paid for.
    """
    tasks = [
        Task(case, fingerprint, trial)
        for trial in range(0 if plan.control else 1, plan.trials + 1)
        for case, fingerprint in zip(plan.cases, plan.fingerprints, strict=True)
        if (fingerprint, trial) not in run.results
    ]
    total = plan.trials * len(plan.cases)
    done = total - sum(task.trial > 0 for task in tasks)
    with closing(run_tasks(plan, tasks)) as results:
        for task, result in results:
            run.add(task, result)
            if task.trial:
                progress(done := done + 1, total)
