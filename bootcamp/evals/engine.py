"""The one engine behind `run_evals` and `bootcamp eval`: plan the trials, run them, save each.

An agent given as a function runs in this process. One given as `module:function` runs in workers.
"""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from warnings import warn

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.evals import saved
from bootcamp.evals.cases import parse_cases, read_cases
from bootcamp.evals.checks import KINDS, asks_a_judge, read_checks
from bootcamp.evals.evals import Answer, Case
from bootcamp.evals.expected import MATCHES, constant_answers
from bootcamp.evals.outcome import Outcome
from bootcamp.evals.report import Redact, Report
from bootcamp.evals.threads import in_threads
from bootcamp.evals.trials import Examiner, Task, failure

MOST_WORKERS = 30  # Windows waits on 63 handles at most, and a worker has two
MOST_THREADS = 256
MOST_TRIALS = 1_000_000
LONGEST_TIMEOUT = 86_400

Result = Outcome | list[bool]


@dataclass(frozen=True)
class Plan:
    """What one evaluation runs, and how. docs/your-own-agent.md describes each setting.

    `progress` is called with the trials done and their total. Without `keep_traces`, a saved run's
    traces stay on disk only.
    """

    agent: Any
    cases: list[Case]
    condition: Any = MATCHES[0]
    _: KW_ONLY
    judge: Any = None
    trials: int = 1
    jobs: int = 1
    timeout: float | None = None
    control: bool = False
    save: str | Path | None = None
    resume: str | Path | None = None
    redact: Redact = True
    progress: Callable[[int, int], None] | None = None
    keep_traces: bool = True

    def __post_init__(self) -> None:
        in_workers = isinstance(self.agent, str)
        if self.trials < 1 or self.trials * len(self.cases) > MOST_TRIALS:
            raise InputError(f"trials times the number of cases must be 1 to {MOST_TRIALS:,}.")
        if not 1 <= self.jobs <= (most := MOST_WORKERS if in_workers else MOST_THREADS):
            raise InputError(f"jobs must be from 1 to {most}, not {self.jobs}.")
        if not (self.timeout is None or 0 < self.timeout <= LONGEST_TIMEOUT):
            raise InputError(f"timeout is in seconds, above 0 and {LONGEST_TIMEOUT:,} at most.")
        if self.save and self.resume and Path(self.save).resolve() != Path(self.resume).resolve():
            raise InputError("--resume adds to its own file, so leave out --save.")
        if in_workers and not all(isinstance(x, str | None) for x in (self.condition, self.judge)):
            raise InputError("The agent is given by name, so name the condition and judge too.")
        for case in self.cases:
            self._require_something_to_check(case)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """What a report and a saved run remember of how they were made."""
        return {
            "started": time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime()),
            "agent": saved.name_of(self.agent),
            "condition": saved.name_of(self.condition),
            "judge": None if self.judge is None else saved.name_of(self.judge),
            "timeout": self.timeout and float(self.timeout),
        }

    @cached_property
    def constants(self) -> dict[str, Answer]:
        return constant_answers(self.cases) if self.control and self.cases else {}

    @property
    def unread_columns(self) -> list[str]:
        """The columns that no check reads. A misspelt `expected` would otherwise go unnoticed."""
        names = {name for case in self.cases for name in case.extra}
        read = self.condition not in MATCHES
        return [] if read else sorted(n for n in names if n.lower() not in ("split", "quote"))

    def _require_something_to_check(self, case: Case) -> None:
        try:
            checks = read_checks(case.checks) if case.checks else []
        except InputError as error:
            raise InputError(f"Case {case.id!r}: {error}.") from None
        if self.judge is None and any(asks_a_judge(check) for _, check in checks):
            raise InputError(f"Case {case.id!r} has a judge check, so give a model as the judge.")
        if self.condition in MATCHES and (stray := [*filter(_is_a_check, case.extra.items())]):
            raise InputError(
                f"Case {case.id!r} has {stray[0][0]!r}, which would not be checked. Put it under "
                "'checks', or in a table name the column like checks.never_calls."
            )
        is_bare = case.may_answer and not (case.expected or case.sources or checks)
        if is_bare and self.condition in MATCHES:
            raise InputError(
                f"Case {case.id!r} has no expected answer, sources or checks, so nothing can be "
                "checked. Give it one of them, or give a condition of your own."
            )


def _is_a_check(column: tuple[str, Any]) -> bool:
    """Whether a column can only be a check. A plain `state` or `judge` may be the user's label."""
    name, value = column[0].strip().lower().replace(" ", "_"), column[1]
    if name in KINDS:
        return bool(value) and ("_" in name or isinstance(value, list | dict))
    return name == "check" and isinstance(value, dict)


def make_plan(
    agent: Any, cases: Any, condition: Any = None, *, split: str | None = None, **settings: Any
) -> Plan:
    """A plan from cases in any form: a file's name, dicts like its lines, or `Case` objects."""
    chosen = read_cases(cases) if isinstance(cases, str | Path) else list(cases)
    if chosen and isinstance(chosen[0], dict):
        chosen = parse_cases(chosen)
    if split is not None:
        known = sorted({case.split for case in chosen} - {""})
        if not (chosen := [case for case in chosen if case.split.lower() == split.lower()]):
            raise InputError(f"No case is in the split {split!r}. The splits are: {known}.")
    plan = Plan(agent, chosen, MATCHES[0] if condition is None else condition, **settings)
    if misplaced := [name for name in plan.unread_columns if name.lower() in KINDS]:
        warn(f"{misplaced} are not checked. To check them, put them under 'checks'.", stacklevel=3)
    return plan


def run_plan(plan: Plan) -> Report:
    """Run every trial that is still needed. An error that stops the run has a `report` so far.

    The constant answers go first, so that a broken condition shows before the agent is paid for.
    """
    journal = _Journal(plan) if plan.save or plan.resume else None
    path, results = (journal.run.path, journal.earlier_results()) if journal else (None, {})
    tasks = [
        Task(position, case, trial)
        for trial in range(0 if plan.constants else 1, plan.trials + 1)
        for position, case in enumerate(plan.cases)
        if (position, trial) not in results
    ]
    total = plan.trials * len(plan.cases)
    done = total - sum(task.trial > 0 for task in tasks)
    try:
        with closing(_results(plan, tasks)) as finished:
            for task, result in finished:
                results[task.position, task.trial] = (
                    journal.add(task, result) if journal else result
                )
                if task.trial and plan.progress:
                    plan.progress(done := done + 1, total)
    except BaseException as error:
        so_far = Report(_outcomes(results), {}, plan.settings, path)
        with suppress(AttributeError):
            error.report = so_far  # type: ignore[attr-defined]
        if path and not (plan.resume or so_far.outcomes):
            path.unlink(missing_ok=True)
        raise
    marks = [results.get((position, 0)) for position in range(len(plan.cases))]
    controls = saved.controls_of(plan.constants, marks)
    is_redacted = bool(path and plan.redact and not (plan.keep_traces or plan.resume))
    return Report(_outcomes(results), controls, plan.settings, path, is_redacted)


def _results(plan: Plan, tasks: Iterable[Task]) -> Generator[tuple[Task, Result], None, None]:
    constants = list(plan.constants.values())
    if isinstance(plan.agent, str):
        from bootcamp.evals.workers import in_workers

        if plan.condition in MATCHES and plan.judge is None:
            # None of the user's code checks these constant answers, so they need no worker.
            here, tasks = Examiner(str, plan.condition, None, constants), list(tasks)
            yield from ((t, here.run(t)) for t in tasks if not (t.trial or t.case.checks))
            tasks = [task for task in tasks if task.trial or task.case.checks]
        parts = plan.agent, plan.condition, plan.judge, constants
        yield from in_workers(parts, tasks, plan.jobs, plan.timeout or LONGEST_TIMEOUT)
        return
    examiner = Examiner(plan.agent, plan.condition, plan.judge, constants, alone=plan.jobs == 1)
    if plan.jobs == 1 and not plan.timeout:
        yield from ((task, examiner.run(task)) for task in tasks)
        return
    with closing(in_threads(examiner.run, tasks, plan.jobs, plan.timeout)) as finished:
        for task, result in finished:
            if result is None and not task.trial:
                raise InputError(f"On a constant answer to {task.case.id!r}, time ran out.")
            yield task, result or failure(task, "timeout", f"no result within {plan.timeout:g} s")


def _outcomes(results: dict[tuple[int, int], Result]) -> tuple[Outcome, ...]:
    return tuple(one for key in sorted(results) if isinstance(one := results[key], Outcome))


class _Journal:
    """The saved run that a plan starts or resumes."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._clean = plan, saved.redactor_for(plan.redact)
        self._names = saved.fingerprints(plan.cases, plan.settings["condition"])
        header = saved.header_of(plan.settings, self._names, plan.constants, self._clean)
        if plan.resume:
            self.run = saved.SavedRun.read(Path(plan.resume), traces=plan.keep_traces)
            self.run.require_same(header, "agent", "condition", "judge", "timeout", "cases")
        else:
            self.run = saved.SavedRun.start(Path(plan.save or ""), header)

    def earlier_results(self) -> dict[tuple[int, int], Result]:
        positions = {name: position for position, name in enumerate(self._names)}
        earlier, self.run.results = self.run.results, {}
        return {
            (positions[name], trial): self._result(positions[name], record)
            for (name, trial), record in earlier.items()
            if name in positions and trial <= self._plan.trials
        }

    def add(self, task: Task, result: Result) -> Result:
        """Save a result, and give back the form of it that the report keeps."""
        record = saved.line_of(task.case, self._names[task.position], result, self._clean)
        journals.append(self.run.path, record)
        if self._plan.keep_traces:
            return result
        return self._result(task.position, saved.without_trace(record))

    def _result(self, position: int, record: dict[str, Any]) -> Result:
        if not record["trial"]:
            return list(record["constants"])
        return Outcome.from_record(self._plan.cases[position], record)
