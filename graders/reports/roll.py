"""The marks that a report covers, by student and by chapter."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course
from graders.gradebook import store
from graders.gradebook.records import Attempt
from graders.marks.final import read_marks
from graders.marks.records import Mark


@dataclass(frozen=True, slots=True)
class Roll:
    """The marks by student and chapter. `chapters` are those with any mark, in course order."""

    gradebook: Path
    course: Course
    chapters: list[Chapter]
    students: dict[str, dict[str | None, Mark]]

    def counted(self, chapter: Chapter) -> dict[str, Attempt]:
        """The attempt that counts, for each student who handed the chapter in."""
        marks = (own.get(chapter.id) for own in self.students.values())
        return {mark.student: mark.counted for mark in marks if mark and mark.counted}


def read_roll(gradebook: Path, course: Course, only: Sequence[str] = ()) -> Roll:
    wanted = {course.chapter(name).id for name in only}
    with store.reading(gradebook) as book:
        marks = [m for m in read_marks(book, course) if not only or m.chapter in (*wanted, None)]
    if not any(mark.chapter or not only for mark in marks):
        raise InputError(f"{gradebook} holds no work for {', '.join(only) or 'any chapter'} yet.")
    marked = {mark.chapter for mark in marks if mark.chapter}
    chapters = [chapter for chapter in course.chapters() if chapter.id in marked]
    if unknown := sorted(marked - {chapter.id for chapter in chapters}):
        raise InputError(
            f"{gradebook} holds work for {', '.join(unknown)}, which this course does not have. "
            "Run this in the course's folder, or name the chapters to report on."
        )
    students: dict[str, dict[str | None, Mark]] = defaultdict(dict)
    for mark in marks:
        students[mark.student][mark.chapter] = mark
    return Roll(gradebook, course, chapters, dict(students))
