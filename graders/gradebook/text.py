"""What `collect` and `regrade` print. Every name and path in it stays plain text."""

from collections.abc import Sequence

from bootcamp.text import counted
from graders.gradebook.collect import Outcome
from graders.gradebook.columns import listed, table
from graders.gradebook.regrade import Change
from graders.marks.records import Mark
from graders.marks.text import DOUBTS, roster_text, short_mark

MOST_EXTRAS_LISTED = 20


def collection_text(outcome: Outcome, marks: Sequence[Mark]) -> str:
    """What needs reading comes first, so that the table of the class ends the output."""
    flags = (
        f"{_who(s)}: {flag.message}" for s in marks for flag in s.flags if flag.kind not in DOUBTS
    )
    changed = f"The rules have changed. {changes_text(outcome.changes)}" if outcome.changes else ""
    students = len({mark.student for mark in marks})
    summary = (
        f"Found {counted(outcome.found, 'hand-in')} and ran {counted(outcome.ran, 'notebook')}. "
        f"The gradebook holds {counted(students, 'student')}."
    )
    sections = [listed("Not placed", _unplaced(outcome)), listed("To look at", flags)]
    return "\n\n".join(
        filter(None, [*sections, roster_text(marks), changed, class_table(marks), summary])
    )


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
            short_mark(change.before),
            short_mark(change.after),
        ]
        for change in changes
    ]
    heading = ["student", "chapter", "before", "after"]
    return f"{counted(len(changes), 'mark')} {verb}:\n{table([heading, *rows])}"


def _who(mark: Mark) -> str:
    return " ".join(filter(None, [mark.student, mark.chapter]))


def _unplaced(outcome: Outcome) -> list[str]:
    lines: dict[bool, list[str]] = {True: [], False: []}
    for intake in outcome.intakes:
        for item in intake.unplaced:
            lines[item.matters].append(f"{item.origin or intake.source}: {item.reason}")
    extras, hidden = lines[False][:MOST_EXTRAS_LISTED], lines[False][MOST_EXTRAS_LISTED:]
    return [*lines[True], *extras, *([f"... and {len(hidden):,} more extras."] if hidden else [])]
