"""Marks for an LMS to import: its own downloaded file, with the marks filled in."""

import csv
import io
import re
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.course.chapters import Chapter, Course, chapter_id
from graders.gradebook import queries
from graders.gradebook.records import Member
from graders.gradebook.store import Gradebook
from graders.handins.names import CHAPTER_WORD, folded, spelling
from graders.marks.enrolment import roster_path
from graders.marks.final import Supposing, read_marks
from graders.marks.records import Mark
from graders.marks.roster import (
    COLUMNS,
    NAME_COLUMNS,
    RosterFile,
    is_points_row,
    read_roster,
    succeed,
)
from graders.marks.sheets import Scale, Sheet

FRESH_SECONDS = 24 * 60 * 60

DOWNLOADS = {
    "canvas": "Canvas gradebook export (Grades, Export)",
    "moodle": "Moodle grading worksheet (the assignment's Download grading worksheet)",
    "brightspace": "Brightspace grade export (Grades, Export)",
}

_TITLE = re.compile(r"(.*?)\s*(?:\(\d+\)|Points[\s_]*Grade.*)", re.IGNORECASE)
_CANVAS_OWN = re.compile(r"(current|final|override) (score|points|grade)", re.IGNORECASE)
_POINTS_GRADE = re.compile(
    r"Points[\s_]*Grade(?:.*?Max[\s_]*Points[\W_]*([\d.,]*\d))?", re.IGNORECASE
)
_LEFT_ALONE = {"EX": "is excused", "N/A": "is not given this assignment"}
_MOODLE_IMPORTS = ("id", "grade", "feedback comments")


class Upload(NamedTuple):
    """`notes` say what was filled in, and whose marks were not."""

    content: bytes
    notes: list[str]


def fill_in(
    book: Gradebook, course: Course, lms: str, path: Path | None, chapter: str | None = None
) -> Upload:
    """The LMS's file with the marks in it. A cell with no mark stays as it was downloaded.

    Brightspace also takes a file that is not its own, so there a roster with its ids is enough.
    """
    path = path or _fresh_roster(book)
    file = read_roster(path) if path else None
    is_own = file is not None and file.lms == lms
    if lms == "brightspace" and not (file and is_own and _assignments(Sheet(file), lms)):
        return _new_brightspace_file(book, course, file, chapter)
    if not file:
        raise InputError(f"Download today's {DOWNLOADS[lms]} and give it as --roster.")
    if not is_own:
        raise InputError(f"{file.path} is not a {DOWNLOADS[lms]}. Give one as --roster.")
    listed, others = succeed(queries.read_members(book), file.members)
    times = [row._replace(chapter=chapter or "") for row in file.times]
    # A sheet may hold one section only, and a namesake in another must not pass for its student.
    marks = read_marks(book, course, Supposing([*listed, *others], times))
    chapter = _worksheets_chapter(file, marks, chapter) if lms == "moodle" else chapter
    marks = [mark for mark in marks if chapter in (None, mark.chapter) or not mark.chapter]
    sheet, placed = Sheet(file), _by_line(file, listed, marks)
    if lms == "moodle" and chapter:
        done = _fill_worksheet(sheet, chapter, placed.get(chapter, {}))
    else:
        done = _fill_columns(sheet, lms, course, placed)
    notes = [*_left_out(marks, set(listed)), *done]
    return Upload(sheet.to_bytes(), notes)


def _fresh_roster(book: Gradebook) -> Path | None:
    """The roster's file, if it is recent. An old one would undo grades entered in the LMS since."""
    path = roster_path(book)
    is_fresh = path and path.is_file() and time.time() - path.stat().st_mtime < FRESH_SECONDS
    return path if is_fresh else None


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


def _left_out(marks: Sequence[Mark], listed: set[Member]) -> Iterator[str]:
    for mark in marks:
        who = f"{mark.chapter or 'No chapter'}: {mark.student}"
        if mark.person.member not in listed and mark.status != "not_handed_in":
            yield f"{who} has no row. {_why_held(mark) or 'They are not in this file.'}"
        elif mark.status == "open":
            yield f"{who} is left blank. {_why_held(mark)}"


def _why_held(mark: Mark) -> str:
    return " ".join(f"{hold.reason} To settle it: {hold.command}" for hold in mark.holds)


# Canvas and Brightspace have a column for each assignment.


def _fill_columns(
    sheet: Sheet, lms: str, course: Course, marks: Mapping[str, Mapping[int, Mark]]
) -> Iterator[str]:
    """Write each chapter's marks, which are by line, into its column. Yields what was done."""
    sheet.disarm(n for n, name in enumerate(sheet.names) if name in NAME_COLUMNS)
    columns = _columns(sheet, lms, course, [c for c in course.chapters() if c.id in marks])
    possible = next(filter(is_points_row, sheet.rows.values()), [""] * len(sheet.header))
    for chapter, by_line in marks.items():
        if (column := columns.get(chapter)) is None:
            yield f"{chapter}: left out, as no column is named after it. {_advice(lms, chapter)}"
            continue
        stated = _POINTS_GRADE.search(sheet.header[column])
        top, filled = (stated and stated[1]) or possible[column].strip(), 0
        scale = Scale.read(top, repr(sheet.header[column])) if top else Scale()
        for line, mark in by_line.items():
            if mark.score is None:
                continue
            if why := _LEFT_ALONE.get(sheet.rows[line][column].strip().upper()):
                yield f"{chapter}: {mark.student} {why} in {lms.capitalize()}, and stays so."
            else:
                sheet.rows[line][column], filled = scale.cell(mark), filled + 1
        yield f"{chapter}: {scale.summary(filled)} in {sheet.header[column]!r}."


def _columns(sheet: Sheet, lms: str, course: Course, chapters: Sequence[Chapter]) -> dict[str, int]:
    """Each chapter's column. None is added or guessed, as that could harm another assignment."""
    chosen, headings = _chosen(course, lms), _assignments(sheet, lms)
    columns: dict[str, int] = {}
    for chapter in chapters:
        title = chosen.get(chapter.id)
        found = [n for n, heading in headings.items() if _is_for(heading, chapter, title)]
        if len(found) > 1 or (title and not found) or (found and found[0] in columns.values()):
            fits = [headings[n] for n in found] or list(headings.values())
            raise InputError(f"Which of {fits} is {chapter.id} alone? {_advice(lms, chapter.id)}")
        if found:
            columns[chapter.id] = found[0]
    if chapters and not columns:
        raise InputError(
            f"No column of {sheet.path} is named after a chapter that has marks. "
            f"It has {list(headings.values())}. {_advice(lms, chapters[0].id)}"
        )
    return columns


def _assignments(sheet: Sheet, lms: str) -> dict[int, str]:
    others = {
        n: sheet.header[n].strip()
        for n, name in enumerate(sheet.names)
        if name not in COLUMNS.known
    }
    if lms == "brightspace":
        return {n: heading for n, heading in others.items() if _POINTS_GRADE.search(heading)}
    return {n: heading for n, heading in others.items() if not _CANVAS_OWN.search(heading)}


def _is_for(heading: str, chapter: Chapter, chosen: str | None) -> bool:
    title = found[1] if (found := _TITLE.fullmatch(heading)) else heading
    if chosen:
        return folded(chosen.strip()) in (folded(heading), folded(title))
    if numbers := {chapter_id(word) for word in CHAPTER_WORD.findall(title)}:
        return chapter.id in numbers
    return spelling(title) == spelling(chapter.title)


def _chosen(course: Course, lms: str) -> dict[str, str]:
    return {course.chapter(n).id: title for n, title in course.settings.table.get(lms, {}).items()}


def _advice(lms: str, chapter: str) -> str:
    return f'Set {chapter} = "its title in {lms.capitalize()}" under [tool.bootcamp.{lms}].'


def _new_brightspace_file(
    book: Gradebook, course: Course, file: RosterFile | None, chapter: str | None
) -> Upload:
    kept = queries.read_members(book)
    listed, others = succeed(kept, file.members) if file else (kept, [])
    marks = read_marks(book, course, Supposing([*listed, *others]))
    marks = [mark for mark in marks if chapter in (None, mark.chapter)]
    counts = Counter(kind for member in listed for kind in ("sis", "login") if member.values(kind))
    if not counts:
        raise InputError(
            "Brightspace knows students by OrgDefinedId or Username, and the roster has neither. "
            f"Give a {DOWNLOADS['brightspace']} as --roster."
        )
    kind = max(("sis", "login"), key=counts.__getitem__)
    known = [member for member in listed if member.values(kind)]
    chapters, titles = (
        sorted({m.chapter for m in marks if m.chapter}),
        _chosen(course, "brightspace"),
    )
    cells = {(m.person.member, m.chapter): Scale().cell(m) for m in marks if m.score is not None}
    headings = [f"{titles.get(name, name)} Points Grade" for name in chapters]
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(
        ["OrgDefinedId" if kind == "sis" else "Username", *headings, "End-of-Line Indicator"]
    )
    for member in known:
        scores = (cells.get((member, name), "") for name in chapters)
        writer.writerow([f"#{printable(member.values(kind)[0])}", *scores, "#"])
    totals = {m.chapter: m.max_score for m in marks if m.chapter and m.max_score is not None}
    scales = [
        f"{name}: not scaled, so give its item {top:g} points." for name, top in totals.items()
    ]
    return Upload(output.getvalue().encode(), [*_left_out(marks, set(known)), *scales])


# A Moodle worksheet is for one assignment.


def _worksheets_chapter(file: RosterFile, marks: Sequence[Mark], given: str | None) -> str:
    """The chapter whose download has these participants' numbers, which are new each time."""
    numbers = {number for member in file.members for number in member.values("moodle")}
    groups = {spelling(name) for member in file.members for name in member.values("group")}
    votes = Counter(
        mark.chapter
        for mark in marks
        for sender in {one.attempt.sender for one in mark.workings}
        if sender.lms == "moodle"
        and (spelling(sender.name) in groups if groups else sender.lms_id in numbers)
    )
    # A few students always upload last week's notebook.
    found = next((c for c, count in votes.items() if c and count > votes.total() * 2 / 3), None)
    if given and found and not groups and votes[given] < votes[found] / 4:
        raise InputError(f"{file.path} is the worksheet of {found}, not of {given}.")
    if not (chapter := given or found):
        raise InputError(f"Nothing shows which chapter {file.path} is for. Add --chapter.")
    return chapter


def _fill_worksheet(sheet: Sheet, chapter: str, marks: Mapping[int, Mark]) -> Iterator[str]:
    """Write the marks, which are by line, and their comments. Yields what was done."""
    grade, top, feedback = map(sheet.column, ("grade", "maximum grade", "feedback comments"))
    if grade is None or top is None:
        raise InputError(
            f"{sheet.path} lacks the column Grade or Maximum grade. Grade the assignment in "
            "points, not on a scale, and download its worksheet again."
        )
    sheet.disarm(n for n, name in enumerate(sheet.names) if name not in _MOODLE_IMPORTS)
    scale = Scale()
    for line, mark in marks.items():
        row = sheet.rows[line]
        scale = Scale.read(row[top], f"Line {line} of {sheet.path}")
        if mark.score is not None:
            row[grade] = scale.cell(mark)
        if feedback is not None and (comment := _feedback(mark)):
            row[feedback] = comment
    if feedback is None and any(map(_feedback, marks.values())):
        yield f"{chapter}: comments are left out, as the sheet has no Feedback comments column."
    filled = sum(mark.score is not None for mark in marks.values())
    yield f"{chapter}: {scale.summary(filled)} in {sheet.header[grade]!r}."


def _feedback(mark: Mark) -> str:
    """The comment, escaped, as Moodle shows this cell as HTML."""
    lines = mark.comment.splitlines()
    return "".join(Markup("<p>{}</p>").format(printable(line)) for line in lines if line)
