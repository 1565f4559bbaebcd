"""`collect` and `regrade`: from sources to graded attempts, and whose marks that changes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from graders.course.chapters import Course
from graders.gradebook import queries
from graders.gradebook.grading import Grading, grade_outstanding, present_rules
from graders.gradebook.intake import Intake, record
from graders.gradebook.store import Gradebook
from graders.handins.finding import Finder, Unplaced
from graders.handins.git import GitError, without_login
from graders.handins.sources import open_source, side_by_side
from graders.marks.directory import Directory
from graders.marks.enrolment import pair
from graders.marks.final import read_marks
from graders.marks.records import Mark
from graders.marks.roster import RosterFile


class Change(NamedTuple):
    before: Mark | None
    after: Mark


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a collection did. `changes` are to earlier marks, if the rules have changed since."""

    intakes: list[Intake]
    ran: int = 0
    changes: list[Change] = field(default_factory=list)
    missing_data: list[str] = field(default_factory=list)

    @property
    def found(self) -> int:
        return len({attempt for intake in self.intakes for attempt in intake.attempts})

    @property
    def is_complete(self) -> bool:
        """Whether every hand-in has its row."""
        return not any(item.matters for intake in self.intakes for item in intake.unplaced)


def take_in(
    book: Gradebook,
    course: Course,
    sources: Sequence[str],
    layout: str = "",
    roster: RosterFile | None = None,
) -> list[Intake]:
    """Record what each source holds. A `roster`, already enrolled, is taken to go with them."""
    now = datetime.now(UTC)  # one moment for all, as work in one source is not missing from another
    knows, intakes = Directory(queries.read_members(book)).knows, []

    @contextmanager
    def reading(given: str) -> Iterator[None]:
        try:
            yield
        except (GitError, OSError) as error:
            refusal = Unplaced("", f"It cannot be read: {error}", matters=True)
            intakes.append(Intake(without_login(given), unplaced=[refusal]))

    for group in side_by_side(sources):
        with ExitStack() as stack:
            finders = {}
            for given in group:
                with reading(given):
                    source = stack.enter_context(open_source(given, course, sources))
                    finders[given] = Finder(source, course, layout, knows)
            if not layout:  # one that is set by hand describes each source
                Finder.read_together([*finders.values()])
            for given, finder in finders.items():
                with reading(given):
                    intakes.append(record(book, finder.source.address, finder, now))
                    intakes[-1].layout = str(finder.layout)
    if roster:
        pair(book, roster, {attempt for intake in intakes for attempt in intake.attempts}, now)
    return intakes


def grade(book: Gradebook, course: Course, intakes: list[Intake], how: Grading) -> Outcome:
    """Grade what is new. A chapter is never left half under old rules and half under new ones."""
    chapters = queries.awaiting_grades(book).union(*(intake.chapters for intake in intakes))
    rules = present_rules(course, chapters, queries.read_setting(book, "rounds"))
    before = read_marks(book, course) if queries.has_older_grades(book, rules) else []
    ran = grade_outstanding(book, course, rules, how)
    marked = [mark for mark in before if mark.score is not None]
    lacks = []
    if ran:
        from graders.rules import missing_data

        lacks = [missing_data(course.chapter(name).exercises()) for name in rules]
    return Outcome(intakes, ran, _switch_to(book, course, rules, marked), [*filter(None, lacks)])


def regrade(
    book: Gradebook,
    course: Course,
    how: Grading,
    *,
    chapter: str = "",
    dry_run: bool = False,
    force: bool = False,
) -> tuple[int, list[Change]]:
    """How many notebooks were run, and the changes. A dry run's grades are kept, but not used.

    With `force` every notebook is run, even if nothing that the cache knows of has changed.
    """
    chapters = [course.chapter(chapter).id] if chapter else queries.handed_in(book)
    rounds = queries.read_setting(book, "rounds") or {}
    rounds |= {name: rounds.get(name, 0) + 1 for name in chapters if force}
    rules, before = present_rules(course, chapters, rounds), read_marks(book, course)
    if force:
        queries.distrust_grades(book, rules)
    ran = grade_outstanding(book, course, rules, how, fill=False)
    with book.transaction(keep=not dry_run):
        queries.write_setting(book, "rounds", rounds)
        return ran, _switch_to(book, course, rules, before)


def _switch_to(
    book: Gradebook, course: Course, rules: Mapping[str, str], before: Sequence[Mark]
) -> list[Change]:
    """Move the whole class to the grades under these rules, and compare with `before`."""
    queries.adopt_grades(book, rules)
    return changes(before, read_marks(book, course)) if before else []


def changes(
    before: Sequence[Mark], after: Sequence[Mark], *, with_new: bool = False
) -> list[Change]:
    """The marks that differ. `with_new` adds those that `before` lacks."""
    earlier = {(mark.student, mark.chapter): mark for mark in before}
    pairs = ((earlier.get((new.student, new.chapter)), new) for new in after)
    return [
        Change(old, new)
        for old, new in pairs
        if (
            (old.score, old.max_score, old.status) != (new.score, new.max_score, new.status)
            if old
            else with_new
        )
    ]
