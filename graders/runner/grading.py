"""Grade one notebook: run its cells, and judge each answer when its cell has run."""

from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial

from graders.course.chapters import Chapter
from graders.course.notebooks import Notebook
from graders.rules.broken import RuleBroken
from graders.rules.exercise import PUBLIC_SEED, Exercise
from graders.rules.judge import judge, settle, unusable
from graders.runner import explain
from graders.runner.launchers import Launcher
from graders.runner.remote import KernelSource
from graders.runner.session import Exhausted, Session
from graders.scorecard.records import Result, Scorecard

_ON_OTHER_INPUTS = (
    "The rule held on the inputs that `check` shows you, but broke on others like them."
)


@dataclass(frozen=True, slots=True)
class Graded:
    """`disturbed` means that the notebook deserves another try with the machine to itself."""

    scorecard: Scorecard
    disturbed: bool


def grade(chapter: Chapter, notebook: Notebook, launcher: Launcher, seed: int) -> Graded:
    """The scorecard under one seed, with examples from that seed."""
    with closing(_Run(chapter, notebook, launcher, seed)) as run:
        scorecard = run.scorecard()
    return Graded(scorecard, run.session.disturbed)


def grade_in_secret(chapter: Chapter, notebook: Notebook, launcher: Launcher, seed: int) -> Graded:
    """The public scorecard, less any pass that does not hold under a secret seed.

    A kernel that has seen secret inputs could write them into any later error or result, so all
    of the feedback is fixed before it sees the first.
    """
    with closing(_Run(chapter, notebook, launcher, PUBLIC_SEED)) as run:
        public = run.scorecard()
        doubted = {r.id for r in public.results if r.status == "passed" and not run.holds(r, seed)}
    if not doubted:
        return Graded(public, run.session.disturbed)
    # A later cell may have spoiled an honest answer, so judge these where they were checked.
    secret = grade(chapter, notebook, launcher, seed)
    results = tuple(
        _without_examples(hidden, shown) if shown.id in doubted else shown
        for shown, hidden in zip(public.results, secret.scorecard.results, strict=True)
    )
    return Graded(replace(public, results=results), run.session.disturbed or secret.disturbed)


def _without_examples(hidden: Result, shown: Result) -> Result:
    if hidden.status == "grader_error":
        return replace(hidden, written=shown.written)
    verdicts = tuple(
        replace(v, evidence=(), hint="", why=_ON_OTHER_INPUTS if v.status == "broken" else "")
        for v in hidden.verdicts
    )
    return replace(shown, status=hidden.status, verdicts=verdicts)


class _Run:
    def __init__(self, chapter: Chapter, notebook: Notebook, launcher: Launcher, seed: int) -> None:
        cells = [cell for cell in notebook.cells if cell.kind == "code" and cell.source.strip()]
        self.session = Session(cells, launcher, chapter.settings.limits)
        self._chapter, self._seed = chapter, seed
        self._exercises = {exercise.id: exercise for exercise in chapter.exercises()}
        self._passed_from: dict[str, dict[str, str]] = {}
        self._endless: dict[tuple[str, str], Result] = {}

    def scorecard(self) -> Scorecard:
        checked = self._run_cells()
        self.session.position += 1
        settled = {
            name: settle(checked.get(name), partial(self._variable, exercise))
            for name, exercise in self._exercises.items()
        }
        settled |= self._unspoiled([r for name, r in settled.items() if name not in checked])
        results = tuple(self._blame_cell(self._exercises[name], r) for name, r in settled.items())
        problems = sorted(self.session.problems.values(), key=lambda problem: problem.cell or 0)
        return Scorecard(self._chapter.id, results, tuple(problems))

    def holds(self, result: Result, seed: int) -> bool:
        """Whether an answer that passed, as it stands now, also passes under another seed."""
        source = KernelSource(self.session, self._passed_from[result.id])
        return judge(self._exercises[result.id], source, seed).status == "passed"

    def close(self) -> None:
        self.session.close()

    def _run_cells(self) -> dict[str, Result]:
        checked = {}
        for cell in self.session.cells:
            try:
                handed = self.session.run(cell)
            except Exhausted as exhausted:
                what = f"and the cells after it were not run, because {exhausted}."
                self.session.problems[cell.number] = explain.cell_problem(cell, "not_run", what)
                break
            for name, exercise in self._exercises.items():
                if name in handed:
                    checked[name] = self._judge(exercise, {"exercise": name})
        return checked

    def _unspoiled(self, unchecked: list[Result]) -> dict[str, Result]:
        """Better results for answers that no check caught, from when their own cells had run."""
        waiting = {r.id: r for r in unchecked if r.status in ("failed", "not_attempted")}
        better = {}
        for cell in reversed(self.session.cells):
            for name in [n for n in waiting if explain.defines(cell, self._exercises[n].variable)]:
                self.session.rewind(cell)
                result = self._variable(self._exercises[name])
                if waiting.pop(name).status == "not_attempted" or result.status == "passed":
                    better[name] = result
        return better

    def _variable(self, exercise: Exercise) -> Result:
        return self._judge(exercise, {"variable": exercise.variable})

    def _judge(self, exercise: Exercise, where: dict[str, str]) -> Result:
        source = KernelSource(self.session, where)
        with suppress(RuleBroken):
            source.describe()
        if earlier := self._endless.get((exercise.id, source.origin())):
            return earlier
        result = judge(exercise, source, self._seed)
        if source.halted:
            self._endless[exercise.id, source.origin()] = result
        if result.status == "passed":
            self._passed_from[exercise.id] = where
        return result

    def _blame_cell(self, exercise: Exercise, result: Result) -> Result:
        """An answer whose own cell failed was attempted, and its author needs to know why."""
        if result.status == "not_attempted":
            for cell in reversed(self.session.cells):
                problem = self.session.problems.get(cell.number)
                if (
                    problem
                    and problem.kind != "not_run"
                    and explain.defines(cell, exercise.variable)
                ):
                    return unusable(exercise, problem.message)
        return result
