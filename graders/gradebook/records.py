"""What the gradebook holds. These are facts and decisions: marks are worked out from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, TypeAlias

from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.scorecard.records import Scorecard

Kind: TypeAlias = Literal["override", "comment", "points", "extension", "sent", "result", "owner"]

WAIVED = "waived"
ON_TIME = "on time"


class Collection(NamedTuple):
    """One reading of a whole source of hand-ins by `collect`, and when it happened."""

    at: datetime
    source: str
    id: int


class Attempt(NamedTuple):
    """One file from one sender. The fields that `HandIn` also has mean the same here.

    `collected` is the first collection that held it. `assignment` is the chapter that its LMS
    download was for, if that is clear. `outline` has the exercises' statuses and weighted scores,
    but no verdicts. It is None until the attempt is graded, and for a file of no known chapter.
    `first_dated` is the date that its commit had at first, if the history now gives an earlier one.
    """

    id: int
    sender: Sender
    chapter: str | None
    origin: str
    file: str
    work: str
    cause: str
    untouched: bool
    receipt: Receipt
    collected: Collection
    late: bool
    sent: datetime | None
    by_git: bool
    weak: bool
    within: str
    assignment: str
    grade: int | None
    outline: Scorecard | None
    inner_name: str
    downloaded: datetime | None
    first_dated: datetime | None

    @property
    def score(self) -> float | None:
        return self.outline.score if self.outline else None


@dataclass(frozen=True, slots=True)
class Work:
    """Cells to grade. Everyone who handed in the same cells shares one grade.

    `digest` identifies the cells' text, and `fingerprint` the rules. `file` is the digest of a
    stored file that has those cells. `cause` says why that file is unreadable, if it is.
    """

    chapter: str
    digest: str
    fingerprint: str
    file: str
    cause: str


@dataclass(frozen=True, slots=True)
class Decision:
    """Something that the instructor decided. Decisions are never erased: the latest applies.

    A `value` of None withdraws the earlier one. Otherwise it is, for each kind:

    - override: `[score, out of]`
    - comment: a text for the student
    - points: a number, for the written answer to `question`
    - extension: a time, or `WAIVED`
    - sent: when an attempt was handed in, or `ON_TIME`
    - result: whether the exercise `question`, whose result was in doubt, counts as passed
    - owner: `{"to": senders, "sure": bool}`, whose the sender's work is

    If `work` is set, the decision is only about the sender's attempt whose cells have that digest.
    The `reason` is never shown to the student.
    """

    sender: Sender
    chapter: str
    kind: Kind
    value: Any
    question: str = ""
    reason: str = ""
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    work: str = ""


def in_force(
    history: Iterable[Decision], kind: Kind, work: str | None = None
) -> dict[str, Decision]:
    """The latest decision of a kind for each question, unless it was withdrawn.

    A decision about the whole chapter has the key "".
    """
    latest = {d.question: d for d in history if d.kind == kind and work in (None, d.work)}
    return {question: found for question, found in latest.items() if found.value is not None}


class Key(NamedTuple):
    """One thing that a roster says of a student, such as `("email", "ada@example.org")`."""

    kind: str
    value: str


@dataclass(frozen=True, slots=True, eq=False)
class Member:
    """A student on the roster. Compared by identity, as two students may have the same details."""

    name: str
    keys: frozenset[Key] = frozenset()

    def values(self, *kinds: str) -> list[str]:
        """Its keys of these kinds, in the order of the kinds."""
        ordered = sorted(self.keys)
        return [key.value for kind in kinds for key in ordered if key.kind == kind]


class SheetTime(NamedTuple):
    """When a Moodle worksheet says that a participant or a group last handed in, in local time.

    The sheet was `saved` at one time and `given` to the kit at another. `chapter` may be empty.
    """

    who: str
    sent: datetime
    saved: datetime
    given: datetime
    chapter: str = ""
