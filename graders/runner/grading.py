"""Grading one notebook: run what its answers need, and judge each answer where it is checked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from graders.course.chapters import Chapter
from graders.course.notebooks import Cell, read_notebook
from graders.course.settings import Limits
from graders.rules.exercise import PUBLIC_SEED, Exercise
from graders.rules.judge import settle
from graders.runner.dependencies import Dependencies
from graders.runner.launchers import Launcher
from graders.runner.mishaps import Inquest, Judged
from graders.runner.plan import (
    HeadStart,
    HeadStarts,
    answers_alone,
    is_unproven,
    modules_of,
    needed,
)
from graders.runner.run import KernelSource, Run
from graders.runner.statements import Statement, statements_of
from graders.runner.transcripts import Transcripts
from graders.scorecard.records import Result, Scorecard

_ON_OTHER_INPUTS = (
    "The rule held on the inputs that `check` shows you, but broke on others like them."
)


@dataclass(frozen=True, slots=True)
class Graded:
    """`disturbed` means that the notebook deserves another try with the machine to itself.

    `suspect` means that one of its mishaps is of a kind that a broken runner would cause too.
    """

    scorecard: Scorecard
    disturbed: bool = False
    suspect: bool = False


class Grader:
    """Grades notebooks of one chapter, one at a time, and gets quicker as it sees more of them."""

    def __init__(
        self,
        name: str,
        exercises: Sequence[Exercise],
        starter: Sequence[Cell],
        limits: Limits,
        launcher: Launcher,
    ) -> None:
        self._name, self._exercises, self._starter = name, exercises, starter
        self._limits, self._launcher = limits, launcher
        self._lesson = statements_of(starter, starter)
        self._lesson_sources = {statement.source for statement in self._lesson}
        self._transcripts = Transcripts()
        self._head_starts: HeadStarts | None = None
        self._last_log: tuple[dict[str, float], list[str]] | None = None

    @classmethod
    def of(cls, chapter: Chapter, launcher: Launcher) -> Grader:
        limits = chapter.settings.limits
        starter = read_notebook(chapter.starter, limits).cells if chapter.starter.is_file() else ()
        return cls(chapter.id, chapter.exercises(), starter, limits, launcher)

    def grade(self, cells: Sequence[Cell], seed: int, *, everything: bool = False) -> Graded:
        """The scorecard under one seed. With `everything`, no statement is left out."""
        return self._grade(cells, self._exercises, seed, None, everything)[0]

    def grade_in_secret(self, cells: Sequence[Cell], seed: int) -> Graded:
        """The public scorecard, less any pass that does not hold under a secret seed.

        A kernel that has seen secret inputs could write them into any later error or result, so
        all of the feedback comes from kernels that have seen none yet.
        """
        public, unconfirmed = self._grade(cells, self._exercises, PUBLIC_SEED, seed, False)
        if not unconfirmed:
            return public
        # A later cell may have spoiled an honest answer, so judge these where they were checked.
        again = [exercise for exercise in self._exercises if exercise.id in unconfirmed]
        secret, _ = self._grade(cells, again, seed, None, False)
        hidden = {result.id: result for result in secret.scorecard.results}
        results = tuple(
            _without_examples(hidden[shown.id], shown) if shown.id in hidden else shown
            for shown in public.scorecard.results
        )
        scorecard = replace(public.scorecard, results=results)
        disturbed, suspect = public.disturbed or secret.disturbed, public.suspect or secret.suspect
        return Graded(scorecard, disturbed, suspect)

    def get_ready(self) -> None:
        """Have the launcher load what the last notebook did, ahead of the next."""
        if self._last_log:
            (seconds, loaded), self._last_log = self._last_log, None
            self._launcher.preload(loaded)
            if not self._head_starts:
                self._head_starts = HeadStarts(self._lesson, self._launcher)
            self._head_starts.note(seconds)

    def _grade(
        self,
        cells: Sequence[Cell],
        exercises: Sequence[Exercise],
        seed: int,
        secret_seed: int | None,
        everything: bool,
    ) -> tuple[Graded, set[str]]:
        """Grade these exercises. Also returns the passes that the secret seed did not confirm."""
        self.get_ready()
        dependencies = Dependencies(statements := statements_of(cells, self._starter))
        for steps, head_start, final in self._plans(dependencies, everything):
            if secret_seed is not None:  # a class's later notebooks will want the same modules
                self._launcher.preload(modules_of(steps))
            left_out = list(set(statements).difference(steps))
            with closing(Run(cells, self._launcher, self._limits, left_out, head_start)) as run:
                first = _Judging(run, exercises, self._transcripts, seed)
                judged, log = first.through(steps), run.log.copy()
                failed = {*log.errors, *log.harmful}
                too_little = log.misplanned or is_unproven(dependencies, steps, failed)
                if final or log.exhausted or not too_little:
                    confirmed = set() if secret_seed is None else first.passing(judged, secret_seed)
                    break
        self._last_log = log.seconds, log.loaded
        inquest = Inquest(cells, statements, steps, log, self._launcher.confined)
        disturbed = run.log.disturbed
        if waiting := [e for e in exercises if inquest.may_do_better(e, judged[e.id])]:
            with closing(Run(cells, self._launcher, self._limits)) as run:
                second = _Judging(run, waiting, self._transcripts, seed)
                ends = {e.id: inquest.end_of(e) for e in waiting if not judged[e.id].was_checked}
                again = second.through(inquest.mended(waiting, judged), ends, past_errors=True)
            disturbed |= run.log.disturbed
            for e in waiting:
                judged[e.id] = inquest.better(e, judged[e.id], again[e.id], run.log)
        results = tuple(inquest.explained(e, judged[e.id]) for e in exercises)
        problems = tuple(log.problems[number] for number in sorted(log.problems))
        graded = Graded(Scorecard(self._name, results, problems), disturbed, inquest.suspect)
        return graded, {result.id for result in results if result.status == "passed"} - confirmed

    def _plans(
        self, dependencies: Dependencies, everything: bool
    ) -> Iterator[tuple[Sequence[Statement], HeadStart, bool]]:
        """What to run, in the order to try it, and whether each is the last resort."""
        variables = {exercise.id: exercise.variable for exercise in self._exercises}
        if all(exercise.standalone for exercise in self._exercises):
            yield answers_alone(dependencies.statements, variables.values()), HeadStart(), True
        tried = None
        for lesson in () if everything else (self._lesson_sources, None):
            if (steps := needed(dependencies, variables, lesson)) != tried:
                shared = self._head_starts
                yield steps, shared.find(dependencies, steps) if shared else HeadStart(), False
            tried = steps
        yield dependencies.statements, HeadStart(), True


class _Judging:
    """The answers of one run."""

    def __init__(
        self, run: Run, exercises: Sequence[Exercise], transcripts: Transcripts, seed: int
    ) -> None:
        self._run, self._transcripts, self._seed = run, transcripts, seed
        self._exercises = {exercise.id: exercise for exercise in exercises}
        self._endless: dict[tuple[str, str], Judged] = {}
        self._sources: dict[tuple[str, bool], KernelSource] = {}

    def through(
        self,
        steps: Sequence[Statement],
        ends: Mapping[str, Statement | None] | None = None,
        past_errors: bool = False,
    ) -> dict[str, Judged]:
        """What counts for each exercise: its last check, unless its variable does better.

        The variable is judged after the last step, and after the step that `ends` names for it.
        """
        found: dict[str, Judged] = {}
        for step, handed in self._run.through(steps, past_errors):
            for name, exercise in self._exercises.items():
                if name in handed or (ends and ends.get(name) is step):
                    now = self._judge(exercise, step.position + 1, checked=name in handed)
                    # The lesson's check of an untouched stub does not undo a student's own check.
                    if name not in found or now.result.status != "not_attempted":
                        found[name] = now
        return {name: self._settled(e, found.get(name)) for name, e in self._exercises.items()}

    def passing(self, judged: Mapping[str, Judged], seed: int) -> set[str]:
        """The answers that passed and, as they stand now, also pass under another seed."""
        return {
            name
            for name, exercise in self._exercises.items()
            if judged[name].result.status == "passed"
            and self._passes(exercise, judged[name].checked, seed)
        }

    def _passes(self, exercise: Exercise, checked: bool, seed: int) -> bool:
        source = self._source(exercise, checked, self._sources[exercise.id, checked])
        return self._transcripts.judge(exercise, source, seed, again=True).status == "passed"

    def _settled(self, exercise: Exercise, earlier: Judged | None) -> Judged:
        tried = [earlier] if earlier else []

        def at_the_end() -> Result:
            tried.append(self._judge(exercise, None, checked=False))
            return tried[-1].result

        result = settle(earlier.result if earlier else None, at_the_end)
        chosen = next(judged for judged in tried if judged.result is result)
        return replace(chosen, was_checked=bool(earlier))

    def _source(
        self, exercise: Exercise, checked: bool, earlier: KernelSource | None = None
    ) -> KernelSource:
        where = {"exercise": exercise.id} if checked else {"variable": exercise.variable}
        return KernelSource(self._run, where, earlier)

    def _judge(self, exercise: Exercise, after: int | None, checked: bool) -> Judged:
        source = self._sources[exercise.id, checked] = self._source(exercise, checked)
        if earlier := self._endless.get((exercise.id, source.origin)):
            return earlier
        result = self._transcripts.judge(exercise, source, self._seed)
        untried = self._run.log.exhausted if source.halted else ""
        judged = Judged(result, after, checked, untried, source.beyond_reach)
        if source.halted and source.origin:
            self._endless[exercise.id, source.origin] = judged
        return judged


def _without_examples(hidden: Result, shown: Result) -> Result:
    if hidden.status == "grader_error":
        return replace(hidden, written=shown.written)
    verdicts = tuple(
        replace(v, evidence=(), hint="", why=_ON_OTHER_INPUTS if v.status == "broken" else "")
        for v in hidden.verdicts
    )
    doubt, notice = hidden.doubt, hidden.notice  # these quote nothing that a kernel said
    return replace(shown, status=hidden.status, verdicts=verdicts, doubt=doubt, notice=notice)
