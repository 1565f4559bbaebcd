"""Written answers: Markdown cells marked `written`, and the text inside some exercises' answers.

Points and comments belong to the text that they were given for. The same text keeps them in every
attempt, and a rewritten one has none.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from graders.course.chapters import Chapter, Course
from graders.course.notebooks import read_notebook
from graders.course.settings import unknown_key
from graders.gradebook import queries
from graders.gradebook.records import Attempt, Decision, Kind
from graders.gradebook.store import Gradebook
from graders.handins.contents import edits_of


@dataclass(frozen=True, slots=True)
class Question:
    """`prompt` is the starter's text of a cell, and None for an exercise."""

    id: str
    prompt: str | None = None


class Marked(NamedTuple):
    """The points and the comment for one written answer, whose text is in `attempt`.

    `points` is None until they are given, and `worth` is 0 unless the settings say more.
    """

    question: str
    attempt: Attempt
    worth: float
    points: float | None
    comment: str


def questions(chapter: Chapter) -> dict[str, Question]:
    starter = read_notebook(chapter.starter, chapter.settings.limits)
    found = [Question(exercise.id) for exercise in chapter.exercises() if exercise.written]
    found += [Question(c.id, c.source.strip()) for c in edits_of(starter, None) if c.role]
    return {question.id: question for question in found}


def written_worth(course: Course) -> dict[str, dict[str, float]]:
    """For each chapter, the questions that `[tool.bootcamp.written]` adds to its total."""
    worth: dict[str, dict[str, float]] = defaultdict(dict)
    for question, points in course.settings.table.get("written", {}).items():
        chapter = course.chapter(question)
        if question.lower() not in (known := questions(chapter)):
            raise unknown_key("tool.bootcamp.written", question, known)
        if points:
            worth[chapter.id][question.lower()] = points
    return dict(worth)


def answer_text(book: Gradebook, attempt: Attempt, question: Question) -> str:
    """What the student wrote in one attempt: empty if they left the prompt as it was."""
    if question.prompt is None:
        card = queries.read_scorecard(book, attempt, {})
        return "".join(r.written for r in card.results if r.id == question.id) if card else ""
    heading = question.prompt.partition("\n")[0]
    # Some editors renumber cells and drop their metadata, which leaves only the prompt to go by.
    texts = (
        cell.source.strip()
        for cell in queries.read_edits(book, attempt)
        if question.id in (cell.id, cell.role, f"{attempt.chapter}-{cell.role}")
        or (heading and cell.source.lstrip().startswith(heading))
    )
    return "\n\n".join(text for text in texts if text.split() != question.prompt.split())


class WrittenAnswers:
    """Finds the points and comments that belong to each attempt's texts."""

    def __init__(self, book: Gradebook, course: Course) -> None:
        self._book, self.worth = book, written_worth(course)
        chapters = {chapter.id: chapter for chapter in course.chapters()}
        self._questions = cache(lambda name: questions(chapters[name]) if name in chapters else {})
        self._texts: dict[tuple[int, str], list[str]] = {}

    def marked(
        self,
        attempt: Attempt,
        question: str,
        attempts: Sequence[Attempt],
        no_later: Sequence[Attempt],
        history: Sequence[Decision],
    ) -> list[Marked]:
        """The answer in `attempt` or, if that is blank, those in the `no_later` attempts."""
        own = self._marked(attempt, question, attempts, history)
        if len(attempts) == 1 or self._text(attempt, question):
            return [own]
        lent = [
            self._marked(a, question, attempts, history)
            for a in no_later
            if self._text(a, question)
        ]
        return [*lent, own] if own.points is not None or not lent else lent

    def _marked(
        self,
        attempt: Attempt,
        question: str,
        attempts: Sequence[Attempt],
        history: Sequence[Decision],
    ) -> Marked:
        latest: dict[Kind, Decision] = {}
        for decision in history:
            if decision.question == question and decision.kind in ("points", "comment"):
                given_for = self._given_for(decision, attempts)
                if given_for is attempt or (
                    given_for and self._text(given_for, question) == self._text(attempt, question)
                ):
                    latest[decision.kind] = decision
        points, comment = (latest[k].value if k in latest else None for k in ("points", "comment"))
        worth = self.worth.get(attempt.chapter or "", {}).get(question, 0)
        return Marked(question, attempt, worth, points, comment or "")

    def _given_for(self, decision: Decision, attempts: Sequence[Attempt]) -> Attempt | None:
        if decision.work:
            return next((one for one in attempts if one.work == decision.work), None)
        # The first release did not record it. It showed the best attempt's text, or the newest.
        known = [one for one in attempts if one.collected.at <= decision.at] or attempts[:1]
        if len(known) == 1:
            return known[0]
        best = max(known, key=lambda one: (one.score or 0, not one.late, one.id))
        shown = sorted(known, key=lambda one: (one is not best, -one.id))
        return next((one for one in shown if self._text(one, decision.question)), best)

    def _text(self, attempt: Attempt, name: str) -> list[str]:
        """An answer's words. A change of spacing does not make it another answer."""
        if (key := (attempt.id, name)) not in self._texts:
            question = self._questions(attempt.chapter).get(name)
            self._texts[key] = (
                answer_text(self._book, attempt, question).split() if question else []
            )
        return self._texts[key]
