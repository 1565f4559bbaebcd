"""Whose each attempt is. Two senders are one student only on evidence, and a doubt is kept as one.

`claims` gives the senders that each attempt stands for. Each of those is then looked up on the
roster, or becomes a student of their own.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from graders.gradebook.records import Attempt, Decision, Member
from graders.handins.names import Sender, folded
from graders.marks.claims import Claim, Claims
from graders.marks.directory import ON_THE_ROSTER, Directory, Fit, is_in_section
from graders.marks.roster import handles
from graders.marks.students import MOST_NAMED, Student, described, either, named_apart


class Ownership(NamedTuple):
    """The students under whom an attempt is listed: several for a group.

    If it is not surely theirs, `kind` is "unknown", "ambiguous" or "disputed", `doubt` says why,
    and `others` may be its owners instead. It is `set_aside` if the instructor says it is nobody's.
    """

    students: Sequence[Student]
    kind: str = ""
    doubt: str = ""
    others: Sequence[Student] = ()
    set_aside: bool = False


class _Doubt(NamedTuple):
    kind: str
    reason: str
    members: Sequence[Member] = ()


class Register:
    """The class's `students`, and the owners of each attempt and decision."""

    def __init__(
        self, attempts: Sequence[Attempt], decisions: Sequence[Decision], roster: Sequence[Member]
    ) -> None:
        self.directory = Directory(roster)
        stands_for = Claims(attempts, decisions, self.directory)
        self._vouched = stands_for.vouched
        claims = [stands_for.of_attempt(attempt) for attempt in attempts]
        self._work: dict[Sender, list[Attempt]] = defaultdict(list)
        for attempt, claim in zip(attempts, claims, strict=True):
            for sender in claim.senders or [attempt.sender]:
                self._work[sender].append(attempt)
        worked = {(a.sender, a.chapter, a.work): a for a in attempts} if decisions else {}
        about = {n: worked.get((d.sender, d.chapter, d.work)) for n, d in enumerate(decisions)}
        filed = {n: stands_for.of_decision(d) for n, d in enumerate(decisions) if not about[n]}
        for n, senders in filed.items():
            for sender in senders if decisions[n].kind != "owner" else ():
                self._work.setdefault(sender, [])
        self._enrolled = {m: Student(m.name, m, [], handles(m)) for m in roster}
        self._places = self._placed()
        found = {*self._enrolled.values()}.union(
            *(place.students for place in self._places.values())
        )
        self.students = named_apart(found)
        self.owners = {
            a.id: self._owners(a, claim) for a, claim in zip(attempts, claims, strict=True)
        }
        self.decided: list[tuple[Decision, Sequence[Student]]] = [
            (
                decision,
                self.owners[one.id].students if (one := about[n]) else self._of(filed[n]),
            )
            for n, decision in enumerate(decisions)
        ]

    def _of(self, senders: Iterable[Sender]) -> list[Student]:
        found: list[Student] = []
        for sender in senders:
            if place := self._places.get(sender):
                found += place.students
            elif len((fit := self.directory.fit(sender)).members) == 1:
                found.append(self._enrolled[fit.members[0]])
        return list(dict.fromkeys(found))

    def _owners(self, attempt: Attempt, claim: Claim) -> Ownership:
        if not claim.senders:
            return Ownership(self._places[attempt.sender].students, set_aside=True)
        if len(claim.senders) == 1 and not claim.doubt:
            return self._places[claim.senders[0]]
        students = self._of(claim.senders)
        others = [one for one in self._of(claim.rivals) if one not in students]
        return Ownership(students, "disputed" if claim.doubt else "", claim.doubt, others)

    def _placed(self) -> dict[Sender, Ownership]:
        fits = {sender: self._fit(sender) for sender in self._work}
        claims: dict[tuple[Member, ...], list[Sender]] = defaultdict(list)
        for sender, fit in fits.items():
            if fit.is_group or len(fit.members) == 1:
                claims[tuple(fit.members)].append(sender)
        rivals = {s for senders in claims.values() for s in self._rivals(senders, fits)}
        places, doubts = {}, {}
        for sender, fit in fits.items():
            if doubt := self._doubt(sender, fit, sender in rivals, claims):
                doubts[sender] = doubt
                continue
            students = [self._enrolled[member] for member in fit.members]
            places[sender] = Ownership(students)
            for student in students:
                student.senders.append(sender)
        for senders in self._grouped(doubts):
            student = Student(senders[0].name, None, senders)
            for sender in senders:
                kind, reason, members = doubts[sender]
                is_settled = sender in self._vouched or sender.lms == ON_THE_ROSTER
                if is_settled or not (self.directory.roster or sender.lms == "unnamed"):
                    kind, reason, members = "", "", ()
                places[sender] = Ownership(
                    [student], kind, reason, [self._enrolled[m] for m in members]
                )
        return places

    def _fit(self, sender: Sender) -> Fit:
        """The roster's answer, narrowed by the GitHub name on the sender's receipts."""
        fit = self.directory.fit(sender)
        if (
            fit.is_group
            or (len(fit.members) == 1 and not sender.section)
            or not self.directory.roster
        ):
            return fit
        receipts = self._stamped(sender)
        stamped = self.directory.fit(Sender(min(receipts))) if len(receipts) == 1 else Fit()
        prefix, owners = (
            ("", []) if fit.members or sender.lms else self.directory.ending(sender.name)
        )
        possible = [
            *fit.members,
            *owners,
            *(() if sender.lms else self.directory.could_go_by(sender.name)),
        ]
        if stamped.by_id and stamped.members[0] in possible:
            return stamped
        return Fit(owners) if owners and self._prefixes[folded(prefix)] > 1 else fit

    @cached_property
    def _prefixes(self) -> Counter[str]:
        return Counter(folded(self.directory.ending(s.name)[0]) for s in self._work if not s.lms)

    def _doubt(
        self,
        sender: Sender,
        fit: Fit,
        has_rival: bool,
        claims: dict[tuple[Member, ...], list[Sender]],
    ) -> _Doubt | None:
        if not fit.members:
            if sender.lms == "unnamed":
                return _Doubt(
                    "unknown", "The export's submission_metadata.yml does not say whose it is."
                )
            close = [] if sender.lms else self.directory.could_go_by(sender.name)
            close = [member for member in close if (member,) not in claims][:MOST_NAMED]
            maybe = f" It could be {either(close)}." if close else ""
            return _Doubt("unknown", f"Nobody on the roster has this name or id.{maybe}", close)
        first = fit.members[0]
        if has_rival:
            who = "this group" if fit.is_group else described(first)
            return _Doubt("ambiguous", f"Another sender could also be {who}.", fit.members)
        if len(fit.members) > 1 and not fit.is_group:
            return _Doubt("ambiguous", f"It could be {either(fit.members)}.", fit.members)
        if fit.by_id or fit.is_group or sender.lms or " " in sender.name or sender in self._vouched:
            return None
        # A name without a space may be a GitHub name, which anybody could have chosen.
        github = first.values("github")
        others = [
            member
            for member in self.directory.could_go_by(sender.name)
            if member is not first and (github or (member,) not in claims)
        ]
        if others:
            return _Doubt("ambiguous", f"It could be {either([first, *others])}.", [first, *others])
        if github and folded(sender.name) in self._stamped(sender):
            reason = (
                f"It could be {first.name}, but their GitHub name on the roster is {github[0]}."
            )
            return _Doubt("ambiguous", reason, [first])
        return None

    def _rivals(self, senders: Sequence[Sender], fits: dict[Sender, Fit]) -> list[Sender]:
        """Of the senders who fit one member, those who clash and have no id to prove it is them."""
        if len(senders) < 2:
            return []
        members = fits[senders[0]].members
        chapters = [attempt.chapter for sender in senders for attempt in self._work[sender]]
        if len({*chapters}) == len(chapters) and all(one.lms == "moodle" for one in senders):
            return []
        found = [
            s
            for s in self._clashing(senders, fits[senders[0]].is_group)
            if s.section or not fits[s].by_id
        ]
        if fits[senders[0]].is_group and len({tuple(m.values("section")) for m in members}) == 1:
            found = [s for s in found if s.lms != "canvas"]  # any member's id may stand for a group
        return [s for s in found if not (s.section and is_in_section(members[0], s.section))]

    def _clashing(self, senders: Sequence[Sender], is_group: bool = False) -> list[Sender]:
        """Senders with different ids in one LMS, or who hand in one chapter in two sections.

        Groups, and Moodle's students, may have a new id for each assignment, so for them it takes
        two ids in one assignment.
        """
        places: dict[tuple[str, ...], list[Sender]] = defaultdict(list)
        for sender in senders:
            if sender.lms == "moodle" or sender.section or is_group:
                for chapter in {(a.chapter, a.assignment) for a in self._work[sender] if a.chapter}:
                    places[sender.lms, *chapter].append(sender)
            elif sender.lms not in ("", ON_THE_ROSTER):
                places[sender.lms, ""].append(sender)
        return [
            sender
            for group in places.values()
            if len(group) > 1 and len({folded(s.lms_id or s.section) for s in group}) > 1
            if group[0].lms or not self._share_a_receipt(group)
            for sender in group
        ]

    def _grouped(self, senders: Iterable[Sender]) -> list[list[Sender]]:
        """The senders who are on no roster, with those together who are one person."""
        groups = defaultdict(list)
        for sender in sorted(senders, key=lambda s: (s.name, s.lms_id, s.section)):
            by_name = sender.lms in ("", "moodle", ON_THE_ROSTER)
            known_as = folded(sender.name if by_name else sender.lms_id)
            groups[sender.lms, known_as, sender.lms == ON_THE_ROSTER and sender.lms_id].append(
                sender
            )
        people = []
        for (lms, *_), group in groups.items():
            sections = {folded(sender.section) for sender in group} - {""}
            is_one = len(sections) < 2 or self._share_a_receipt(group)
            if is_one and not (lms == "moodle" and self._clashing(group)):
                people.append(group)
                continue
            apart = defaultdict(list)
            for sender in group:
                apart[sender.key].append(sender)
            people += apart.values()
        return people

    def _stamped(self, sender: Sender) -> set[str]:
        return {folded(attempt.receipt.student) for attempt in self._work[sender]} - {""}

    def _share_a_receipt(self, senders: Sequence[Sender]) -> bool:
        return bool(set.intersection(*map(self._stamped, senders)))
