"""Moodle's offline grading worksheet, which is for one assignment."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.marks.lms.sheets import Scale, Sheet
from graders.marks.records import Mark
from graders.marks.roster.files import RosterFile

_IMPORTED = ("id", "grade", "feedback comments")


def chapter_of(file: RosterFile, marks: Sequence[Mark], given: str | None) -> str:
    """Participants are numbered afresh for each assignment, so their numbers name the chapter."""
    numbers = {number for member in file.members for number in member.values("moodle")}
    votes = Counter(
        mark.chapter
        for mark in marks
        if any(a.sender.lms == "moodle" and a.sender.lms_id in numbers for a in mark.attempts)
    )
    # A few students always upload last week's notebook.
    found = next((c for c, count in votes.items() if c and count > votes.total() * 2 / 3), None)
    if given and found and votes[given] < votes[found] / 4:
        raise InputError(f"{file.path} is the worksheet of {found}, not of {given}.")
    if not (chapter := given or found):
        raise InputError(f"Nothing shows which chapter {file.path} is for. Add --chapter.")
    return chapter


def fill(sheet: Sheet, chapter: str, marks: Mapping[int, Mark]) -> Iterator[str]:
    """Write the marks, which are by line, and their comments. Yields what was done."""
    grade, top, feedback = map(sheet.column, ("grade", "maximum grade", "feedback comments"))
    if grade is None or top is None:
        raise InputError(
            f"{sheet.path} lacks the column Grade or Maximum grade. Grade the assignment in "
            "points, not on a scale, and download its worksheet again."
        )
    sheet.disarm(n for n, name in enumerate(sheet.names) if name not in _IMPORTED)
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
    """Moodle shows this cell as HTML."""
    lines = mark.comment.splitlines()
    return "".join(Markup("<p>{}</p>").format(printable(line)) for line in lines if line)
