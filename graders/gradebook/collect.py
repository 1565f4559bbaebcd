"""`bootcamp collect`: record what each source holds, then grade what is new."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from graders.course.chapters import Course
from graders.gradebook import grades
from graders.gradebook.grading import Grading, grade_outstanding, present_rules
from graders.gradebook.intake import Intake, record
from graders.gradebook.regrade import Change, switch_to
from graders.gradebook.store import Gradebook
from graders.handins.finding import Unplaced, find_handins
from graders.handins.git import GitError, without_login
from graders.handins.sources import open_source
from graders.marks.final import read_marks


@dataclass(frozen=True, slots=True)
class Outcome:
    """`changes` are to marks from before, when the rules have changed since they were given."""

    intakes: list[Intake]
    ran: int
    changes: list[Change]

    @property
    def found(self) -> int:
        return len({attempt for intake in self.intakes for attempt in intake.attempts})

    @property
    def is_complete(self) -> bool:
        """Whether every hand-in has its row."""
        return not any(item.matters for intake in self.intakes for item in intake.unplaced)


def collect(book: Gradebook, course: Course, sources: Sequence[str], how: Grading) -> Outcome:
    """A chapter is never left half under old rules and half under new ones."""
    now = datetime.now(UTC)  # one moment for all, as work in one source is not missing from another
    intakes = [_take_in(book, course, source, sources, now) for source in sources]
    chapters = grades.awaiting_grades(book).union(*(intake.chapters for intake in intakes))
    rules = present_rules(course, chapters)
    outdated = grades.has_older_grades(book, rules)
    before = read_marks(book, course) if outdated else []
    ran = grade_outstanding(book, course, rules, how)
    marked = [mark for mark in before if mark.score is not None]
    return Outcome(intakes, ran, switch_to(book, course, rules, marked))


def _take_in(
    book: Gradebook, course: Course, given: str, sources: Sequence[str], at: datetime
) -> Intake:
    try:
        with open_source(given, course, sources) as source:
            return record(book, source.address, find_handins(source, course), at)
    except (GitError, OSError) as error:
        refusal = Unplaced("", f"It cannot be read: {error}", matters=True)
        return Intake(without_login(given), unplaced=[refusal])
