"""The class report: what waits for the instructor, what to re-teach, and who needs help."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path

from markupsafe import Markup, escape

from bootcamp.text import printable
from graders.course.files import write_whole
from graders.gradebook.store import OWNER_ONLY, USUAL_PATH
from graders.marks.held import waiting
from graders.marks.pictures.rendering import render
from graders.marks.records import WAYS_OUT, Mark
from graders.marks.text import WAITING
from graders.reports.chapters import ChapterStudy, Likeness, studying
from graders.reports.roll import Roll
from graders.reports.stuck import recent_chapters, stuck_students
from graders.reports.student_pages import private_path, write_student_pages
from graders.scorecard.html import SIGNS


def write_reports(roll: Roll, folder: Path, *, to_send: bool = True) -> Path:
    """Write the class report and the pages that it links to, and return the report's path.

    With `to_send`, the students' own pages are written in the same pass.
    """
    with studying(roll) as studies:
        unmarked = write_student_pages(roll, folder, to_send=to_send)
        chapters = list(studies)
    recent = recent_chapters(chapters)
    marks = [mark for own in roll.students.values() for mark in own.values()]
    held = {kind: holds for kind, holds in waiting(marks).items() if kind != "unmarked"}
    is_usual = roll.gradebook.resolve() == Path(USUAL_PATH).resolve()
    page = render(
        __package__,
        "class.html",
        students=roll.students,
        chapters=chapters,
        recent=recent,
        held=held,
        kinds=WAITING,
        unmarked=unmarked,
        gradebook="" if is_usual else str(roll.gradebook),
        stuck=stuck_students(roll.students, recent),
        flags=_flags(marks),
        circles=_circles(chapters),
        link=_Links(roll.students).link,
        path=private_path,
        cell=_cell,
        written_at=datetime.now().astimezone(),
    )
    write_whole(path := folder / "class.html", page.encode(errors="backslashreplace"), OWNER_ONLY)
    return path


class _Links:
    def __init__(self, students: Mapping[str, Mapping[str | None, Mark]]) -> None:
        self._students = students
        self._name = cache(lambda student: escape(printable(student)))

    def link(self, student: str, place: str | None = None) -> Markup:
        """A name that opens the instructor's page at a chapter or an exercise, given by its id.

        With no `place`, that is the newest exercise that cost the student a mark.
        """
        address = f"{private_path(student)}#{escape(place or self._newest_loss(student))}"
        return Markup(f'<a href="{address}" dir=auto>{self._name(student)}</a>')

    def _newest_loss(self, student: str) -> str:
        outlines = (mark.outline for mark in reversed(list(self._students[student].values())))
        results = (result for outline in outlines if outline for result in outline.results)
        return next((one.id for one in results if one.required and one.status == "failed"), "")


def _cell(mark: Mark) -> Markup:
    """A mark's cell in the class table: a sign for each exercise, then the final mark.

    There are too many of these to render each with a template.
    """
    looks = (
        ["in_doubt" if r.doubt else r.status for r in mark.outline.results] if mark.outline else []
    )
    signs = "".join([f"<i class={look}>{SIGNS[look][0]}</i>" for look in looks])
    if mark.score is None:
        return Markup(f"{signs} <b>held</b>")
    is_changed = mark.override is not None or bool(mark.lateness.penalty and mark.raw_score)
    return Markup(f"{signs} {round(mark.score, 2):g}{'*' * is_changed}")


def _flags(marks: Sequence[Mark]) -> dict[str, list[tuple[Mark, str]]]:
    """The flags that do not hold a mark back, grouped by kind, with the rarest kind first."""
    kinds = defaultdict(list)
    for mark in marks:
        for flag in mark.flags:
            if flag.kind not in WAYS_OUT:
                kinds[flag.kind].append((mark, flag.message))
    return dict(sorted(kinds.items(), key=lambda kind: len(kind[1])))


def _circles(chapters: Sequence[ChapterStudy]) -> list[list[Likeness]]:
    """Similar answers, grouped by who wrote them. Groups alike in most exercises come first."""
    circles = defaultdict(list)
    for likeness in (likeness for chapter in chapters for likeness in chapter.likenesses):
        circles[frozenset(likeness.students)].append(likeness)
    return sorted(circles.values(), key=lambda c: (-len(c), -sum(one.length for one in c)))
