"""Canvas's gradebook export: a column for each assignment, headed `Title (id)`."""

import re
from collections.abc import Iterator, Mapping, Sequence

from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course, chapter_id
from graders.handins.names import CHAPTER_WORD, folded
from graders.marks.lms.sheets import Scale, Sheet
from graders.marks.records import Mark
from graders.marks.roster.files import COLUMNS, NAME_COLUMNS, is_points_row
from graders.marks.roster.members import spelling

_SETTING = "[tool.bootcamp.canvas]"
_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)")
_OWN = re.compile(r"^section$|(current|final|override) (score|points|grade)", re.IGNORECASE)
_LEFT_ALONE = {"EX": "is excused", "N/A": "is not given this assignment"}


def fill(sheet: Sheet, course: Course, marks: Mapping[str, Mapping[int, Mark]]) -> Iterator[str]:
    """Write each chapter's marks, which are by line, into its column. Yields what was done."""
    sheet.disarm(n for n, name in enumerate(sheet.names) if name in NAME_COLUMNS)
    columns = _columns(sheet, course, [c for c in course.chapters() if c.id in marks])
    possible = next(filter(is_points_row, sheet.rows.values()), [""] * len(sheet.header))
    for chapter, by_line in marks.items():
        if (column := columns.get(chapter)) is None:
            yield f"{chapter}: left out, as no column is named after it. {_advice(chapter)}"
            continue
        top, filled = possible[column].strip(), 0
        scale = Scale.read(top, repr(sheet.header[column])) if top else Scale()
        for line, mark in by_line.items():
            if why := _LEFT_ALONE.get(sheet.rows[line][column].strip().upper()):
                yield f"{chapter}: {mark.student} {why} in Canvas, and stays so."
            else:
                sheet.rows[line][column], filled = scale.cell(mark), filled + 1
        yield f"{chapter}: {scale.summary(filled)} in {sheet.header[column]!r}."


def _columns(sheet: Sheet, course: Course, chapters: Sequence[Chapter]) -> dict[str, int]:
    """Adding a column would create a second assignment, and a guess could overwrite a quiz."""
    chosen, headings = _chosen(course), _assignments(sheet)
    columns: dict[str, int] = {}
    for chapter in chapters:
        title = chosen.get(chapter.id)
        found = [n for n, heading in headings.items() if _is_for(heading, chapter, title)]
        if len(found) > 1 or (title and not found) or (found and found[0] in columns.values()):
            fits = [headings[n] for n in found] or list(headings.values())
            raise InputError(f"Which of {fits} is {chapter.id} alone? {_advice(chapter.id)}")
        if found:
            columns[chapter.id] = found[0]
    if chapters and not columns:
        raise InputError(
            f"No column of {sheet.path} is named after a chapter that has marks. "
            f"It has {list(headings.values())}. {_advice(chapters[0].id)}"
        )
    return columns


def _assignments(sheet: Sheet) -> dict[int, str]:
    others = (n for n, name in enumerate(sheet.names) if name not in COLUMNS.known)
    return {n: sheet.header[n].strip() for n in others if not _OWN.search(sheet.header[n].strip())}


def _is_for(heading: str, chapter: Chapter, chosen: str | None) -> bool:
    title = found[1] if (found := _ASSIGNMENT.fullmatch(heading)) else heading
    if chosen:
        return folded(chosen.strip()) in (folded(heading), folded(title))
    if numbers := {chapter_id(word) for word in CHAPTER_WORD.findall(title)}:
        return chapter.id in numbers
    return spelling(title) == spelling(chapter.title)


def _chosen(course: Course) -> dict[str, str]:
    table = course.settings.table.get("canvas", {})
    if not isinstance(table, dict) or not all(isinstance(title, str) for title in table.values()):
        raise InputError(f"{_SETTING} must give each chapter an assignment's title, in quotes.")
    return {course.chapter(name).id: title for name, title in table.items()}


def _advice(chapter: str) -> str:
    return f'Set {chapter} = "its title in Canvas" under {_SETTING}.'
