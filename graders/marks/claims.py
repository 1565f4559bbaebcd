"""The senders that an attempt stands for: those whom the instructor named, or else its own."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from graders.gradebook.records import Attempt, Decision
from graders.handins.folders import is_ordinary, without_ordinary_words
from graders.handins.names import Sender, folded, spelling, spellings
from graders.marks.directory import ON_THE_ROSTER, Directory


class Claim(NamedTuple):
    """The senders that an attempt stands for, and `rivals`, if it may be theirs instead."""

    senders: Sequence[Sender]
    doubt: str = ""
    rivals: Sequence[Sender] = ()


def owner_value(senders: Iterable[Sender], *, sure: bool = True) -> dict[str, Any]:
    """The value of an "owner" decision."""
    return {"to": [[s.name, s.lms, s.lms_id, s.section, s.aliases] for s in senders], "sure": sure}


class Claims:
    """`vouched` gathers the senders whom the instructor has named, and who so need no roster."""

    def __init__(
        self, attempts: Sequence[Attempt], decisions: Sequence[Decision], directory: Directory
    ) -> None:
        self._directory = directory
        self._rulings = {
            (d.sender.key, d.chapter, d.work): d for d in decisions if d.kind == "owner"
        }
        self.vouched: set[Sender] = set()
        self._receipts_of_files = Counter(
            receipt
            for receipt, _ in {(folded(a.receipt.student), _bare(a)) for a in attempts if a.weak}
        )

    def of_attempt(self, attempt: Attempt) -> Claim:
        if ruling := self._ruling(attempt.sender, attempt.chapter or "", attempt.work):
            senders = self._ruled(ruling)
            if ruling.value["sure"]:
                return Claim(senders)
            doubt = "It could be the work of a student who has since left the roster."
            return Claim(senders[:1], doubt, senders[1:])
        return self._by_file(attempt) if attempt.weak else Claim([attempt.sender])

    def _ruling(self, sender: Sender, chapter: str, work: str) -> Decision | None:
        if not self._rulings:
            return None
        key = sender.key
        found = map(self._rulings.get, [(key, chapter, work), (key, "", "")])
        return max((d for d in found if d and d.value), key=lambda d: d.at, default=None)

    def _ruled(self, ruling: Decision) -> list[Sender]:
        senders = [Sender(*fields[:4], tuple(fields[4])) for fields in ruling.value["to"]]  # type: ignore[call-arg]
        self.vouched.update(senders)
        # The student to whom it was given may since have been linked to another.
        later = [self._ruling(sender, "", "") for sender in senders]
        return [
            found
            for sender, link in zip(senders, later, strict=True)
            for found in (self._ruled(link) if link and link.at > ruling.at else [sender])
        ]

    def of_decision(self, decision: Decision) -> list[Sender]:
        """A decision goes with its sender's work, if that was given to somebody afterwards."""
        ruling = self._ruling(decision.sender, "", "")
        if not ruling and decision.sender.lms != ON_THE_ROSTER:
            ruling = self._moved.get((decision.sender.key, decision.chapter))
            ruling = ruling if ruling and ruling.at > decision.at else None
        return (ruling and ruling.value["sure"] and self._ruled(ruling)) or [decision.sender]

    @cached_property
    def _moved(self) -> dict[tuple[str, str], Decision]:
        return {key[:2]: ruling for key, ruling in self._rulings.items() if ruling.value}

    def _by_file(self, attempt: Attempt) -> Claim:
        """A file's name and its receipt are both the student's word, so they must agree."""
        named, stamped, knows = attempt.sender, attempt.receipt.student, self._directory.knows
        bare = replace(named, name=without_ordinary_words(named.name))
        pieces = [piece for piece in re.split("[_ ]", named.name) if not is_ordinary(piece)]
        if not knows(named.name):
            fitting = [bare.name] if knows(bare.name) else [*filter(knows, pieces)]
            named = replace(named, name=fitting[0]) if len(fitting) == 1 else named
        if not stamped or folded(stamped) == folded(named.name):
            return Claim([named])
        claimed = Sender(stamped, section=named.section)
        by_name, by_receipt = (self._directory.fit(one).members for one in (named, claimed))
        if by_name and by_receipt:
            if {*by_receipt} <= {*by_name}:
                return Claim([claimed])
        elif by_name:  # the roster has no GitHub names
            if self._receipts_of_files[folded(stamped)] == 1 or spelling(stamped) in spellings(
                bare.name
            ):
                return Claim([named])
        elif (
            by_receipt
            or spelling(stamped) in spellings(bare.name)
            or folded(stamped) in map(folded, pieces)
        ):
            return Claim([claimed])
        return Claim([named], f"{attempt.origin} carries the receipt of {stamped}.", [claimed])


def _bare(attempt: Attempt) -> str:
    return spelling(without_ordinary_words(attempt.sender.name))
