"""A student on the roster, and the ways in which a name or an id can be written."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from graders.handins.names import Sender, folded, words

HANDLES = ("github", "email", "login", "sis", "id")
"""The kinds of key that a folder or a repository may be named after."""

Found = TypeVar("Found", bound=Hashable)


class Key(NamedTuple):
    """`kind` is one of `HANDLES`, "canvas", "moodle", or "link" for a sender tied by hand."""

    kind: str
    value: str


@dataclass(frozen=True, slots=True, eq=False)
class Member:
    """Equal only to itself, as two students may share all that a roster says about them."""

    name: str
    keys: frozenset[Key] = frozenset()

    def values(self, *kinds: str) -> list[str]:
        """Its keys of these kinds, in the order of the kinds."""
        ordered = sorted(self.keys)
        return [key.value for kind in kinds for key in ordered if key.kind == kind]

    @property
    def handles(self) -> set[str]:
        return {comparable(key.value) for key in self.keys if key.kind in HANDLES}

    @property
    def as_sender(self) -> Sender:
        """The sender that most surely leads back to this student, also under a later roster."""
        if canvas := self.values("canvas"):
            return Sender(self.name, "canvas", canvas[0])
        if handles := self.values(*HANDLES):
            return Sender(handles[0])
        if moodle := self.values("moodle"):
            return Sender(self.name, "moodle", moodle[0])
        if links := self.values("link"):
            lms, _, known_as = links[0].partition(":")
            return Sender(self.name, lms, known_as) if lms else Sender(known_as)
        return Sender(self.name)

    @property
    def comparable_keys(self) -> set[Key]:
        return {Key(kind, comparable(value)) for kind, value in self.keys}


def comparable(value: str) -> str:
    """An id without its letter case, or the leading zeros that a spreadsheet drops."""
    value = folded(value)
    return value.lstrip("0") or "0" if value.isdigit() else value


def spelling(name: str) -> str:
    return "".join(words(name)) or folded(name)


def spellings(name: str) -> set[str]:
    """With the family name first or last. Canvas's file names also drop the spaces."""
    parts = words(name)
    return {"".join(parts[n:] + parts[:n]) for n in range(len(parts))} or {folded(name)}


def index(
    members: Iterable[Member], by: Callable[[Member], Iterable[Found]]
) -> dict[Found, list[Member]]:
    found = defaultdict(list)
    for member in members:
        for key in by(member):
            found[key].append(member)
    return dict(found)
