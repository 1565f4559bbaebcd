"""The senders that an attempt stands for: those whom the instructor named, or else its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from pathlib import PurePath
from typing import Any, NamedTuple

from graders.gradebook.records import Attempt, Decision
from graders.handins.folders import is_ordinary, without_ordinary_words
from graders.handins.names import CHAPTER_WORD, Sender, folded, spelling, spellings, words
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
        self._attempts = attempts

    def of_attempt(self, attempt: Attempt) -> Claim:
        if ruling := self._ruling(attempt.sender, attempt.chapter or "", attempt.work):
            senders = self._ruled(ruling)
            if ruling.value["sure"]:
                return Claim(senders)
            doubt = "It could be the work of a student who has since left the roster."
            return Claim(senders[:1], doubt, senders[1:])
        sender = attempt.sender
        if section := self._sections.get((attempt.collected.source, sender)):
            sender = replace(sender, section=section)
        if attempt.weak:
            return self._by_file(attempt, sender)
        return Claim([sender], attempt.inner_name and self._why_several(attempt))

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

    def _why_several(self, attempt: Attempt) -> str:
        """Why a folder may hold several students' work on one chapter, if it may."""
        names = self._inner_names[attempt.sender, attempt.chapter]
        if len(names) < 2 or self._directory.knows(attempt.sender.name):
            return ""
        first, second, *_ = sorted(names.values())
        return (
            f"Its folder has work named {first} and {second}, who may be different students. "
            "If they are, collect it again with --layout sections."
        )

    @cached_property
    def _inner_names(self) -> dict[tuple[Sender, str | None], dict[str, str]]:
        names: dict[tuple[Sender, str | None], dict[str, str]] = defaultdict(dict)
        for one in self._attempts:
            if one.inner_name:
                names[one.sender, one.chapter][_bare(one.inner_name)] = one.inner_name
        return names

    @cached_property
    def _sections(self) -> dict[tuple[str, Sender], str]:
        """For a name that is in two sections' sources, and on no roster, each source's name.

        Two sources are sections if both hold one chapter, for classes that mostly differ.
        """
        classes: dict[str | None, dict[str, set[Sender]]] = defaultdict(lambda: defaultdict(set))
        for one in self._attempts:
            if not (one.sender.lms or one.sender.section or one.by_git):
                classes[one.chapter][one.collected.source].add(one.sender)
        sections = {}
        for sources in classes.values():
            names = {source: _source_name(source) for source in sources if len(sources[source]) > 1}
            for a, b in permutations(filter(names.get, names), 2):
                shared = sources[a] & sources[b]
                is_few = 2 * len(shared) <= min(len(sources[a]), len(sources[b]))
                if is_few and folded(names[a]) != folded(names[b]):
                    unknown = (one for one in shared if not self._directory.knows(one.name))
                    sections |= {(a, sender): names[a] for sender in unknown}
        return sections

    def _by_file(self, attempt: Attempt, named: Sender) -> Claim:
        """A file's name and its receipt are both the student's word, so they must agree."""
        stamped, knows = attempt.receipt.student, self._directory.knows
        bare = replace(named, name=without_ordinary_words(named.name))
        pieces = [piece for piece in re.split("[_ ]", named.name) if not is_ordinary(piece)]
        if not knows(named.name):
            names = [bare.name] if knows(bare.name) else filter(knows, pieces)
            senders = (replace(named, name=name) for name in names)
            fitting = [*{tuple(self._directory.fit(one).members): one for one in senders}.values()]
            if len(fitting) > 1:
                return Claim([named], f"{attempt.origin} names more than one student.", fitting)
            named = fitting[0] if fitting else named
        if not stamped or folded(stamped) == folded(named.name):
            return Claim([named])
        claimed = Sender(stamped, section=named.section)
        by_name, by_receipt = (self._directory.fit(one).members for one in (named, claimed))
        is_spelt_alike = spelling(stamped) in spellings(bare.name)
        if by_name and by_receipt:
            if {*by_receipt} <= {*by_name}:
                return Claim([claimed])
        elif by_name:  # the roster has no GitHub names
            if len(self._files_of[folded(stamped)]) == 1 or is_spelt_alike:
                return Claim([named])
        elif by_receipt or is_spelt_alike or folded(stamped) in map(folded, pieces):
            return Claim([claimed])
        elif folded(stamped) in self._second_names:
            return Claim([named])
        return Claim([named], f"{attempt.origin} carries the receipt of {stamped}.", [claimed])

    @cached_property
    def _files_of(self) -> dict[str, set[str]]:
        """For each name on a receipt, the names of the files that carry it."""
        files = defaultdict(set)
        for one in self._attempts:
            if one.weak and one.receipt.student:
                files[folded(one.receipt.student)].add(_bare(one.sender.name))
        return files

    @cached_property
    def _second_names(self) -> set[str]:
        """The receipts' names that are just a student's other name, and so dispute nothing.

        That is so where most files have a real name and their receipts a GitHub name, and the two
        pair off one to one. A lone file with another's receipt is not excused.
        """
        files = self._files_of
        uses = Counter(name for names in files.values() for name in names)
        paired = {
            receipt
            for receipt, (name, *more) in files.items()
            if not more and uses[name] == 1 and spelling(receipt) not in uses
        }
        return paired if len(paired) > max(1, len(files) / 2) else set()


def _bare(name: str) -> str:
    return spelling(without_ordinary_words(name))


def _source_name(address: str) -> str:
    """`red` for `/marking/red (2).zip`, and nothing for a name such as `submissions`."""
    name = without_ordinary_words(CHAPTER_WORD.sub("", PurePath(address).stem)).strip(" ()")
    return name if words(name) else ""
