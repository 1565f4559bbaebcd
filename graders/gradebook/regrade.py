"""`bootcamp regrade`: every attempt again under the present rules, and whose marks that changes."""

from collections.abc import Mapping
from dataclasses import dataclass

from graders.course.chapters import Course
from graders.gradebook import grades
from graders.gradebook.grading import Grading, grade_outstanding, present_rules
from graders.gradebook.store import Gradebook
from graders.marks.final import read_marks
from graders.marks.records import Mark


@dataclass(frozen=True, slots=True)
class Change:
    before: Mark
    after: Mark


def regrade(
    book: Gradebook, course: Course, how: Grading, *, chapter: str = "", dry_run: bool = False
) -> tuple[int, list[Change]]:
    """How many notebooks were run, and the changes. A dry run's grades are kept, but not used."""
    handed_in = [name for (name,) in book.db.execute("SELECT DISTINCT chapter FROM attempts")]
    rules = present_rules(course, [course.chapter(chapter).id] if chapter else handed_in)
    before = read_marks(book, course)
    ran = grade_outstanding(book, course, rules, how, fill=False)
    return ran, switch_to(book, course, rules, before, keep=not dry_run)


def switch_to(
    book: Gradebook,
    course: Course,
    rules: Mapping[str, str],
    before: list[Mark],
    *,
    keep: bool = True,
) -> list[Change]:
    """Move the whole class to the grades under these rules, and compare with `before`."""
    with book.transaction():
        grades.adopt(book, rules)
        after = read_marks(book, course) if before else []
        if not keep:
            book.db.rollback()
    earlier = {(mark.student, mark.chapter): mark for mark in before}
    pairs = ((earlier.get((new.student, new.chapter)), new) for new in after)
    return [
        Change(old, new)
        for old, new in pairs
        if old and (old.score, old.max_score) != (new.score, new.max_score)
    ]
