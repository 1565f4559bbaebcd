"""What the instructor's commands print. Every name, path and comment in it stays plain text."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from bootcamp.text import counted, printable
from graders.gradebook.records import ON_TIME, WAIVED, Decision
from graders.marks.deadlines import shown_time
from graders.marks.held import OF_OWNERS, waiting
from graders.marks.records import WAYS_OUT, Mark, Working
from graders.scorecard.text import points

if TYPE_CHECKING:
    from graders.marks.collecting import Change, Outcome

WIDEST_COLUMN = 44
MOST_EXTRAS_LISTED = 20
MOST_SOURCES_LISTED = 5

_OWNERS = "--as-named keeps the name that it came under, and --by-receipt takes its receipt's."
# For each kind of hold: what waits, and the other ways to settle it.
WAITING = {
    "unknown": ("from somebody who is not on the roster", _OWNERS),
    "ambiguous": ("from somebody who could be another student", _OWNERS),
    "disputed": ("whose owner is disputed", _OWNERS),
    "time": ("that may be late", '--sent "2027-03-26 18:30" gives the time instead.'),
    "result": ("with a result in doubt", "--failed counts it as not passed."),
    "unmarked": ("with a written answer that has no points", ""),
    "no_chapter": ("for a file of no known chapter", ""),
    "grader_error": ("on which the grader failed", ""),
    "ungraded": ("not graded yet", ""),
}


def collection_text(outcome: Outcome, marks: Sequence[Mark]) -> str:
    """What `collect` found. The class's table and what waits come last, to be seen."""
    flags = (
        f"{_who(m)}: {flag.message}" for m in marks for flag in m.flags if flag.kind not in WAYS_OUT
    )
    changed = f"The rules have changed. {changes_text(outcome.changes)}" if outcome.changes else ""
    students = len({mark.student for mark in marks})
    summary = (
        f"Found {counted(outcome.found, 'hand-in')} and ran {counted(outcome.ran, 'notebook')}. "
        f"The gradebook holds {counted(students, 'student')}."
    )
    sections = [
        _layouts(outcome),
        listed("Not placed", _unplaced(outcome)),
        listed("To look at", flags),
    ]
    return _joined(
        *(*sections, roster_text(marks), changed, class_table(marks), held_summary(marks)),
        *(f"{why}\nThen collect again. Nobody has lost a mark." for why in outcome.missing_data),
        summary,
    )


def dry_run_text(outcome: Outcome, marks: Sequence[Mark]) -> str:
    """Who would get which file."""
    found = {attempt for intake in outcome.intakes for attempt in intake.attempts}
    rows = [
        [mark.student, mark.chapter or "?", one.attempt.origin, _doubts(one)]
        for mark in marks
        for one in mark.workings
        if one.attempt.id in found
    ]
    return _joined(
        _layouts(outcome),
        listed("Not placed", _unplaced(outcome)),
        table([["student", "chapter", "file", ""], *rows]) if rows else "",
        f"Found {counted(outcome.found, 'hand-in')}. Nothing was run or saved.",
    )


def held_summary(marks: Sequence[Mark]) -> str:
    """How many marks wait for the instructor, in a line for each kind."""
    lines = [
        f"{counted(len({id(mark) for mark, _ in holds}), 'mark')} {WAITING[kind][0]}"
        for kind, holds in waiting(marks).items()
    ]
    return listed("Held, and blank in every export. To settle them: uv run bootcamp held", lines)


def held_text(marks: Sequence[Mark]) -> str:
    """All that waits for the instructor, each with its reason and the command that settles it."""
    sections = []
    for kind, holds in waiting(marks).items():
        what, others = WAITING[kind]
        lines = dict.fromkeys(
            (f"{_who(mark)}: {hold.reason}", f"  {hold.command}") for mark, hold in holds
        )
        advice = (
            [f"{others} Name several students, or give --all, to settle many."] if others else []
        )
        heading = f"{counted(len({id(mark) for mark, _ in holds}), 'mark')} {what}"
        sections.append(listed(heading, [*(line for pair in lines for line in pair), *advice]))
    return _joined(*sections) or "Nothing waits for you."


def class_table(marks: Sequence[Mark]) -> str:
    """A line for each student and a column for each chapter."""
    chapters = sorted({mark.chapter for mark in marks if mark.chapter})
    cells: dict[str, dict[str | None, str]] = {}
    notes: dict[str, dict[str, None]] = {}
    for mark in marks:
        cells.setdefault(mark.student, {})[mark.chapter] = short_mark(mark)
        kinds = (flag.kind.replace("_", " ") for flag in mark.flags)
        notes.setdefault(mark.student, {}).update(dict.fromkeys(kinds))
    rows = [
        [student, *(own.get(chapter, "-") for chapter in chapters), ", ".join(notes[student])]
        for student, own in cells.items()
    ]
    return table([["student", *chapters, "flags"], *rows]) if rows else ""


def changes_text(changes: Sequence[Change], verb: str = "changed") -> str:
    if not changes:
        return f"No mark {verb}."
    rows = [
        [
            change.after.student,
            change.after.chapter or "",
            short_mark(change.before) if change.before else "-",
            short_mark(change.after),
        ]
        for change in changes
    ]
    heading = ["student", "chapter", "before", "after"]
    return f"{counted(len(changes), 'mark')} {verb}:\n{table([heading, *rows])}"


def short_mark(mark: Mark) -> str:
    if mark.status == "not_handed_in":
        return "-"
    if mark.status == "open":
        return "held"
    return points(mark.score, mark.max_score or 0)


def mark_text(mark: Mark, zone: tzinfo | None = None) -> str:
    """The mark, and each step on the way to it."""
    shown = "not handed in" if mark.status == "not_handed_in" else short_mark(mark)
    steps = [f"Due {shown_time(mark.deadline, zone)}."] if mark.deadline else []
    if mark.extension:
        steps.append(
            f"Extended to {shown_time(mark.due, zone)}." if mark.due else "Lateness is waived."
        )
    steps += [
        _attempt_text(one, one is mark.best and not mark.holds, zone) for one in mark.workings
    ]
    if mark.outline and mark.raw_score is not None:
        steps.append(f"The rules give {points(mark.raw_score, mark.outline.max_score)}.")
    steps += [f"Written answers: {mark.written_points:+g}."] if mark.written_points else []
    steps += [flag.message for flag in mark.flags]
    steps += ["The override sets the mark."] if mark.override is not None else []
    steps += [f"Comment: {line}" for line in mark.comment.splitlines()]
    heading = printable(f"{_who(mark)}: {shown}")
    return listed(heading, steps) or heading


def history_text(marks: Iterable[Mark], zone: tzinfo | None) -> str:
    """Every decision, oldest first, with its private reason."""
    made = sorted(((d, mark) for mark in marks for d in mark.history), key=lambda pair: pair[0].at)
    rows = [
        [
            shown_time(d.at, zone),
            mark.student,
            d.question or d.chapter,
            decision_text(d, zone),
            d.reason,
        ]
        for d, mark in made
    ]
    heading = ["when", "student", "about", "decision", "reason"]
    return table([heading, *rows]) if rows else "No decisions so far."


def roster_text(marks: Sequence[Mark]) -> str:
    """Who is missing, and whose work belongs to nobody for sure. Empty when all is well."""
    missing = defaultdict(list)
    for mark in marks:
        if mark.status == "not_handed_in" and mark.person.member:
            missing[mark.student].append(mark.chapter or "")
    holds = waiting(marks)
    doubts = (
        listed(
            kind.capitalize(),
            dict.fromkeys(f"{m.student}: {h.reason}" for m, h in holds.get(kind, ())),
        )
        for kind in OF_OWNERS
    )
    absent = (f"{who}: {' '.join(what)}" for who, what in missing.items())
    return _joined(listed("Not handed in", absent), *doubts)


def enrolment_text(count: int, left: Sequence[str]) -> str:
    return _joined(
        listed("No longer on the roster", left), f"The roster has {counted(count, 'student')}."
    )


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns. Rich's own table takes seconds over a large class."""
    from rich.cells import cell_len

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [min(WIDEST_COLUMN, max(map(cell_len, c))) for c in zip(*cells, strict=True)]
    padded = ([c + " " * (w - cell_len(c)) for c, w in zip(r, widths, strict=True)] for r in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def listed(heading: str, lines: Iterable[str]) -> str:
    """Indented lines under a heading. Empty if there are none."""
    items = [f"  {printable(line)}" for line in lines]
    return "\n".join([heading, *items]) if items else ""


def _joined(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))


def _layouts(outcome: Outcome) -> str:
    read = [intake for intake in outcome.intakes if intake.attempts]
    if len(read) <= MOST_SOURCES_LISTED:
        return "\n".join(printable(f"Read {one.source} as {one.layout}.") for one in read)
    kinds = Counter(intake.layout for intake in read)
    return "\n".join(f"Read {counted(n, 'source')} as {kind}." for kind, n in kinds.items())


def _doubts(working: Working) -> str:
    unsure = (hold.reason for hold in working.doubts if hold.kind in (*OF_OWNERS, "time"))
    return " ".join(filter(None, [working.attempt.cause, str(working.timing.least), *unsure]))


def _attempt_text(working: Working, counts: bool, zone: tzinfo | None) -> str:
    attempt, lateness = working.attempt, working.timing.least
    when = (
        f"sent {shown_time(lateness.sent, zone)}"
        if lateness.sent
        else "late"
        if lateness.late
        else "on time"
    )
    if lateness.evidence == "a collection":
        when = when.replace("sent", "sent by")
    when = f"{when}, says {lateness.evidence}" if lateness.evidence else "sent at an unknown time"
    standing = (
        " It counts." if counts else " It is set aside." if working.ownership.set_aside else ""
    )
    return f"{attempt.origin} in {attempt.collected.source}: {when}.{standing}"


def _who(mark: Mark) -> str:
    return " ".join(filter(None, [mark.student, mark.chapter]))


def _unplaced(outcome: Outcome) -> list[str]:
    lines: dict[bool, list[str]] = {True: [], False: []}
    for intake in outcome.intakes:
        for item in dict.fromkeys(intake.unplaced):  # a clone and its history repeat a file
            lines[item.matters].append(f"{item.origin or intake.source}: {item.reason}")
    extras, hidden = lines[False][:MOST_EXTRAS_LISTED], lines[False][MOST_EXTRAS_LISTED:]
    return [*lines[True], *extras, *([f"... and {len(hidden):,} more extras."] if hidden else [])]


def decision_text(decision: Decision, zone: tzinfo | None) -> str:
    match decision.kind, decision.value:
        case kind, None:
            return f"{kind} withdrawn"
        case "override", [score, out_of]:
            return f"override {points(score, out_of)}"
        case "points", given:
            return f"points {given:+g}"
        case "extension", until if until != WAIVED:
            return f"extension to {shown_time(datetime.fromisoformat(until), zone)}"
        case "extension", _:
            return "lateness waived"
        case "sent", when:
            return (
                when
                if when == ON_TIME
                else f"sent {shown_time(datetime.fromisoformat(when), zone)}"
            )
        case "result", passed:
            return "counts as passed" if passed else "counts as failed"
        case "owner", {"to": owners}:
            names = " and ".join(owner[0] for owner in owners) or "nobody"
            return f"work of {decision.sender.name} goes to {names}"
    return f"comment: {decision.value}"
