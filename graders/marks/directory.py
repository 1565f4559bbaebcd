"""Looking up a sender on the roster. An id is evidence of who they are, and so is a whole name."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from graders.gradebook.records import Key, Member
from graders.handins.names import Sender, folded, spelling, spellings, words
from graders.marks.roster import HANDLES, comparable, comparable_keys, handles, index, is_row_number

ON_THE_ROSTER = "roster"
"""The `lms` of a sender that stands for a member, in the instructor's decisions."""

_ANONYMOUS = re.compile(r"(?:participante?|teilnehmer(?:in)?)\d*")
_PIECE = re.compile(r"[^\s_,()\[\]]+")


class Fit(NamedTuple):
    """The members whom a sender could be. With `is_group`, the sender is all of them."""

    members: Sequence[Member] = ()
    by_id: bool = False
    is_group: bool = False


def as_sender(member: Member) -> Sender:
    """A sender that leads back to this member, also under a later roster."""
    ids = [
        f"{kind}:{v}"
        for kind in ("canvas", *HANDLES, "link", "moodle")
        for v in member.values(kind)
    ]
    return Sender(member.name, ON_THE_ROSTER, ids[0] if ids else "", aliases=tuple(ids[1:]))


class Directory:
    """The roster, indexed by all that a sender's name can say."""

    def __init__(self, roster: Sequence[Member]) -> None:
        self.roster = roster
        self._keys = index(roster, comparable_keys)
        self._handles = index(roster, handles)
        self._names = index(roster, lambda member: spellings(member.name))
        self._groups = index(roster, lambda member: set(map(spelling, member.values("group"))))
        self._has_links = any(key.kind == "link" for key in self._keys)

    def knows(self, name: str) -> bool:
        """Whether a folder's or a file's name is somebody's id or whole name."""
        is_plain = comparable(name) in self._handles or spelling(name) in self._names
        return is_plain or bool(self._by_name_and_id(name))

    def fit(self, sender: Sender) -> Fit:
        if not self.roster:
            return Fit()
        if self._has_links:
            link = f"{sender.lms}:{sender.lms_id or folded(sender.name)}"
            if linked := self._keys.get(Key("link", comparable(link))):
                return Fit(linked, by_id=True)
        found, group = self._by_id(sender), self._group(sender)
        # Canvas files a group's work under the id of one of its members.
        if group and (not found or (sender.lms == "canvas" and found[0] in group)):
            return Fit(group, is_group=True)
        if found:
            return Fit(self._in_section(found, sender), by_id=True)
        return Fit(self._in_section(self._by_name(sender), sender))

    def could_go_by(self, name: str) -> list[Member]:
        """Those whose name this could be short for, as `alex-chen` is for Alexandra Chen."""
        fits = sorted((self._starts.get(word, []) for word in words(name)), key=len)
        return [m for m in fits[0] if _starts(m) >= {*words(name)}] if fits else []

    def ending(self, name: str) -> tuple[str, list[Member]]:
        """A repository's name, such as `cs101-lab9-ada`, as its prefix and whose it is."""
        parts = re.sub(r"-(?:main|master)$", "", name).split("-")  # as GitHub names its zips
        ends = (
            (n, self._keys.get(Key("github", comparable("-".join(parts[n:])))))
            for n in range(1, len(parts))
        )
        return next((("-".join(parts[:n]), found) for n, found in ends if found), ("", []))

    def _by_id(self, sender: Sender) -> list[Member]:
        lms, known_as = sender.lms, comparable(sender.lms_id or sender.name)
        if lms == ON_THE_ROSTER:
            for key in _ids(sender):
                found = self._keys.get(key, [])
                if found := _same_person(found, sender) if is_row_number(key) else found:
                    return found
            return []
        if lms == "canvas":
            return self._keys.get(Key(lms, known_as), [])
        if lms == "moodle":  # a group may have the number of a participant
            found = self._keys.get(Key(lms, known_as), [])
            return found and (
                _named(found, sender.name)
                or _prefixed(found, sender.name)
                or _anonymous(found, sender.name)
            )
        if lms in ("", "blackboard", "gradescope"):
            ids = [known_as, *map(comparable, sender.aliases if lms == "gradescope" else ())]
            found = next(filter(None, map(self._handles.get, ids)), [])
            return found or ([] if lms else self._by_name_and_id(sender.name))
        return []

    def _by_name_and_id(self, name: str) -> list[Member]:
        """Those who have both the name and the id in `Abara, Ada (aa1)` or `1001_Ada_Abara`."""
        return [
            member
            for piece in (_PIECE.finditer(name) if self.roster else ())
            for member in self._handles.get(comparable(piece[0]), ())
            if _named([member], name[: piece.start()] + name[piece.end() :])
        ]

    def _by_name(self, sender: Sender) -> list[Member]:
        lms = sender.lms
        name = sender.aliases[0] if lms == "blackboard" and sender.aliases else sender.name
        found = self._names.get(spelling(name), [])
        if lms == "moodle" and len(found) < 2:
            return found
        if lms == ON_THE_ROSTER:
            return [
                member
                for member in _same_person(found, sender)
                if not _has_other_id(member, sender)
            ]
        if lms in ("", "blackboard") and (mailed := self._mailboxes.get(folded(sender.name))):
            return list(dict.fromkeys([*mailed, *(() if lms else found)]))
        # A namesake who has another id in the same system is somebody else.
        own_kind = {"canvas": "canvas", "blackboard": "login", "gradescope": "email"}.get(lms)
        found = [member for member in found if not (own_kind and member.values(own_kind))]
        if len(found) < 2:
            return found
        numbered = [m for m in found if lms != "moodle" and comparable(sender.lms_id) in handles(m)]
        # Li Wei and Wei Li are two names to an LMS that keeps the order and the accents.
        exact = [m for m in found if lms not in ("", "canvas") and folded(m.name) == folded(name)]
        return numbered or exact or found

    def _group(self, sender: Sender) -> list[Member]:
        if not self._groups or sender.lms == ON_THE_ROSTER:
            return []
        names = (sender.name, sender.name.partition(" - ")[0])
        found = next(filter(None, (self._groups.get(spelling(name)) for name in names)), [])
        return self._in_section(found, sender)

    def _in_section(self, found: list[Member], sender: Sender) -> list[Member]:
        if not sender.section:
            return found
        return [member for member in found if is_in_section(member, sender.section)] or found

    @cached_property
    def _mailboxes(self) -> dict[str, list[Member]]:
        return index(
            self.roster, lambda m: {folded(a).partition("@")[0] for a in m.values("email")}
        )

    @cached_property
    def _starts(self) -> dict[str, list[Member]]:
        return index(self.roster, _starts)


def is_in_section(member: Member, folder: str) -> bool:
    """Whether the roster's section is the folder's: `A` or `Section A` for `section-a`."""
    return any(words(folder)[-1:] == words(own)[-1:] for own in member.values("section"))


def _starts(member: Member) -> set[str]:
    parts = words(member.name)
    return {word[:n] for word in parts if word.isalpha() for n in range(1, len(word))} | {*parts}


def _named(members: Sequence[Member], name: str) -> list[Member]:
    return [member for member in members if spelling(name) in spellings(member.name)]


def _prefixed(members: Sequence[Member], name: str) -> list[Member]:
    """Moodle may put a student's group, and a hyphen, before their name."""
    return [m for n, sign in enumerate(name) if sign == "-" for m in _named(members, name[n + 1 :])]


def _same_person(members: Sequence[Member], sender: Sender) -> list[Member]:
    """Those who have a former roster entry's name, and no lasting id that differs from its own."""
    kinds = {key.kind for key in _ids(sender) if not is_row_number(key)}
    return [member for member in _named(members, sender.name) if not member.values(*kinds)]


def _has_other_id(member: Member, sender: Sender) -> bool:
    return any(key.kind == "id" for key in _ids(sender)) and bool(member.values("id"))


def _ids(sender: Sender) -> list[Key]:
    """The keys that `as_sender` wrote into a sender."""
    pairs = (one.partition(":") for one in (sender.lms_id, *sender.aliases))
    return [Key(kind, comparable(value)) for kind, _, value in pairs]


def _anonymous(members: Sequence[Member], name: str) -> list[Member]:
    """Moodle hides the names, in the download or in the worksheet, while marking is anonymous."""
    return [m for m in members if any(_ANONYMOUS.fullmatch(spelling(n)) for n in (name, m.name))]
