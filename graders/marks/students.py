"""A row of the class: its unique name, and finding it by what the instructor types."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from bootcamp.errors import InputError
from graders.gradebook.records import Member
from graders.handins.names import Sender, folded, spelling, spellings
from graders.marks.directory import ON_THE_ROSTER, as_sender
from graders.marks.roster import HANDLES, comparable

MOST_NAMED = 5


@dataclass(slots=True, eq=False)
class Student:
    """A row of the class. `name` is unique in it. One who is on no roster has no `member`."""

    name: str
    member: Member | None = None
    senders: list[Sender] = field(default_factory=list)
    handles: Collection[str] = ()

    @property
    def as_sender(self) -> Sender:
        """What a decision about this student, and nobody else, is filed under."""
        return as_sender(self.member) if self.member else self.senders[0]


def find_student(students: Sequence[Student], typed: str) -> Student:
    """By the name that is shown; or else by an id or address; or else by a name in any order."""
    wanted = comparable(typed.strip())
    found = (
        [student for student in students if student.name == typed]
        or [student for student in students if comparable(student.name) == wanted]
        or [student for student in students if wanted in _ids(student)]
        or [student for student in students if spelling(typed) in _spellings(student)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{typed!r} could be {_listed(found)}. Give one of these in full.")
    names = {folded(student.name): student for student in students}
    close = [names[name] for name in difflib.get_close_matches(wanted, names)]
    close = close or [student for name, student in names.items() if wanted and wanted in name]
    advice = (
        f"Did you mean {_listed(close)}?" if close else "To add a class: uv run bootcamp roster CSV"
    )
    raise InputError(f"There is no student {typed!r}. {advice}")


def named_apart(found: Iterable[Student]) -> list[Student]:
    """In the order of their names, with an id after any name that two of them have."""
    students = sorted(
        found,
        key=lambda s: (
            folded(s.name),
            not s.member,
            _with_id(s),
            (s.senders and s.senders[0].key) or "",
        ),
    )
    shared = Counter(folded(student.name) for student in students)
    seen: Counter[str] = Counter()
    for student in students:
        if shared[folded(student.name)] > 1:
            student.name = _with_id(student)
        seen[name := folded(student.name)] += 1
        if seen[name] > 1:
            student.name += f" #{seen[name]}"
    return sorted(students, key=lambda student: folded(student.name))


def _with_id(student: Student) -> str:
    if student.member:
        return described(student.member)
    sender = student.senders[0]
    known_as = sender.lms_id.partition(":")[2] if sender.lms == ON_THE_ROSTER else sender.lms_id
    detail = sender.lms if known_as == sender.name else known_as or sender.section or "sender"
    return f"{student.name} ({detail})"


def described(member: Member) -> str:
    known = member.values(*HANDLES, "canvas", "moodle")
    return f"{member.name} ({known[0]})" if known else member.name


def either(members: Sequence[Member]) -> str:
    return " or ".join(map(described, members[:MOST_NAMED]))


def _ids(student: Student) -> set[str]:
    keys = student.member.values(*HANDLES, "canvas", "moodle") if student.member else []
    return {*map(comparable, keys + [s.lms_id or s.name for s in student.senders])}


def _spellings(student: Student) -> set[str]:
    names = [s.name for s in student.senders] + ([student.member.name] if student.member else [])
    return {spelt for name in names for spelt in spellings(name)}


def _listed(students: Sequence[Student]) -> str:
    def named(student: Student) -> str:
        numbers = ", ".join(s.lms_id for s in student.senders if s.lms_id)
        is_told_apart = not numbers or student.member or numbers in student.name
        return repr(student.name) if is_told_apart else f"{student.name!r} (id {numbers})"

    return " or ".join(map(named, students[:MOST_NAMED]))
