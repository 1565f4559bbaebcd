"""Finding the one student whom the instructor means, and tying a sender to them."""

import difflib
from collections.abc import Sequence

from bootcamp.errors import InputError
from graders.handins.names import folded
from graders.marks.roster.matching import MOST_NAMED, Student
from graders.marks.roster.members import Key, Member, comparable, spelling, spellings


def find_student(students: Sequence[Student], typed: str) -> Student:
    """By the name that is shown; or else by an id or address; or else by a name in any order."""
    wanted = comparable(typed.strip())
    found = (
        [student for student in students if comparable(student.name) == wanted]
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
    advice = f"Did you mean {_listed(close)}?" if close else "`bootcamp roster CSV` adds a class."
    raise InputError(f"There is no student {typed!r}. {advice}")


def linked(students: Sequence[Student], sender: str, student: str) -> list[Member]:
    """The roster, with this sender's work tied to this student and to nobody else."""
    enrolled = [one for one in students if one.member]
    if not enrolled:
        raise InputError("There is no roster to link to. Give one first: `bootcamp roster CSV`.")
    target = find_student(enrolled, student).member
    # A sender who is placed already can be moved, which is how a wrong link is mended.
    placed = [Student(s.name, senders=[s]) for one in enrolled for s in one.senders]
    source = find_student([*(one for one in students if not one.member), *placed], sender)
    keys = {Key("link", one.key) for one in source.senders}
    return [
        Member(member.name, member.keys | keys if member is target else member.keys - keys)
        for member in (one.member for one in enrolled if one.member)
    ]


def _ids(student: Student) -> set[str]:
    keys = [key.value for key in student.member.keys] if student.member else []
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
