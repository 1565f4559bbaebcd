"""Every query on the gradebook's tables."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from graders.gradebook.records import Attempt, Collection, Decision, Key, Member, SheetTime, Work
from graders.gradebook.store import Gradebook
from graders.handins.contents import Edit
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.scorecard.records import Result, Scorecard

if TYPE_CHECKING:
    from graders.handins.finding import HandIn

# Attempts


def add_attempt(book: Gradebook, handin: HandIn, file: str) -> int:
    """Store a hand-in under the digest `file`, unless it is known, and return the attempt's id.

    The same bytes from the same sender are one attempt, with the earliest time given for them.
    """
    if handin.content is not None:
        book.db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (file, handin.content))
    sent = handin.sent.astimezone(UTC) if handin.sent and handin.sent.tzinfo else handin.sent
    same = ("late", "origin", "work", "cause", "untouched", "by_git", "weak", "within")
    row: dict[str, Any] = {name: getattr(handin, name) for name in same} | {
        "student": _student(book, handin.sender),
        "chapter": handin.chapter or "",
        "digest": file,
        "receipt": json.dumps(handin.receipt.to_json()),
        "sent": sent and sent.isoformat(),
        "inner_name": handin.inner_name,
        "downloaded": handin.downloaded and handin.downloaded.astimezone(UTC).isoformat(),
    }
    book.db.execute(
        f"""INSERT INTO attempts ({", ".join(row)}) VALUES (:{", :".join(row)})
            ON CONFLICT (student, digest, late, chapter) DO UPDATE SET weak = weak AND :weak,
                inner_name = CASE :inner_name WHEN '' THEN '' ELSE inner_name END,
                downloaded = coalesce(min(downloaded, :downloaded), downloaded, :downloaded)""",
        row,
    )
    query = """SELECT id, work, sent FROM attempts WHERE student = :student AND digest = :digest
               AND late = :late AND chapter = :chapter"""
    row["id"], work, known = book.db.execute(query, row).fetchone()
    if sent and (not known or row["sent"] < known):
        change = "sent = :sent, by_git = :by_git, origin = :origin"
        book.db.execute(f"UPDATE attempts SET {change} WHERE id = :id", row)
    if not handin.cause:
        if work != handin.work:  # the same bytes can be read now, as a limit has been raised
            change = "work = :work, cause = '', untouched = :untouched, receipt = :receipt"
            book.db.execute(f"UPDATE attempts SET {change}, grade = NULL WHERE id = :id", row)
        cells = json.dumps([(c.number, c.kind, c.source, c.id, c.role) for c in handin.edits])
        book.db.execute("INSERT OR IGNORE INTO edits VALUES (?, ?)", (row["id"], cells))
    return int(row["id"])


def set_assignments(book: Gradebook, assignments: Mapping[int, str]) -> None:
    """Record which chapter's LMS assignment each attempt was uploaded to.

    An attempt that was ever uploaded to its own chapter's assignment keeps that one.
    """
    query = "UPDATE attempts SET assignment = ? WHERE id = ? AND assignment != chapter"
    book.db.executemany(query, ((name, attempt) for attempt, name in assignments.items()))


def add_collection(book: Gradebook, source: str, at: datetime, attempts: Iterable[int]) -> None:
    row = (source, at.astimezone(UTC).isoformat())
    collection = book.db.execute("INSERT INTO collections VALUES (NULL, ?, ?)", row).lastrowid
    book.db.executemany("INSERT INTO sightings VALUES (?, ?)", ((a, collection) for a in attempts))


def seen_in(book: Gradebook, source: str) -> list[tuple[int, str, str]]:
    """The id, origin and file of each attempt that was ever collected from a source."""
    query = """SELECT DISTINCT a.id, origin, digest FROM collections AS c
               JOIN sightings ON collection = c.id JOIN attempts AS a ON a.id = attempt
               WHERE source = ?"""
    return book.db.execute(query, (source,)).fetchall()


def commit_dates(book: Gradebook, source: str) -> list[tuple[int, str]]:
    """The id and the commit's date of each attempt that came from a source by git."""
    query = """SELECT DISTINCT a.id, sent FROM collections AS c
               JOIN sightings ON collection = c.id JOIN attempts AS a ON a.id = attempt
               WHERE source = ? AND by_git"""
    return book.db.execute(query, (source,)).fetchall()


def note_redated(book: Gradebook, before: Iterable[tuple[int, str]]) -> None:
    """Keep the first date of each commit whose date is no longer the one in `before`."""
    query = """UPDATE attempts SET first_dated = :was
               WHERE id = :id AND sent != :was AND first_dated IS NULL"""
    book.db.executemany(query, ({"id": attempt, "was": was} for attempt, was in before))


def replace_attempts(book: Gradebook, source: str, heirs: Mapping[int, Sequence[int]]) -> None:
    """Replace attempts that were misread from a source, such as those given to the wrong sender.

    `heirs` maps each old attempt to the ones that replace it. They take over its grade, and its
    place in earlier collections. Decisions move too, if all of a sender's work in a chapter has
    gone to one other sender.
    """
    of_source = "attempt = ? AND collection IN (SELECT id FROM collections WHERE source = ?)"
    owner = "SELECT student, chapter FROM attempts WHERE id = ?"
    successors: dict[tuple[int, str], set[int]] = {}
    for old, found in heirs.items():
        for new in found:
            seen = f"SELECT ?, collection FROM sightings WHERE {of_source}"
            book.db.execute(f"INSERT OR IGNORE INTO sightings {seen}", (new, old, source))
            book.db.execute(
                """UPDATE attempts SET grade = (SELECT grade FROM attempts AS old WHERE id = ?
                       AND old.chapter = attempts.chapter AND old.work = attempts.work)
                   WHERE id = ? AND grade IS NULL""",
                (old, new),
            )
            was, now = (book.db.execute(owner, (one,)).fetchone() for one in (old, new))
            successors.setdefault(was, set()).add(now[0])
        book.db.execute(f"DELETE FROM sightings WHERE {of_source}", (old, source))
    senders, decisions = _senders(book), read_decisions(book) if successors else []
    left = "SELECT 1 FROM attempts JOIN sightings ON attempt = id WHERE student = ? AND chapter = ?"
    for (student, chapter), students in successors.items():
        if len(students) == 1 and not book.db.execute(left, (student, chapter)).fetchone():
            change = "name = ?, lms = ?, lms_id = ?, section = ?, aliases = ?"
            for number, decision in enumerate(decisions, 1):
                if (decision.chapter, decision.sender.key) == (chapter, senders[student].key):
                    row = (*_sender_row(senders[min(students)]), number)
                    book.db.execute(f"UPDATE decisions SET {change} WHERE id = ?", row)


def read_attempts(book: Gradebook, weights: Mapping[str, float]) -> list[Attempt]:
    """Every attempt, in the order in which they were first seen."""
    senders, collections = _senders(book), {one.id: one for one in read_collections(book)}
    # A class has few distinct outlines, so its attempts share them.
    weigh = cache(lambda chapter, outline: _from_outline(chapter, outline).weighted(weights))
    rows = book.db.execute(
        """SELECT a.id, student, a.chapter, origin, digest, a.work, cause, untouched, receipt,
               (SELECT min(collection) FROM sightings WHERE attempt = a.id), late, sent, by_git,
               weak, within, assignment, grade, outline, inner_name, downloaded, first_dated
           FROM attempts AS a LEFT JOIN grades AS g ON g.id = a.grade ORDER BY a.id"""
    )
    return [
        Attempt._make(
            (
                *(r[0], senders[r[1]], r[2] or None, r[3], r[4], r[5], r[6], bool(r[7])),
                *(_receipt(r[8]), collections[r[9]], bool(r[10])),
                *(r[11] and datetime.fromisoformat(r[11]), bool(r[12]), bool(r[13])),
                *(r[14], r[15], r[16], weigh(r[2], r[17]) if r[17] else None),
                *(r[18], *(at and datetime.fromisoformat(at) for at in r[19:])),
            )
        )
        for r in rows
        if r[9]
    ]


def read_collections(book: Gradebook) -> list[Collection]:
    """Every collection, oldest first."""
    rows = book.db.execute("SELECT collected_at, source, id FROM collections")
    return sorted(Collection(datetime.fromisoformat(at), source, n) for at, source, n in rows)


def senders_in(book: Gradebook, collection: Collection) -> set[tuple[str, str, int]]:
    """The folder or download, the chapter and the sender's id of each attempt in a collection."""
    query = """SELECT within, chapter, student FROM sightings JOIN attempts ON id = attempt
               WHERE collection = ?"""
    return set(book.db.execute(query, (collection.id,)))


def read_edits(book: Gradebook, attempt: Attempt) -> list[Edit]:
    """The cells that differed from the starter when it was collected: none if it is unreadable."""
    row = book.db.execute("SELECT cells FROM edits WHERE attempt = ?", (attempt.id,)).fetchone()
    return [Edit(*cell) for cell in json.loads(row[0])] if row else []


def file_content(book: Gradebook, file: str) -> bytes:
    """The bytes that were handed in: none for a file that was refused unread."""
    row = book.db.execute("SELECT content FROM files WHERE digest = ?", (file,)).fetchone()
    return bytes(row[0]) if row else b""


# Grades


def handed_in(book: Gradebook) -> set[str]:
    """The chapters that anyone has handed in."""
    return {name for (name,) in book.db.execute("SELECT DISTINCT chapter FROM attempts") if name}


def outstanding(book: Gradebook, fingerprints: Mapping[str, str]) -> list[Work]:
    """The work in these chapters that has no reusable grade under their present rules."""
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


def distrust_grades(book: Gradebook, fingerprints: Mapping[str, str]) -> None:
    """Mark the grades made under these rules as not reusable, so that the work is run again."""
    query = "UPDATE grades SET reusable = 0 WHERE chapter = ? AND fingerprint = ?"
    with book.transaction():
        book.db.executemany(query, fingerprints.items())


def save_grades(book: Gradebook, graded: Iterable[tuple[Work, Scorecard]], *, fill: bool) -> None:
    """Store grades. With `fill`, also attach each to the attempts that have no grade yet."""
    take = "UPDATE attempts SET grade = ? WHERE chapter = ? AND work = ? AND grade IS NULL"
    with book.transaction():
        for work, card in graded:
            grade, stored = _grade(book, work, card), json.dumps(card.to_stored())
            book.db.execute("INSERT OR REPLACE INTO scorecards VALUES (?, ?)", (grade, stored))
            if fill:
                book.db.execute(take, (grade, work.chapter, work.digest))


def adopt_grades(book: Gradebook, fingerprints: Mapping[str, str]) -> None:
    """Make the grades under these rules count, for the whole class at once."""
    present = """(SELECT id FROM grades WHERE chapter = attempts.chapter
                  AND work = attempts.work AND fingerprint = :rules)"""
    query = (
        f"UPDATE attempts SET grade = {present} WHERE chapter = :name AND grade IS NOT {present}"
    )
    with book.transaction():
        book.db.executemany(query, ({"name": n, "rules": r} for n, r in fingerprints.items()))


def read_scorecard(
    book: Gradebook, attempt: Attempt, weights: Mapping[str, float]
) -> Scorecard | None:
    """An attempt's whole scorecard, with every verdict and the written answers."""
    query = "SELECT stored FROM scorecards WHERE grade = ?"
    row = book.db.execute(query, (attempt.grade,)).fetchone()
    return Scorecard.from_stored(json.loads(row[0])).weighted(weights) if row else None


def read_findings(book: Gradebook, attempt: Attempt) -> dict[str, Any]:
    """A graded attempt's `broken` rules by exercise, and its `problems`, as exports give them."""
    row = book.db.execute("SELECT findings FROM grades WHERE id = ?", (attempt.grade,)).fetchone()
    return dict(json.loads(row[0]))


# The roster, decisions and settings


def read_members(book: Gradebook) -> list[Member]:
    rows = book.db.execute("SELECT name, keys FROM roster ORDER BY id")
    return [Member(name, frozenset(map(Key._make, json.loads(keys)))) for name, keys in rows]


def replace_members(book: Gradebook, roster: Sequence[Member]) -> None:
    rows = [(member.name, json.dumps(sorted(member.keys))) for member in roster]
    with book.transaction():
        book.db.execute("DELETE FROM roster")
        book.db.executemany("INSERT INTO roster VALUES (NULL, ?, ?)", rows)


def add_sheet_times(book: Gradebook, times: Iterable[SheetTime]) -> None:
    rows = [
        (t.who, *(at.isoformat() for at in (t.sent, t.saved, t.given)), t.chapter) for t in times
    ]
    query = """INSERT INTO sheet_times VALUES (?, ?, ?, ?, ?) ON CONFLICT (who, sent) DO UPDATE
               SET saved = max(saved, excluded.saved),
                   chapter = coalesce(nullif(chapter, ''), excluded.chapter)"""
    with book.transaction():
        book.db.executemany(query, rows)


def read_sheet_times(book: Gradebook) -> list[SheetTime]:
    read, rows = datetime.fromisoformat, book.db.execute("SELECT * FROM sheet_times")
    return [SheetTime(who, read(a), read(b), read(c), chapter) for who, a, b, c, chapter in rows]


def add_decisions(book: Gradebook, decisions: Iterable[Decision]) -> None:
    rows = [
        (
            *_sender_row(d.sender),
            *(d.chapter, d.kind, json.dumps(d.value), d.question, d.reason),
            *(d.at.isoformat(), d.work),
        )
        for d in decisions
    ]
    with book.transaction():
        query = f"INSERT INTO decisions ({_DECISION}) VALUES ({', '.join('?' * 12)})"
        book.db.executemany(query, rows)


def read_decisions(book: Gradebook) -> list[Decision]:
    """Every decision, oldest first."""
    rows = book.db.execute(f"SELECT {_DECISION} FROM decisions ORDER BY id")
    return [
        Decision(
            *(_sender(*sender), chapter, kind, json.loads(value), question, reason),
            *(datetime.fromisoformat(at), work),
        )
        for *sender, chapter, kind, value, question, reason, at, work in rows
    ]


def read_setting(book: Gradebook, name: str) -> Any:
    row = book.db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None


def write_setting(book: Gradebook, name: str, value: object) -> None:
    book.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


_decode = json.JSONDecoder().raw_decode  # twice as quick as `loads`, on so short a text
_SENDER = "name, lms, lms_id, section, aliases"
_DECISION = f"{_SENDER}, chapter, kind, value, question, reason, made_at, work"


def _student(book: Gradebook, sender: Sender) -> int:
    """The sender's id, adding them if they are new.

    Of two spellings of a name, the one that sorts first is kept, so the order of collecting does
    not matter.
    """
    book.db.execute(
        f"""INSERT INTO students (key, {_SENDER}) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (key)
            DO UPDATE SET name = min(name, excluded.name),
                aliases = min(aliases, excluded.aliases)""",
        (sender.key, *_sender_row(sender)),
    )
    query = "SELECT id FROM students WHERE key = ?"
    return int(book.db.execute(query, (sender.key,)).fetchone()[0])


def _senders(book: Gradebook) -> dict[int, Sender]:
    return {r[0]: _sender(*r[1:]) for r in book.db.execute(f"SELECT id, {_SENDER} FROM students")}


def _sender(name: str, lms: str, lms_id: str, section: str, aliases: str) -> Sender:
    return Sender(name, lms, lms_id, section, () if aliases == "[]" else tuple(json.loads(aliases)))


def _sender_row(sender: Sender) -> tuple[str, ...]:
    return sender.name, sender.lms, sender.lms_id, sender.section, json.dumps(sender.aliases)


def _receipt(stored: str) -> Receipt:
    """A stored receipt. It was validated before it was stored, so it is not validated again."""
    said = _decode(stored)[0]
    at = said["submitted_at"] and datetime.fromisoformat(said["submitted_at"])
    return Receipt(said["student"], at, said["score"], said["weights"], said.get("cells", ""))


def _from_outline(chapter: str, outline: str) -> Scorecard:
    """A scorecard with statuses but no verdicts. Version 1 outlines lack the `doubt` field."""
    results = (Result(r[0], r[1], r[2], r[3], doubt="".join(r[4:])) for r in json.loads(outline))
    return Scorecard(chapter, tuple(results))


def _grade(book: Gradebook, work: Work, card: Scorecard) -> int:
    key, public = (work.chapter, work.digest, work.fingerprint), card.to_json()
    outline = [(r.id, r.title, r.status, r.required, r.doubt) for r in card.results]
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
