"""One student's final standing in one chapter."""

from dataclasses import dataclass
from typing import Literal

from graders.gradebook.attempts import Attempt
from graders.gradebook.flags import Flag
from graders.marks.deadlines import Lateness
from graders.marks.decisions import Decision
from graders.marks.roster.matching import Student
from graders.scorecard.records import Scorecard


@dataclass(frozen=True, slots=True)
class Mark:
    """`score` is the final mark. It is None, never 0, when there is nothing to mark yet.

    It is the `override` if there is one, and otherwise `raw_score` plus `written_points`, less
    the penalty in `lateness`. `chapter` is None for an unreadable file of no known chapter.
    `comment` is for the student. `flags` and `history` are for the instructor alone.
    """

    person: Student
    chapter: str | None
    score: float | None
    max_score: float | None
    attempts: tuple[Attempt, ...]
    counted: Attempt | None
    lateness: Lateness
    written_points: float
    override: float | None
    comment: str
    flags: tuple[Flag, ...]
    history: tuple[Decision, ...]

    @property
    def student(self) -> str:
        """The name to show, which nobody else in the class has."""
        return self.person.name

    @property
    def outline(self) -> Scorecard | None:
        """The counted attempt's statuses. `read_scorecard` fetches its verdicts too."""
        return self.counted.outline if self.counted else None

    @property
    def raw_score(self) -> float | None:
        return self.counted.score if self.counted else None

    @property
    def status(self) -> Literal["marked", "not_handed_in", "open"]:
        if self.score is not None:
            return "marked"
        return "open" if self.attempts else "not_handed_in"
