"""`export --format canvas|moodle`: the downloaded file, with the marks filled in."""

import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from bootcamp.errors import InputError
from graders.course.chapters import Course
from graders.gradebook.store import Gradebook
from graders.marks.final import read_marks
from graders.marks.lms import canvas, moodle
from graders.marks.lms.sheets import Sheet
from graders.marks.records import Mark
from graders.marks.roster.files import RosterFile, read_roster
from graders.marks.roster.kept import kept_file, kept_roster, succeed
from graders.marks.roster.members import Member

FRESH_SECONDS = 24 * 60 * 60

_DOWNLOADS = {
    "canvas": "Canvas gradebook export (Grades, Export)",
    "moodle": "Moodle grading worksheet (the assignment's Download grading worksheet)",
}


class Upload(NamedTuple):
    """`notes` say what was filled in, and whose marks were not."""

    content: bytes
    notes: list[str]


def fill_in(
    book: Gradebook, course: Course, lms: str, path: Path | None, chapter: str | None = None
) -> Upload:
    """A cell with no mark for it stays as it was downloaded."""
    file = read_roster(path or _fresh_roster(book, lms))
    if file.lms != lms:
        raise InputError(f"{file.path} is not a {_DOWNLOADS[lms]}. Give one as --roster.")
    listed, others = succeed(kept_roster(book), file.members)
    # A sheet may hold one section only, and a namesake in another must not pass for its student.
    marks = read_marks(book, course, [*listed, *others])
    chapter = moodle.chapter_of(file, marks, chapter) if lms == "moodle" else chapter
    marks = [mark for mark in marks if chapter in (None, mark.chapter) or not mark.chapter]
    sheet, placed = Sheet(file), _by_line(file, listed, marks)
    if lms == "moodle" and chapter:
        done = moodle.fill(sheet, chapter, placed.get(chapter, {}))
    else:
        done = canvas.fill(sheet, course, {c: _scored(found) for c, found in placed.items()})
    notes = [*_left_out(marks, set(listed)), *done]
    return Upload(sheet.to_bytes(), notes)


def _fresh_roster(book: Gradebook, lms: str) -> Path:
    """Uploading an old download would undo every grade entered in the LMS since."""
    path = kept_file(book)
    if path and path.is_file() and time.time() - path.stat().st_mtime < FRESH_SECONDS:
        return path
    raise InputError(f"Download today's {_DOWNLOADS[lms]} and give it as --roster.")


def _by_line(
    file: RosterFile, listed: Sequence[Member], marks: Sequence[Mark]
) -> dict[str, dict[int, Mark]]:
    successors = dict(zip(file.members, listed, strict=True))
    known = {(mark.person.member, mark.chapter): mark for mark in marks}
    return {
        chapter: {
            line: mark
            for line, member in file.lines.items()
            if (mark := known.get((successors[member], chapter)))
        }
        for chapter in sorted({mark.chapter for mark in marks if mark.chapter})
    }


def _scored(marks: Mapping[int, Mark]) -> dict[int, Mark]:
    return {line: mark for line, mark in marks.items() if mark.score is not None}


def _left_out(marks: Sequence[Mark], listed: set[Member]) -> Iterator[str]:
    for mark in marks:
        who = f"{mark.chapter or 'No chapter'}: {mark.student}"
        if mark.person.member not in listed and mark.status != "not_handed_in":
            doubt = mark.person.doubt
            yield f"{who} has no row. {doubt.message if doubt else 'They are not in this file.'}"
        elif mark.status == "open":
            yield f"{who} is left blank. {' '.join(flag.message for flag in mark.flags)}"
