"""Grades in the gradebook: which work lacks one, saving them, and making them count."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from graders.gradebook.store import Gradebook
from graders.scorecard.records import Result, Scorecard


@dataclass(frozen=True, slots=True)
class Work:
    """Cells to grade under some rules, once for everyone who handed in the same ones."""

    chapter: str
    digest: str
    fingerprint: str
    file: str
    cause: str


def outstanding(book: Gradebook, fingerprints: Mapping[str, str]) -> list[Work]:
    """The work in these chapters that has no sound grade under their present rules."""
    query = """SELECT chapter, work, :rules, digest, cause FROM attempts AS a
               WHERE chapter = :chapter AND NOT EXISTS (
                   SELECT 1 FROM grades WHERE chapter = a.chapter AND work = a.work
                   AND fingerprint = :rules AND reusable)
               GROUP BY work ORDER BY min(id)"""
    return [
        Work(*row)
        for chapter, rules in fingerprints.items()
        for row in book.db.execute(query, {"chapter": chapter, "rules": rules})
    ]


def awaiting_grades(book: Gradebook) -> set[str]:
    """The chapters that an interrupted run, or a fault of the grader's, left unfinished."""
    query = """SELECT DISTINCT a.chapter FROM attempts AS a LEFT JOIN grades AS g ON g.id = a.grade
               WHERE a.chapter != '' AND NOT coalesce(g.reusable, 0)"""
    return {chapter for (chapter,) in book.db.execute(query)}


def has_older_grades(book: Gradebook, fingerprints: Mapping[str, str]) -> bool:
    query = """SELECT 1 FROM attempts AS a JOIN grades AS g ON g.id = a.grade
               WHERE a.chapter = ? AND g.fingerprint != ? LIMIT 1"""
    return any(book.db.execute(query, pair).fetchone() for pair in fingerprints.items())


def save(book: Gradebook, graded: Iterable[tuple[Work, Scorecard]], *, fill: bool) -> None:
    """Store grades. With `fill`, attempts that had no grade at all take theirs at once."""
    with book.transaction():
        for work, card in graded:
            grade = _grade(book, work, card)
            stored = json.dumps(card.to_stored())
            book.db.execute("INSERT OR REPLACE INTO scorecards VALUES (?, ?)", (grade, stored))
            if fill:
                book.db.execute(
                    """UPDATE attempts SET grade = ?
                       WHERE chapter = ? AND work = ? AND grade IS NULL""",
                    (grade, work.chapter, work.digest),
                )


def adopt(book: Gradebook, fingerprints: Mapping[str, str]) -> None:
    """Make the grades under these rules count. Call it in a transaction: it is all or nobody."""
    present = """(SELECT id FROM grades WHERE chapter = attempts.chapter
                  AND work = attempts.work AND fingerprint = :rules)"""
    book.db.executemany(
        f"UPDATE attempts SET grade = {present} WHERE chapter = :name AND grade IS NOT {present}",
        ({"name": name, "rules": rules} for name, rules in fingerprints.items()),
    )


def from_outline(chapter: str, outline: str) -> Scorecard:
    """A scorecard with statuses but no verdicts, which is all that a mark needs."""
    return Scorecard(chapter, tuple(Result(*result) for result in json.loads(outline)))


def _grade(book: Gradebook, work: Work, card: Scorecard) -> int:
    key, public = (work.chapter, work.digest, work.fingerprint), card.to_json()
    outline = [(result.id, result.title, result.status, result.required) for result in card.results]
    broken = {exercise["id"]: exercise["broken"] for exercise in public["exercises"]}
    findings = {"broken": broken, "problems": public["problems"]}
    book.db.execute(
        """INSERT INTO grades VALUES (NULL, ?, ?, ?, ?, ?, ?)
           ON CONFLICT (chapter, work, fingerprint) DO UPDATE SET reusable = excluded.reusable,
               outline = excluded.outline, findings = excluded.findings""",
        (*key, not card.grader_failed, json.dumps(outline), json.dumps(findings)),
    )
    query = "SELECT id FROM grades WHERE chapter = ? AND work = ? AND fingerprint = ?"
    return int(book.db.execute(query, key).fetchone()[0])
