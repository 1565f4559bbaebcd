"""Whom an attempt counts for, before the roster is asked: whoever the instructor named, or else
the name that it came under. A name that its receipt contradicts, or that may cover several
people, carries a doubt.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from pathlib import PurePath
from typing import Any, NamedTuple

from graders.gradebook.records import Attempt, Decision
from graders.handins.folders import (
    download_number,
    is_ordinary,
    name_several,
    without_ordinary_words,
)
from graders.handins.names import (
    CHAPTER_WORD,
    CLASS_FOLDER,
    Sender,
    folded,
    spelling,
    spellings,
    words,
)
from graders.marks.directory import ON_THE_ROSTER, Directory

_MOST_OWN = 2  # names in one student's source, for one chapter; more make it a class


class Claim(NamedTuple):
    """The senders that an attempt counts for. With a `doubt`, it may be the `rivals'` instead."""

    senders: Sequence[Sender]
    doubt: str = ""
    rivals: Sequence[Sender] = ()


def owner_value(senders: Iterable[Sender], *, sure: bool = True) -> dict[str, Any]:
    """The value of an "owner" decision."""
    return {"to": [[s.name, s.lms, s.lms_id, s.section, s.aliases] for s in senders], "sure": sure}


class Claims:
    """Gives each attempt's claim. Senders whom the instructor named are `vouched` for."""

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
        doubt = self._why_several(attempt) or self._why_numbered(attempt)
        return (
            self._by_file(attempt, sender) if attempt.weak and not doubt else Claim([sender], doubt)
        )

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
        """The senders that a decision applies to. If the work was reassigned later, it follows."""
        ruling = self._ruling(decision.sender, "", "")
        if not ruling and decision.sender.lms != ON_THE_ROSTER:
            ruling = self._moved.get((decision.sender.key, decision.chapter))
            ruling = ruling if ruling and ruling.at > decision.at else None
        return (ruling and ruling.value["sure"] and self._ruled(ruling)) or [decision.sender]

    @cached_property
    def _moved(self) -> dict[tuple[str, str], Decision]:
        return {key[:2]: ruling for key, ruling in self._rulings.items() if ruling.value}

    def _why_several(self, attempt: Attempt) -> str:
        """Why a folder that no roster names may hold several students' work, if it may."""
        folder, work = attempt.sender, self._in_folders.get((attempt.sender, attempt.chapter), ())
        if len(work) < 2:
            return ""
        names = {_bare(one.inner_name): one.inner_name for one in work if one.inner_name}
        receipts = {folded(one.receipt.student) for one in work} - {""}
        if max(len(names), len(receipts)) < 2 or self._directory.fit(folder).members:
            return ""
        if len(names) > 1:
            return (
                "Its folder has work named {} and {}, who may be different students. If they "
                "are, collect it again with --layout sections."
            ).format(*sorted(names.values()))
        if spellings(folder.name).isdisjoint(map(spelling, receipts)):
            return "Its folder has work with the receipts of {} and {}.".format(*sorted(receipts))
        return ""

    def _why_numbered(self, attempt: Attempt) -> str:
        """Why `x.ipynb` and `x (1).ipynb` may be two students' work, if they may."""
        if not attempt.weak or attempt.receipt.student or self._directory.roster:
            return ""
        files = self._in_files[attempt.sender, attempt.chapter]
        numbered = {download_number(one.origin): one.origin for one in files}
        if len(numbered) < 2 or len({one.work for one in files}) < 2:
            return ""
        if not spellings(attempt.sender.name).isdisjoint(
            spelling(f.receipt.student) for f in files
        ):
            return ""
        return (
            "{} and {} may be from different students, who chose the same name. If they are, "
            "collect them again with --layout files."
        ).format(*(numbered[number] for number in sorted(numbered)))

    @cached_property
    def _in_files(self) -> dict[tuple[Sender, str | None], list[Attempt]]:
        """The attempts at each chapter that only a file's name gives to a sender."""
        found = defaultdict(list)
        for one in self._attempts:
            if one.weak:
                found[one.sender, one.chapter].append(one)
        return found

    @cached_property
    def _in_folders(self) -> dict[tuple[Sender, str | None], list[Attempt]]:
        """Each plain folder's or zip's attempts at each chapter."""
        found = defaultdict(list)
        for one in self._attempts:
            if one.inner_name or not (one.sender.lms or one.weak or one.by_git):
                found[one.sender, one.chapter].append(one)
        return found

    @cached_property
    def _sections(self) -> dict[tuple[str, Sender], str]:
        """The section of each sender whose name, on no roster, means two people in two sources."""
        classes: dict[str | None, dict[str, set[Sender]]] = defaultdict(lambda: defaultdict(set))
        people = set()
        for one in self._attempts:
            if not (one.sender.lms or one.sender.section or one.by_git):
                classes[one.chapter][one.collected.source].add(one.sender)
                if _is_a_persons_name(one):
                    people.add(one.sender)
        return {
            (source, sender): _source_name(source) or _source_name(str(PurePath(source).parent))
            for sources in classes.values()
            for source, sender in _namesakes(sources, people)
            if not self._directory.knows(sender.name)
        }

    def _by_file(self, attempt: Attempt, named: Sender) -> Claim:
        """Whose an attempt is, when only its file's name says. The name and the receipt must agree.

        The student chose both, so neither outranks the other.
        """
        stamped, knows = attempt.receipt.student, self._directory.knows
        bare = replace(named, name=without_ordinary_words(named.name))
        pieces = [piece for piece in re.split("[_ ]", named.name) if not is_ordinary(piece)]
        if not knows(named.name):
            phrases = named.name.split(" - ")  # a form adds its sender's name in this way
            names = [bare.name] if knows(bare.name) else filter(knows, [*pieces, *phrases])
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

        In such a class, most files have a real name and a receipt with a GitHub name, and the two
        pair off one to one. A lone file with another's receipt is still disputed.
        """
        files = self._files_of
        uses = Counter(name for names in files.values() for name in names)
        paired = {
            receipt
            for receipt, (name, *more) in files.items()
            if not more and uses[name] == 1 and spelling(receipt) not in uses
        }
        return paired if len(paired) > max(1, len(files) / 2) else set()


def _is_a_persons_name(attempt: Attempt) -> bool:
    """Whether its receipt, or the folder that `submit` wrote, shows its sender to be a person."""
    is_kits = PurePath(attempt.within or attempt.collected.source).name == CLASS_FOLDER
    is_kits = is_kits and attempt.origin.endswith(f"{attempt.sender.name}/{attempt.chapter}.ipynb")
    return is_kits or folded(attempt.receipt.student) == folded(attempt.sender.name)


def _namesakes(
    classes: Mapping[str, set[Sender]], people: set[Sender]
) -> Iterator[tuple[str, Sender]]:
    """Given who handed in one chapter in each source, the senders who are not one person.

    A name is two people in two sources whose classes mostly differ. A name that is all there is in
    a source, and recurs in another, is nobody's: those are students' own folders, collected one at
    a time. That is not so for known `people`, or for a name in a class.
    """
    names = {source: name for source in classes if (name := folded(_source_name(source)))}
    for a, b in permutations((source for source in names if len(classes[source]) > 1), 2):
        shared = classes[a] & classes[b]
        if names[a] != names[b] and 2 * len(shared) <= min(len(classes[a]), len(classes[b])):
            yield from ((a, sender) for sender in shared)
    people = people.union(*(found for found in classes.values() if len(found) > _MOST_OWN))
    # `ada/work` and `bo/work` are told apart by the folders that they lie in.
    above = {at: folded(_source_name(str(PurePath(at).parent))) for at in classes.keys() - names}
    for called in (names, above):
        places = defaultdict(list)
        for source in filter(called.get, called):
            for sender in classes[source] - people:
                places[sender].append(source)
        for sender, sources in places.items():
            owners = {called[source] for source in sources}
            is_alone = any(len(classes[source]) == 1 for source in sources)
            are_several = len(owners) > 2 or (len(owners) == 2 and name_several(owners))
            if is_alone and are_several and folded(sender.name) not in owners:
                yield from ((source, sender) for source in sources)


def _bare(name: str) -> str:
    return spelling(without_ordinary_words(name))


def _source_name(address: str) -> str:
    """`red` for `/marking/red (2).zip`, and nothing for a name such as `submissions`."""
    name = without_ordinary_words(CHAPTER_WORD.sub("", PurePath(address).stem)).strip(" ()")
    return name if words(name) else ""
