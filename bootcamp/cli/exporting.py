"""The steps of `bootcamp export`."""

import codecs
import gc
from pathlib import Path

import typer

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.course.chapters import Course, find_course
from graders.course.weights import require_known_weights
from graders.gradebook import store
from graders.marks import export
from graders.marks.final import read_marks
from graders.marks.lms.upload import fill_in
from graders.marks.roster.files import read_roster
from graders.marks.roster.kept import kept_file, kept_roster, succeed


def export_marks(
    form: str, gradebook: Path, output: Path | None, roster: Path | None, chapter: str
) -> None:
    gc.disable()  # every record lives to the end, so looking for garbage only takes time
    course = find_course()
    require_known_weights(course)
    only = course.chapter(chapter).id if chapter else None
    with store.reading(gradebook) as book:
        if output and output.resolve() in (roster and roster.resolve(), kept_file(book)):
            raise InputError(f"{output} is the roster. Give --output another name.")
        if form in ("canvas", "moodle"):
            content, notes = fill_in(book, course, form, roster, only)
        else:
            content, notes = _own_format(book, course, form, roster, only).encode(), []
    if not output:
        typer.echo(content, nl=False)
    else:
        # Without the byte order mark, Excel garbles the accents in a CSV file.
        export.write_export(output, (codecs.BOM_UTF8 if form == "csv" else b"") + content)
    if notes:
        typer.echo("\n".join(map(printable, notes)), err=True)


def _own_format(
    book: store.Gradebook, course: Course, form: str, roster: Path | None, chapter: str | None
) -> str:
    members = succeed(kept_roster(book), read_roster(roster).members)[0] if roster else None
    marks = [mark for mark in read_marks(book, course, members) if chapter in (None, mark.chapter)]
    return export.to_json(book, marks) if form == "json" else export.to_csv(marks)
