"""A mark, with its whole working."""

import re
import shlex
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from graders.gradebook.records import Attempt, Decision
from graders.marks.deadlines import Lateness
from graders.marks.lateness import Timing
from graders.marks.register import Ownership
from graders.marks.students import Student
from graders.marks.written import Marked
from graders.scorecard.records import Scorecard

NOT_LATE = Lateness()

WAYS_OUT = {
    "unknown": "settle {who} --owner STUDENT",
    "ambiguous": "settle {who} --owner STUDENT",
    "disputed": "settle {who} --chapter {chapter} --owner STUDENT",
    "time": "settle {who} --chapter {chapter} --on-time",
    "result": "settle {who} --chapter {chapter} --exercise {about} --passed",
    "unmarked": "mark {who} {chapter} --question {about} --points N",
    "no_chapter": "settle {who} --nobody",
    "grader_error": "regrade {chapter}",
    "ungraded": "regrade {chapter}",
}
"""Each kind of hold, and the command that settles it."""


class Flag(NamedTuple):
    """Something for the instructor to look at."""

    kind: str
    message: str


class Hold(NamedTuple):
    """Why a mark is blank. `kind` is one of `WAYS_OUT`, and `about` an exercise or a question.

    `listed_under` is the student who has the attempt. That is another than the mark's own, if the
    doubt is whose it is.
    """

    kind: str
    reason: str
    attempt: Attempt
    listed_under: Student
    about: str = ""

    @property
    def command(self) -> str:
        """The command that settles it. Words in capitals are for the instructor to fill in."""
        name = self.listed_under.name
        name = f" {name}" if name.startswith("-") else name  # or it would be read as an option
        # Double quotes work in every shell, but leave these few characters their meaning.
        who = shlex.quote(name) if re.search(r'["$`\\!%]', name) else f'"{name}"'
        way = WAYS_OUT[self.kind].format(who=who, chapter=self.attempt.chapter, about=self.about)
        return f"uv run bootcamp {way}"


class Working(NamedTuple):
    """What one attempt earns: between `least` and `most`, with `doubts` about the rest.

    `outline` is the attempt's own, with the instructor's rulings on results in doubt.
    """

    attempt: Attempt
    ownership: Ownership
    outline: Scorecard | None
    timing: Timing
    written: tuple[Marked, ...]
    least: float
    most: float
    doubts: tuple[Hold, ...]


@dataclass(slots=True)
class Mark:
    """One student's standing in one chapter. `score` is None, never 0, when there is no mark.

    The score is the `override` if there is one. Otherwise it is the `best` attempt's `raw_score`
    plus its `written_points`, less the penalty in `lateness`. While there are `holds` it is None.
    `chapter` is None for a file of no known chapter. `due` is the `deadline` after any `extension`.
    `comment` is for the student. `holds`, `flags` and `history` are for the instructor alone.
    """

    person: Student
    chapter: str | None
    score: float | None
    max_score: float | None
    workings: tuple[Working, ...]
    best: Working | None
    deadline: datetime | None
    extension: Decision | None
    due: datetime | None
    override: float | None
    comment: str
    holds: tuple[Hold, ...]
    flags: tuple[Flag, ...]
    history: tuple[Decision, ...]

    @property
    def student(self) -> str:
        """The name to show, which nobody else in the class has."""
        return self.person.name

    @property
    def attempts(self) -> tuple[Attempt, ...]:
        return tuple([working.attempt for working in self.workings])

    @property
    def counted(self) -> Attempt | None:
        """The attempt that counts or, while the mark is held, the one that could earn most."""
        return self.best.attempt if self.best else None

    @property
    def outline(self) -> Scorecard | None:
        """The counted attempt's statuses. `read_scorecard` fetches its verdicts too."""
        return self.best.outline if self.best else None

    @property
    def raw_score(self) -> float | None:
        return card.score if (card := self.outline) else None

    @property
    def written_points(self) -> float:
        return sum([one.points or 0 for one in self.best.written]) if self.best else 0

    @property
    def lateness(self) -> Lateness:
        return self.best.timing.least if self.best else NOT_LATE

    @property
    def status(self) -> Literal["marked", "not_handed_in", "open"]:
        if self.score is not None:
            return "marked"
        return "open" if self.holds else "not_handed_in"

    def attempt_to_mark(self, question: str) -> Attempt | None:
        """The attempt whose answer the instructor sees: one that waits, or else the last marked."""
        waiting = [h.attempt for h in self.holds if (h.kind, h.about) == ("unmarked", question)]
        marked = [d.work for d in self.history if d.question == question and d.kind == "points"]
        last = [one for one in self.attempts if [one.work] == marked[-1:]]
        lent = [
            m.attempt for m in (self.best.written if self.best else ()) if m.question == question
        ]
        return next(iter([*waiting, *last, *lent]), self.counted)
