"""How the class did in a chapter: each exercise, the rules that broke, and similar answers."""

import gc
import multiprocessing
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from graders.cores import usable_cores
from graders.course.chapters import Chapter
from graders.gradebook import store
from graders.gradebook.queries import read_edits, read_findings, read_scorecard
from graders.gradebook.records import Attempt
from graders.gradebook.store import Gradebook
from graders.marks.pictures.code import AnswerFinder
from graders.reports.fingerprints import fingerprints, highlighted
from graders.reports.roll import Roll
from graders.reports.similarity import Group, similar_groups
from graders.scorecard.records import Result

SHOWN_SIDE_BY_SIDE = 4
NOTEBOOKS_WORTH_A_PROCESS = 2000


@dataclass(frozen=True, slots=True)
class Tally:
    """How many of the attempts that count have each status in one exercise."""

    id: str
    title: str
    required: bool
    statuses: Counter[str]

    @property
    def tried(self) -> int:
        return self.statuses["passed"] + self.statuses["failed"]


@dataclass(frozen=True, slots=True)
class BrokenRule:
    """A rule and the `students` who broke it.

    `example` names one of them, and `result` and `source` are that student's result and code.
    """

    exercise: str
    name: str
    promise: str
    students: list[str]
    example: str
    result: Result
    source: str


@dataclass(frozen=True, slots=True)
class Likeness:
    """A group's similar answers to one exercise.

    `code` holds the first few students' answers, in the pieces that `highlighted` gives.
    """

    exercise: str
    students: tuple[str, ...]
    overlap: float
    length: int
    code: dict[str, list[tuple[str, bool]]]


@dataclass(frozen=True, slots=True)
class ChapterStudy:
    id: str
    title: str
    handed_in: int
    exercises: dict[str, Tally]
    rules: list[BrokenRule]
    likenesses: list[Likeness]


@contextmanager
def studying(roll: Roll) -> Iterator[Iterator[ChapterStudy]]:
    """Gives a `ChapterStudy` for each chapter.

    In a large class, other processes start on them at once, so the caller can work meanwhile.
    """
    study, chapters = partial(_study, roll.gradebook), roll.chapters
    attempts = list(map(roll.counted, chapters))
    worth = sum(map(len, attempts)) // NOTEBOOKS_WORTH_A_PROCESS
    if (workers := min(worth, len(chapters), usable_cores())) < 2:
        yield map(study, chapters, attempts)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), gc.disable) as pool:
        yield pool.map(study, chapters, attempts)


def _study(gradebook: Path, chapter: Chapter, attempts: Mapping[str, Attempt]) -> ChapterStudy:
    finder, answers = AnswerFinder(chapter), defaultdict[str, dict[str, str]](dict)
    with store.reading(gradebook) as book:
        for student, attempt in attempts.items():
            for exercise, source in finder.answers(read_edits(book, attempt)).items():
                answers[exercise][student] = source
        rules = _broken_rules(book, attempts, answers)
    given = frozenset(found for source in finder.starter for found in fingerprints(source))
    alike = [
        _likeness(exercise, group, sources)
        for exercise, sources in sorted(answers.items())
        for group in similar_groups(sources, given)
    ]
    return ChapterStudy(chapter.id, chapter.title, len(attempts), _tallies(attempts), rules, alike)


def _likeness(exercise: str, group: Group, sources: Mapping[str, str]) -> Likeness:
    shown = sorted(group.students[:SHOWN_SIDE_BY_SIDE])
    code = {student: list(highlighted(sources[student], group.shared)) for student in shown}
    return Likeness(exercise, group.students, group.overlap, len(group.shared), code)


def _tallies(attempts: Mapping[str, Attempt]) -> dict[str, Tally]:
    found: dict[str, Tally] = {}
    for attempt in attempts.values():
        for result in attempt.outline.results if attempt.outline else ():
            if result.id not in found:
                found[result.id] = Tally(result.id, result.title, result.required, Counter())
            found[result.id].statuses[result.status] += 1
    return found


def _broken_rules(
    book: Gradebook, attempts: Mapping[str, Attempt], answers: Mapping[str, Mapping[str, str]]
) -> list[BrokenRule]:
    """Most often broken first. `answers` holds each exercise's sources, by student."""
    rules = []
    for (exercise, name), breakers in _breakers(book, attempts).items():
        sources = answers.get(exercise, {})
        # The clearest example is a short answer that gets little else wrong.
        *_, example = min((s not in sources, n, len(sources.get(s, "")), s) for s, n in breakers)
        card = read_scorecard(book, attempts[example], {})
        result = next(r for r in (card.results if card else ()) if r.id == exercise)
        promise = next(verdict.promise for verdict in result.broken if verdict.rule == name)
        students, source = [student for student, _ in breakers], sources.get(example, "")
        rules.append(BrokenRule(exercise, name, promise, students, example, result, source))
    return sorted(rules, key=lambda rule: (-len(rule.students), rule.exercise, rule.name))


def _breakers(
    book: Gradebook, attempts: Mapping[str, Attempt]
) -> dict[tuple[str, str], list[tuple[str, int]]]:
    """For each exercise and rule: who broke it, and how many rules they broke in all."""
    found = defaultdict(list)
    for student, attempt in attempts.items():
        results = attempt.outline.results if attempt.outline else ()
        if failed := [result.id for result in results if result.status == "failed"]:
            broken = read_findings(book, attempt)["broken"]
            for exercise in failed:
                for finding in broken[exercise]:
                    found[exercise, finding["rule"]].append((student, len(broken[exercise])))
    return found
