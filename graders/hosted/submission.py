"""Grading what one student sent to a platform, on a machine that is thrown away afterwards."""

import secrets
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bootcamp.text import printable
from graders.course.chapters import Chapter, Course
from graders.handins.finding import NOT_A_NOTEBOOK, Finder, HandIn, Unplaced
from graders.handins.sources import one_students_folder
from graders.rules import missing_data
from graders.runner.launchers import CannotStart
from graders.runner.worker import Worker, unreadable
from graders.scorecard.records import Problem, Scorecard

MOST_FILES_NAMED = 10


def grade_submission(course: Course, name: str, folder: Path) -> Scorecard:
    """The best weighted scorecard of the chapter's notebooks in a folder.

    If the grader failed, or a result is in doubt, this exits instead: neither platform has a blank
    mark, but both report an autograder that failed. Students may read that report.
    """
    chapter = course.chapter(name)
    if why := missing_data(chapter.exercises()):
        raise SystemExit(
            f"No mark was given, and the student is not at fault. {why}\n"
            "Then the instructor writes the package again."
        )
    try:
        with closing(Worker(confined=True, disposable=True)) as worker:
            card = _best(_scorecards(course, chapter, folder, worker))
    except CannotStart as error:
        raise SystemExit(f"No mark was given, and the student is not at fault. {error}") from None
    if card.score is None and not any(
        r.required and r.status == "grader_error" for r in card.results
    ):
        unsure = ", ".join(result.id for result in card.results if result.required and result.doubt)
        raise SystemExit(
            f"No mark was given: the result of {unsure} is for the instructor to decide. "
            "To see why, the instructor collects this file and runs: uv run bootcamp held"
        )
    if card.score is None:
        faulty = ", ".join(r.id for r in card.results if r.status == "grader_error")
        raise SystemExit(
            f"No mark was given, and the student is not at fault: the grader failed on {faulty}. "
            "To see why, run on their file: uv run bootcamp collect FILE"
        )
    return card


def _best(cards: list[Scorecard]) -> Scorecard:
    """The scorecard that could earn most, counting a result with no score as a pass.

    On a tie, one that has a score wins.
    """

    def at_most(card: Scorecard) -> float:
        required = (result for result in card.results if result.required)
        return sum(one.max_score if one.score is None else one.score for one in required)

    return max(cards, key=lambda card: (at_most(card), card.score is not None))


def _scorecards(course: Course, chapter: Chapter, folder: Path, worker: Worker) -> list[Scorecard]:
    """A scorecard for each different notebook, or else one that says why there is none."""
    cards: dict[str, Scorecard] = {}
    passed_over: list[Problem] = []
    for found in Finder(one_students_folder(folder, course), course):
        if why := _why_not(found, chapter):
            passed_over.append(Problem(None, "unreadable", printable(f"{found.origin}: {why}")))
        elif isinstance(found, HandIn) and found.content and found.work not in cards:
            seed = secrets.randbits(62) + 1  # never the public seed, 0
            cards[found.work] = worker.grade(chapter, found.content, seed).scorecard
    unweighted = cards.values() or [_nothing_to_grade(chapter, passed_over)]
    return [card.weighted(course.settings.weights) for card in unweighted]


def _why_not(found: HandIn | Unplaced, chapter: Chapter) -> str:
    if isinstance(found, Unplaced):
        return found.reason
    if found.cause or found.chapter != chapter.id:
        return found.cause or f"It is a notebook of {found.chapter}."
    return "It is the untouched starter. Was it saved?" if found.untouched else ""


def _nothing_to_grade(chapter: Chapter, passed_over: list[Problem]) -> Scorecard:
    card = unreadable(chapter, f"No notebook with work on {chapter.id} was found.")
    # A repository is full of other files, which must not crowd out the one that matters.
    passed_over.sort(key=lambda p: (NOT_A_NOTEBOOK in p.message, chapter.id not in p.message))
    return replace(card, problems=(*card.problems, *passed_over[:MOST_FILES_NAMED]))
