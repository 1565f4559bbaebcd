"""The final marks as JSON or CSV, with a row for each student and chapter."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.course.files import write_whole
from graders.gradebook import queries
from graders.gradebook.store import Gradebook
from graders.marks.records import Mark
from graders.scorecard.records import Problem

_SQLITE = b"SQLite format 3\0"
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_WORKING = ("status", "raw_score", "written_points", "late", "days_late", "penalty", "override")
COLUMNS = (
    *("student", "chapter", "score", "max_score", *_WORKING),
    *("comment", "attempts", "passed", "failed", "flags"),
)


def to_json(book: Gradebook, marks: Sequence[Mark]) -> str:
    """A list of what `check --json` prints, one to a line, each with the final mark's details."""
    # Attempts share their outlines, which are quicker to tell apart by identity than to hash.
    outlines = {id(mark.outline): mark.outline for mark in marks}
    cards = {key: outline.to_json() for key, outline in outlines.items() if outline}
    encode = json.JSONEncoder(check_circular=False).encode
    rows = (_json_row(mark, _scorecard(book, mark, cards.get(id(mark.outline)))) for mark in marks)
    return "".join(["[\n", ",\n".join(map(encode, rows)), "\n]\n"])


def _json_row(mark: Mark, scorecard: dict[str, Any]) -> dict[str, Any]:
    return {
        "student": mark.student,
        "chapter": mark.chapter,
        **scorecard,
        "score": mark.score,
        "max_score": mark.max_score,
        **dict(zip(_WORKING, _working(mark), strict=True)),
        "comment": mark.comment,
        "flags": [{"kind": flag.kind, "message": flag.message} for flag in mark.flags],
    }


def to_csv(marks: Iterable[Mark]) -> str:
    return csv_text([COLUMNS, *map(row_of, marks)])


def row_of(mark: Mark) -> list[object]:
    """The values of `COLUMNS`."""
    results = mark.outline.results if mark.outline else ()
    return [
        *(mark.student, mark.chapter, mark.score, mark.max_score, *_working(mark)),
        *(mark.comment, len(mark.workings)),
        " ".join(result.id for result in results if result.status == "passed"),
        " ".join(result.id for result in results if result.status == "failed"),
        " ".join(flag.message for flag in mark.flags),
    ]


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Rows in which no text can become a formula, whichever separator the spreadsheet expects."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([inert(c) if isinstance(c, str) else c for c in row] for row in rows)
    return output.getvalue()


def write_export(path: Path, content: bytes) -> None:
    """Write the file whole, unless a slip of the finger has named a gradebook."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_SQLITE)) == _SQLITE:
                raise InputError(f"{path} is a gradebook. Give --output another name.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Give --output a file's name.")
    write_whole(path, content)


def inert(text: str) -> str:
    """A cell that neither a spreadsheet nor a terminal will run."""
    if "\n" in text:  # a comment keeps its lines
        return "\n".join(map(inert, text.replace("\r\n", "\n").split("\n")))
    text = printable(text)
    return f"'{text}" if looks_like_formula(text) else text


def looks_like_formula(text: str) -> bool:
    return text.lstrip().startswith(_FORMULA_STARTS)


def _working(mark: Mark) -> tuple[object, ...]:
    late = mark.lateness
    return (
        *(mark.status, mark.raw_score, mark.written_points),
        *(late.late, late.days, late.penalty, mark.override),
    )


def _scorecard(book: Gradebook, mark: Mark, card: dict[str, Any] | None) -> dict[str, Any]:
    """The counted attempt as `check --json` prints it. `card` is its outline, as JSON."""
    if not (attempt := mark.counted):
        return {"exercises": [], "problems": []}
    if not card:
        kind = "unreadable" if attempt.cause else "ungraded"
        problem = Problem(None, kind, attempt.cause or "It is not graded yet.")
        return {"exercises": [], "problems": [asdict(problem)]}
    findings = queries.read_findings(book, attempt)
    exercises = [{**one, "broken": findings["broken"][one["id"]]} for one in card["exercises"]]
    return {**card, "exercises": exercises, "problems": findings["problems"]}
