"""Held marks: listing what waits for the instructor, and settling it, for one student or many.

Each `settle_` function returns decisions for `queries.add_decisions`. It covers the holds on the
marks that it is given. With `again`, a mark that has no such hold gets its last ruling mended.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bootcamp.errors import InputError
from graders.gradebook.records import ON_TIME, Attempt, Decision, Kind
from graders.handins.names import Sender
from graders.marks.claims import owner_value
from graders.marks.directory import ON_THE_ROSTER
from graders.marks.records import WAYS_OUT, Hold, Mark
from graders.marks.students import Student, find_student

OF_OWNERS = ("unknown", "ambiguous", "disputed")


def waiting(marks: Sequence[Mark]) -> dict[str, list[tuple[Mark, Hold]]]:
    """Every hold, by kind. A doubt about an attempt's owner is listed once, with the attempt."""
    found: dict[str, list[tuple[Mark, Hold]]] = {kind: [] for kind in WAYS_OUT}
    holds = [(mark, hold) for mark in marks for hold in mark.holds]
    at_home = {hold.attempt.id for mark, hold in holds if hold.listed_under is mark.person}
    for mark, hold in holds:
        if hold.listed_under is mark.person or hold.attempt.id not in at_home:
            found[hold.kind].append((mark, hold))
    return {kind: listed for kind, listed in found.items() if listed}


def settle_time(
    marks: Sequence[Mark], sent: datetime | None, reason: str = "", *, again: bool = False
) -> list[Decision]:
    """Say when work came whose time is in doubt. None means that it was on time."""
    attempts = [
        attempt
        for mark in marks
        for attempt in _held([mark], "time") or (_last_settled(mark, "sent") if again else ())
    ]
    return _rulings(attempts, "sent", sent.isoformat() if sent else ON_TIME, reason)


def settle_result(
    marks: Sequence[Mark],
    passed: bool,
    exercise: str = "",
    reason: str = "",
    *,
    again: bool = False,
) -> list[Decision]:
    """Count results that are in doubt as passed or as failed: one exercise's, or all."""
    found: dict[tuple[int, str], Attempt] = {}
    for mark in marks:
        doubted = {
            (attempt.id, result.id): attempt
            for attempt in mark.attempts
            for result in (attempt.outline.results if attempt.outline else ())
            if result.doubt and exercise.lower() in ("", result.id, result.id.partition("-")[2])
        }
        settled = {(d.work, d.question) for d in mark.history if d.kind == "result"}
        held = {attempt.id for attempt in _held([mark], "result")}
        waits = {
            (number, result): attempt
            for (number, result), attempt in doubted.items()
            if number in held and (attempt.work, result) not in settled
        }
        found |= waits or (doubted if again else {})
    return [
        decision
        for (_, result), attempt in found.items()
        for decision in _rulings([attempt], "result", passed, reason, result)
    ]


def settle_owner(
    marks: Sequence[Mark],
    owners: Sequence[Student],
    reason: str = "",
    *,
    for_good: bool = True,
    again: bool = False,
) -> list[Decision]:
    """Give work to its `owners`: several for a group, or none to set it aside.

    With `again`, if none of these marks' work is in doubt, it covers all of it.
    With `for_good`, whatever the same senders hand in later goes the same way.
    """
    value, decisions = owner_value(one.as_sender for one in owners), {}
    doubted = list(_owner_doubts(marks))
    if not owners:
        doubted += [(attempt, "") for attempt in _held(marks, "no_chapter")]
    if again and not doubted:
        # A student's share in a group's work is not theirs alone to give away.
        own = (w.attempt for m in marks for w in m.workings if len(w.ownership.students) == 1)
        doubted = [(attempt, "") for attempt in own]
    for attempt, kind in doubted:
        if for_good and owners and kind != "disputed" and not attempt.weak:
            decisions[attempt.sender, 0] = Decision(
                attempt.sender, "", "owner", value, reason=reason
            )
        else:
            decisions[attempt.sender, attempt.id] = _rulings([attempt], "owner", value, reason)[0]
    return list(decisions.values())


def settle_as_named(marks: Sequence[Mark], reason: str = "") -> list[Decision]:
    """Take the name that work came under. One who is not on the roster keeps a row of their own."""
    decisions = {}
    for attempt, kind in _owner_doubts(marks):
        chapter, work = (attempt.chapter or "", attempt.work) if kind == "disputed" else ("", "")
        value = owner_value([attempt.sender])
        decision = Decision(attempt.sender, chapter, "owner", value, reason=reason, work=work)
        decisions[attempt.sender, chapter, work] = decision
    return list(decisions.values())


def settle_by_receipt(marks: Sequence[Mark], reason: str = "") -> list[Decision]:
    """Give work whose owner is in doubt to the student whom its receipt names, if it has one."""
    return [
        decision
        for attempt, _ in _owner_doubts(marks)
        if (name := attempt.receipt.student)
        for decision in _rulings([attempt], "owner", owner_value([Sender(name)]), reason)
    ]


def link(
    marks: Sequence[Mark], students: Sequence[Student], sender: str, student: str
) -> list[Decision]:
    """Tie all of a sender's work to a student. Linking them again mends a wrong link."""
    target = find_student([one for one in students if one.member] or students, student)
    apart = [one for one in students if not one.member and one is not target]
    shown = {sender for one in apart for sender in one.senders}
    placed = {a.sender for mark in marks for a in mark.attempts if a.sender not in shown}
    found = find_student([*apart, *(Student(one.name, senders=[one]) for one in placed)], sender)
    came_as = {a.sender for mark in marks if mark.person is found for a in mark.attempts}
    senders = came_as | {one for one in found.senders if one.lms == ON_THE_ROSTER or not came_as}
    return [Decision(one, "", "owner", owner_value([target.as_sender])) for one in senders]


def require_any(decisions: list[Decision]) -> list[Decision]:
    if not decisions:
        raise InputError("Nothing of that kind waits there. To see what does: uv run bootcamp held")
    return decisions


def _held(marks: Sequence[Mark], kind: str) -> list[Attempt]:
    return [hold.attempt for mark in marks for hold in mark.holds if hold.kind == kind]


def _last_settled(mark: Mark, kind: Kind) -> list[Attempt]:
    """The attempts that the mark's latest ruling covered."""
    rulings = [decision for decision in mark.history if decision.kind == kind]
    works = {one.work for one in rulings if one.at == rulings[-1].at}
    return [attempt for attempt in mark.attempts if attempt.work in works]


def _owner_doubts(marks: Sequence[Mark]) -> Iterator[tuple[Attempt, str]]:
    for mark in marks:
        yield from ((w.attempt, w.ownership.kind) for w in mark.workings if w.ownership.kind)


def _rulings(
    attempts: Sequence[Attempt], kind: Kind, value: object, reason: str, question: str = ""
) -> list[Decision]:
    now = datetime.now(UTC)  # one moment shows that they are one ruling
    return [
        Decision(
            one.sender, one.chapter or "", kind, value, question, reason.strip(), now, one.work
        )
        for one in {(a.sender, a.chapter, a.work): a for a in attempts}.values()
    ]
