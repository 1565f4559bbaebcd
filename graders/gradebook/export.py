"""The gradebook as JSON or CSV, with a row for each student and chapter."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from graders.course.files import write_whole
from graders.gradebook.standings import Standing
from graders.gradebook.store import Gradebook
from graders.scorecard.records import Problem
from graders.scorecard.text import printable

_SQLITE = b"SQLite format 3\0"
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_COLUMNS = ("student", "chapter", "score", "max_score", "attempts", "passed", "failed", "flags")


def to_json(book: Gradebook, standings: Iterable[Standing]) -> str:
    """A list of what `check --json` prints, one to a line, each with `student` and `flags`."""
    rows = ",\n".join(json.dumps(json_row(book, standing)) for standing in standings)
    return f"[\n{rows}\n]\n"


def json_row(book: Gradebook, standing: Standing) -> dict[str, Any]:
    flags = [{"kind": flag.kind, "message": flag.message} for flag in standing.flags]
    return {"student": standing.student, **_scorecard(book, standing), "flags": flags}


def to_csv(standings: Iterable[Standing]) -> str:
    return csv_text([_COLUMNS, *map(_csv_row, standings)])


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Rows in which no text can become a formula, whichever separator the spreadsheet expects."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_inert(c) if isinstance(c, str) else c for c in row] for row in rows)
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


def _inert(text: str) -> str:
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _scorecard(book: Gradebook, standing: Standing) -> dict[str, Any]:
    attempt = standing.counted
    if not attempt.outline:
        kind = "unreadable" if attempt.cause else "ungraded"
        problems = [asdict(Problem(None, kind, attempt.cause or "It is not graded yet."))]
        blank = {"chapter": attempt.chapter, "score": None, "max_score": None}
        return {**blank, "exercises": [], "problems": problems}
    query = "SELECT findings FROM grades WHERE id = ?"
    findings = json.loads(book.db.execute(query, (attempt.grade,)).fetchone()[0])
    card = attempt.outline.to_json()
    for exercise in card["exercises"]:
        exercise["broken"] = findings["broken"][exercise["id"]]
    return {**card, "problems": findings["problems"]}


def _csv_row(standing: Standing) -> list[object]:
    results = standing.counted.outline.results if standing.counted.outline else ()
    return [
        *(standing.student, standing.chapter, standing.score, standing.max_score),
        len(standing.attempts),
        " ".join(result.id for result in results if result.status == "passed"),
        " ".join(result.id for result in results if result.status == "failed"),
        " ".join(flag.message for flag in standing.flags),
    ]
