"""From senders to students. A sender who could be two people, or nobody, stays apart."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from graders.gradebook.flags import Flag
from graders.handins.names import Sender, folded
from graders.marks.roster import members
from graders.marks.roster.members import HANDLES, Key, Member, comparable

Chapters: TypeAlias = Mapping[Sender, Collection[str]]
"""The chapters that each sender has handed in."""

MOST_NAMED = 5


@dataclass(slots=True, eq=False)
class Student:
    """`name` is unique in the class. `doubt` says why, given a roster, there is no `member`."""

    name: str
    member: Member | None = None
    senders: list[Sender] = field(default_factory=list)
    doubt: Flag | None = None
    handles: Collection[str] = ()


class Directory:
    """The roster, indexed by all that a sender's name can say."""

    def __init__(self, roster: Sequence[Member]) -> None:
        self._keys = members.index(roster, lambda member: member.comparable_keys)
        self._handles = members.index(roster, lambda member: member.handles)
        self._names = members.index(roster, lambda member: members.spellings(member.name))

    def by_key(self, sender: Sender) -> list[Member]:
        if linked := self._keys.get(Key("link", comparable(sender.key))):
            return linked
        if sender.lms:
            return self._keys.get(Key(sender.lms, comparable(sender.lms_id)), [])
        return self._handles.get(comparable(sender.name), [])

    def by_name(self, sender: Sender) -> list[Member]:
        found = self._names.get(members.spelling(sender.name), [])
        if sender.lms != "canvas":
            return found
        # A Canvas id is for life, so a namesake with another one is somebody else.
        found = [member for member in found if not member.values("canvas")]
        return [member for member in found if sender.lms_id in member.handles] or found


def match_students(chapters: Chapters, roster: Sequence[Member]) -> list[Student]:
    """Everyone on the roster, and then everyone else who has sent something."""
    enrolled = {member: Student(member.name, member, [], None, member.handles) for member in roster}
    doubts: dict[Sender, Flag | None] = {}
    for sender, found in _placed(chapters, Directory(roster)).items():
        if isinstance(found, Member):
            enrolled[found].senders.append(sender)
        else:
            doubts[sender] = found if roster else None
    others = [Student(g[0].name, None, g, doubts[g[0]]) for g in _grouped(doubts, chapters)]
    return _named_apart([*enrolled.values(), *others])


def _placed(chapters: Chapters, directory: Directory) -> dict[Sender, Member | Flag]:
    sure = {sender: directory.by_key(sender) for sender in chapters}
    fits = {sender: found or directory.by_name(sender) for sender, found in sure.items()}
    claims = defaultdict(list)
    for sender, found in fits.items():
        if len(found) == 1:
            claims[found[0]].append(sender)
    rivals = {s for senders in claims.values() for s in _rivals(senders, chapters) if not sure[s]}
    return {sender: _verdict(found, sender in rivals) for sender, found in fits.items()}


def _verdict(found: Sequence[Member], has_rival: bool) -> Member | Flag:
    if not found:
        return Flag("unknown", "Nobody on the roster has this name or id.")
    if has_rival:
        return Flag("ambiguous", f"Another sender could also be {_described(found[0])}.")
    if len(found) > 1:
        return Flag("ambiguous", f"It could be {' or '.join(map(_described, found[:MOST_NAMED]))}.")
    return found[0]


def _rivals(senders: Sequence[Sender], chapters: Chapters) -> list[Sender]:
    """Senders whom their LMS shows to be different people.

    Moodle numbers its students afresh for each assignment, so it takes a clash in one chapter.
    """
    places = defaultdict(list)
    for sender in senders:
        if sender.lms:
            for place in chapters[sender] if sender.lms == "moodle" else [""]:
                places[sender.lms, place].append(sender)
    return [s for group in places.values() if len({s.key for s in group}) > 1 for s in group]


def _grouped(senders: Iterable[Sender], chapters: Chapters) -> list[list[Sender]]:
    """Those who are on no roster, with each Moodle student's numbers together."""
    groups = defaultdict(list)
    for sender in senders:
        groups[folded(sender.name) if sender.lms == "moodle" else "", sender.lms].append(sender)
    people = defaultdict(list)
    for (name, _), group in groups.items():
        is_one_person = name and not _rivals(group, chapters)
        for sender in group:
            people[(name, "") if is_one_person else ("", sender.key)].append(sender)
    return list(people.values())


def _named_apart(students: list[Student]) -> list[Student]:
    shared = Counter(folded(student.name) for student in students)
    seen: Counter[str] = Counter()
    for student in students:
        if shared[folded(student.name)] > 1:
            student.name = _with_id(student)
        seen[name := folded(student.name)] += 1
        if seen[name] > 1:
            student.name += f" #{seen[name]}"
    return students


def _with_id(student: Student) -> str:
    if student.member:
        return _described(student.member)
    detail = student.senders[0].lms_id or (student.doubt and student.doubt.kind)
    return f"{student.name} ({detail})" if detail else student.name


def _described(member: Member) -> str:
    known = member.values(*HANDLES, "canvas", "moodle")
    return f"{member.name} ({known[0]})" if known else member.name
