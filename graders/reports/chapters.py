"""Everything that the class report says about one chapter, from one reading of its answers."""

import multiprocessing
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from graders.cores import usable_cores
from graders.course.chapters import Chapter
from graders.gradebook import store
from graders.gradebook.queries import read_edits
from graders.gradebook.records import Attempt
from graders.reports.answers import AnswerFinder
from graders.reports.fingerprints import highlighted
from graders.reports.roll import Roll
from graders.reports.rules import BrokenRule, Tally, broken_rules, tallies
from graders.reports.similarity import Group, similar_groups

SHOWN_SIDE_BY_SIDE = 4
NOTEBOOKS_WORTH_A_PROCESS = 2000


@dataclass(frozen=True, slots=True)
class Likeness:
    """One group's answers to one exercise. `code` holds the first few, in `highlighted` pieces."""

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


def study_chapters(roll: Roll) -> list[ChapterStudy]:
    """In a large class, each core takes a chapter at a time."""
    study, chapters = partial(_study, roll.gradebook), roll.chapters
    attempts = list(map(roll.counted, chapters))
    worth = sum(map(len, attempts)) // NOTEBOOKS_WORTH_A_PROCESS
    if (workers := min(worth, len(chapters), usable_cores())) < 2:
        return list(map(study, chapters, attempts))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(study, chapters, attempts))


def _study(gradebook: Path, chapter: Chapter, attempts: Mapping[str, Attempt]) -> ChapterStudy:
    finder, answers = AnswerFinder(chapter), defaultdict[str, dict[str, str]](dict)
    with store.reading(gradebook) as book:
        for student, attempt in attempts.items():
            for exercise, source in finder.answers(read_edits(book, attempt)).items():
                answers[exercise][student] = source
        rules = broken_rules(book, attempts, answers)
    alike = [
        _likeness(exercise, group, sources)
        for exercise, sources in sorted(answers.items())
        for group in similar_groups(sources, finder.given)
    ]
    return ChapterStudy(chapter.id, chapter.title, len(attempts), tallies(attempts), rules, alike)


def _likeness(exercise: str, group: Group, sources: Mapping[str, str]) -> Likeness:
    shown = sorted(group.students[:SHOWN_SIDE_BY_SIDE])
    code = {student: list(highlighted(sources[student], group.shared)) for student in shown}
    return Likeness(exercise, group.students, group.overlap, len(group.shared), code)
