"""What `mark`, `extend` and `roster` print. Every name and comment in it stays plain text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo

from bootcamp.text import counted, printable
from graders.gradebook.columns import listed, table
from graders.marks.decisions import WAIVED, Decision
from graders.marks.records import Mark
from graders.scorecard.text import points

DOUBTS = ("unknown", "ambiguous")


def short_mark(mark: Mark) -> str:
    if mark.status == "not_handed_in":
        return "-"
    return "?" if mark.max_score is None else points(mark.score, mark.max_score)


def mark_text(mark: Mark) -> str:
    """The mark, and each step on the way to it."""
    shown = "not handed in" if mark.status == "not_handed_in" else short_mark(mark)
    steps = [
        *(
            [f"The rules give {points(mark.raw_score, card.max_score)}."]
            if (card := mark.outline)
            else []
        ),
        *([f"Written answers: {mark.written_points:+g}."] if mark.written_points else []),
        *(flag.message for flag in mark.flags),
        *(["The override sets the mark."] if mark.override is not None else []),
        *(f"Comment: {line}" for line in mark.comment.splitlines()),
    ]
    heading = printable(f"{mark.student} {mark.chapter or ''}".strip() + f": {shown}")
    return listed(heading, steps) or heading


def history_text(marks: Iterable[Mark], zone: tzinfo | None) -> str:
    """Every decision, oldest first, with its private reason."""
    made = sorted(((d, mark) for mark in marks for d in mark.history), key=lambda pair: pair[0].at)
    rows = [
        [_when(d.at, zone), mark.student, d.question or d.chapter, _decided(d, zone), d.reason]
        for d, mark in made
    ]
    heading = ["when", "student", "about", "decision", "reason"]
    return table([heading, *rows]) if rows else "No overrides, comments or extensions."


def roster_text(marks: Sequence[Mark]) -> str:
    """Who is missing, and whose work belongs to nobody for sure. Empty when all is well."""
    missing, doubts = defaultdict(list), {}
    for mark in marks:
        if mark.status == "not_handed_in" and mark.person.member:
            missing[mark.student].append(mark.chapter or "")
        if doubt := mark.person.doubt:
            doubts[mark.student] = doubt
    sections = [
        listed("Not handed in", (f"{who}: {' '.join(what)}" for who, what in missing.items())),
        *(
            listed(
                kind.capitalize(),
                (f"{n}: {d.message}" for n, d in doubts.items() if d.kind == kind),
            )
            for kind in DOUBTS
        ),
        "To say who one of these is: bootcamp roster --link SENDER STUDENT" if doubts else "",
    ]
    return "\n\n".join(filter(None, sections))


def enrolment_text(count: int, left: Sequence[str]) -> str:
    sections = [
        listed("No longer on the roster", left),
        f"The roster has {counted(count, 'student')}.",
    ]
    return "\n\n".join(filter(None, sections))


def _decided(decision: Decision, zone: tzinfo | None) -> str:
    match decision.kind, decision.value:
        case kind, None:
            return f"{kind} withdrawn"
        case "override", [score, out_of]:
            return f"override {points(score, out_of)}"
        case "points", given:
            return f"points {given:+g}"
        case "extension", until if until != WAIVED:
            return f"extension to {_when(datetime.fromisoformat(until), zone)}"
        case "extension", _:
            return "lateness waived"
    return f"comment: {decision.value}"


def _when(moment: datetime, zone: tzinfo | None) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M %Z}"
