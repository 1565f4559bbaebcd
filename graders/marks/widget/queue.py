"""One question's answers in the order of marking, and the comments that can be used again."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bootcamp.errors import InputError
from graders.marks.pictures.versions import Version
from graders.marks.records import Mark
from graders.marks.written import Question

_NUMBER = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)"
_LINE = re.compile(
    rf"(?:([-+]?{_NUMBER}(?: *\+ *{_NUMBER})*+)(?:\s+|$))?(?:#(\d{{1,6}})$|(:)?\s*(.*))", re.DOTALL
)
_MORE_SUM = re.compile(r"[+/]|[\W\d]+$")


class Answer(NamedTuple):
    """One student's text. `others` are the other versions that they handed in."""

    mark: Mark
    version: Version
    others: list[Version]
    words: str

    @property
    def key(self) -> tuple[str, str]:
        """Identifies this answer, even after the gradebook is read again."""
        return self.mark.student, self.words


class Entry(NamedTuple):
    """Points and a comment to give. None leaves one as it is, and "" withdraws it."""

    points: str | None = None
    comment: str | None = None


class Queue:
    """One written question's answers, and the comments given so far.

    `comments` maps each comment to the points that it first went with. A comment's number is its
    place there, which stays the same for as long as the desk is open. `brief` is what the lesson
    says just before the question, such as a rubric.
    """

    def __init__(self, question: Question, brief: str = "") -> None:
        self.question, self.brief = question, brief
        self.answers: list[Answer] = []
        self.comments: dict[str, float | None] = {}

    def fill(self, students: Sequence[tuple[Mark, list[Version]]]) -> None:
        """Set the answers, in order: blanks first, then the texts that most students share."""
        alike = defaultdict(list)
        for mark, versions in students:
            for one in (version for version in versions if not version.is_draft):
                others, words = [v for v in versions if v is not one], " ".join(one.text.split())
                alike[words].append(Answer(mark, one, others, words))
        piles = sorted(alike.values(), key=lambda pile: (bool(pile[0].words), -len(pile)))
        self.answers = [answer for pile in piles for answer in pile]
        in_use = {answer.version.comment: answer.version for answer in reversed(self.answers)}
        made = (d for mark, _ in students for d in mark.history if d.kind == "comment")
        for decision in sorted(made, key=lambda d: d.at):
            if decision.question == self.question.id and decision.value in in_use:
                self.remember(in_use[decision.value])

    def remember(self, version: Version) -> None:
        if version.comment and self.comments.get(version.comment) is None:
            self.comments[version.comment] = version.points

    def piles(self, together: bool) -> list[list[Answer]]:
        """The groups of answers that one typed line marks.

        With `together`, answers with the same text, points and comment form a group. Otherwise each
        stands alone.
        """
        piles = defaultdict(list)
        for answer in self.answers:
            given = answer.version.points, answer.version.comment, answer.version.is_marked
            piles[answer.words, given if together else answer.mark.student].append(answer)
        return list(piles.values())

    @property
    def left(self) -> int:
        return sum(not answer.version.is_marked for answer in self.answers)

    def entry(self, line: str) -> Entry:
        """What a typed line asks for: `2`, `2+1 Well put.`, `#3`, `2 #3`, `: Why?`, `clear`."""
        if line.lower() == "clear":
            return Entry("", "")
        points, number, colon, comment = next(_LINE.finditer(line)).groups()
        if points and "+" in points[1:]:
            parts = points.replace(",", ".").removeprefix("+").split("+")
            points = f"{sum(map(float, parts)):g}"
        if number:
            if not 0 < int(number) <= len(self.comments):
                raise InputError(f"There is no comment #{number}.")
            comment, usual = list(self.comments.items())[int(number) - 1]
            return Entry(points or (None if usual is None else str(usual)), comment)
        # In "1 1/2" or "2 / 3", what follows the first number is no comment.
        is_clear = comment if colon else points and not _MORE_SUM.match(comment)
        if not is_clear:
            raise InputError("Start with the points as one number, or with a colon for a comment.")
        return Entry(points, comment or None)
