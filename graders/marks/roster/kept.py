"""The roster in the gradebook. A new one replaces it, and inherits what it does not say itself."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from graders.gradebook.store import Gradebook
from graders.marks.roster.files import RosterFile
from graders.marks.roster.members import Key, Member, index, spelling, spellings

_PERSONAL = ("canvas", "moodle", "email", "github")  # an `id` may be no more than a row's number
_GROWING = ("moodle", "link")


def kept_roster(book: Gradebook) -> list[Member]:
    rows = book.db.execute("SELECT name, keys FROM roster ORDER BY id")
    return [Member(name, frozenset(Key(*key) for key in json.loads(keys))) for name, keys in rows]


def kept_file(book: Gradebook) -> Path | None:
    """Where the roster was read from."""
    row = book.db.execute("SELECT value FROM settings WHERE name = 'roster'").fetchone()
    return Path(json.loads(row[0])) if row else None


def keep_roster(book: Gradebook, roster: Sequence[Member], file: Path | None = None) -> None:
    rows = [(member.name, json.dumps(sorted(member.keys))) for member in roster]
    with book.transaction():
        book.db.execute("DELETE FROM roster")
        book.db.executemany("INSERT INTO roster VALUES (NULL, ?, ?)", rows)
        if file:
            where = json.dumps(str(file.resolve()))
            book.db.execute("INSERT OR REPLACE INTO settings VALUES ('roster', ?)", (where,))


def enrol(book: Gradebook, file: RosterFile) -> list[str]:
    """Make this the class, and return the names of those who are no longer in it."""
    roster, left = succeed(kept_roster(book), file.members)
    keep_roster(book, roster, file.path)
    return [member.name for member in left]


def succeed(old: Sequence[Member], new: Sequence[Member]) -> tuple[list[Member], list[Member]]:
    """The new members, in order, with what was known of them before; and those who have left."""
    earlier = _earlier_selves(old, new)
    stated = {key.kind for member in new for key in member.keys} - {*_GROWING}
    joined = [
        Member(m.name, m.keys | {key for key in earlier[m].keys if key.kind not in stated})
        if m in earlier
        else m
        for m in new
    ]
    staying = set(earlier.values())
    return joined, [member for member in old if member not in staying]


def _earlier_selves(old: Sequence[Member], new: Sequence[Member]) -> dict[Member, Member]:
    by_key = index(old, lambda member: member.comparable_keys)
    by_name = index(old, lambda member: spellings(member.name))
    fits = {}
    for member in new:
        keys, namesakes = member.comparable_keys, by_name.get(spelling(member.name), [])
        fits[member] = (
            {m for key in keys if key.kind in _PERSONAL for m in by_key.get(key, [])}
            or {m for m in namesakes if keys & m.comparable_keys}
            or {m for m in namesakes if not _contradict(keys, m.comparable_keys)}
        )
    claims = Counter(one for found in fits.values() for one in found)
    return {
        member: one
        for member, found in fits.items()
        for one in found
        if len(found) == claims[one] == 1
    }


def _contradict(ours: set[Key], theirs: set[Key]) -> bool:
    """For two who share no key: whether both have one of some kind."""
    return bool({key.kind for key in ours} & {key.kind for key in theirs} - {*_GROWING})
