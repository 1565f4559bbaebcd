"""Taking a new roster, without passing anyone's collected work to somebody else."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from graders.gradebook import queries
from graders.gradebook.records import Decision, Member
from graders.gradebook.store import Gradebook
from graders.marks.claims import owner_value
from graders.marks.directory import Directory, as_sender
from graders.marks.final import Supposing
from graders.marks.register import Register
from graders.marks.roster import RosterFile, succeed

AS_IT_WAS = "The roster changed after this was collected."


def enrol(book: Gradebook, file: RosterFile, *, with_times: bool = True) -> list[str]:
    """Make this the class, and return the names of those who are no longer in it."""
    old = queries.read_members(book)
    roster, left = succeed(old, file.members)
    with book.transaction():
        queries.add_decisions(book, list(_left_as_it_was(book, old, roster, left)))
        queries.replace_members(book, roster)
        queries.add_sheet_times(book, file.times if with_times else ())
        queries.write_setting(book, "roster", str(file.path.resolve()))
    return [member.name for member in left]


def supposing(book: Gradebook, file: RosterFile) -> Supposing:
    """What `enrol` would do, for a roster that is used without being kept."""
    old = queries.read_members(book)
    roster, left = succeed(old, file.members)
    return Supposing(roster, file.times, list(_left_as_it_was(book, old, roster, left)))


def roster_path(book: Gradebook) -> Path | None:
    """Where the roster was read from."""
    return Path(path) if (path := queries.read_setting(book, "roster")) else None


def _left_as_it_was(
    book: Gradebook, old: Sequence[Member], new: Sequence[Member], left: Sequence[Member]
) -> Iterator[Decision]:
    """Decisions that keep collected work with its present owners when the roster changes.

    Without them it could pass to a new student with a leaver's name, or to a group's new members.
    """
    names = {member.name for member in new}
    renamed = {member for member in old if member.name not in names}
    if not left and not renamed and not any(member.values("group") for member in old):
        return
    attempts, decisions = queries.read_attempts(book, {}), queries.read_decisions(book)
    before, after = Register(attempts, decisions, old), Register(attempts, decisions, new)
    for attempt in attempts:
        was, now = before.owners[attempt.id], after.owners[attempt.id]
        members = [one.member for one in (*was.students, *was.others) if one.member]
        senders = list(map(as_sender, members))
        if was.kind:
            if was.kind != "unknown" and not now.kind and any(m in left for m in members):
                value = owner_value([attempt.sender, *senders], sure=False)
            else:
                continue
        elif was.set_aside or not members:
            continue
        else:
            heirs = {m for sender in senders for m in after.directory.fit(sender).members}
            is_group = before.directory.fit(attempt.sender).is_group
            is_regrouped = is_group and heirs != {one.member for one in now.students}
            is_renamed = now.kind == "unknown" and not renamed.isdisjoint(members)
            if not (is_regrouped or is_renamed or any(member in left for member in members)):
                continue
            value = owner_value(senders)
        chapter = attempt.chapter or ""
        yield Decision(attempt.sender, chapter, "owner", value, reason=AS_IT_WAS, work=attempt.work)


def pair(book: Gradebook, roster: RosterFile, found: set[int], now: datetime) -> None:
    """Apply a roster that was given with a download: its hand-in times, and its groups."""
    pins = {(d.sender, d.work): d for d in queries.read_decisions(book) if d.kind == "owner"}
    if not pins and not roster.times:
        return
    attempts = [attempt for attempt in queries.read_attempts(book, {}) if attempt.id in found]
    assignments = {attempt.assignment for attempt in attempts if attempt.sender.lms == "moodle"}
    chapter = min(assignments - {""}) if len(assignments - {""}) == 1 else ""
    queries.add_sheet_times(
        book, (row._replace(given=now, chapter=chapter) for row in roster.times)
    )
    directory = Directory(queries.read_members(book))
    freed = [
        Decision(attempt.sender, pin.chapter, "owner", None, work=attempt.work)
        for attempt in attempts
        if (pin := pins.get((attempt.sender, attempt.work))) and pin.reason == AS_IT_WAS
        if directory.fit(attempt.sender).is_group
    ]
    queries.add_decisions(book, freed)
