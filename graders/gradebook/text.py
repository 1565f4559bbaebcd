"""What `collect` and `regrade` print. Every name and path in it stays plain text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from graders.gradebook.collect import Outcome
from graders.gradebook.regrade import Change
from graders.gradebook.standings import Standing
from graders.scorecard.text import points, printable

MOST_EXTRAS_LISTED = 20
WIDEST_COLUMN = 44


def collection_text(outcome: Outcome, standings: Sequence[Standing]) -> str:
    """What needs reading comes first, so that the table of the class ends the output."""
    flags = (f"{_who(s)}: {flag.message}" for s in standings for flag in s.flags)
    changed = f"The rules have changed. {changes_text(outcome.changes)}" if outcome.changes else ""
    students = len({standing.student for standing in standings})
    summary = (
        f"Found {counted(outcome.found, 'hand-in')} and ran {counted(outcome.ran, 'notebook')}. "
        f"The gradebook holds {counted(students, 'student')}."
    )
    sections = [_listed("Not placed", _unplaced(outcome)), _listed("To look at", flags), changed]
    return "\n\n".join(filter(None, [*sections, class_table(standings), summary]))


def class_table(standings: Sequence[Standing]) -> str:
    """A line for each student and a column for each chapter."""
    chapters = sorted({standing.chapter for standing in standings if standing.chapter})
    marks: dict[str, dict[str | None, str]] = {}
    notes: dict[str, dict[str, None]] = {}
    for standing in standings:
        marks.setdefault(standing.student, {})[standing.chapter] = _mark(standing)
        kinds = (flag.kind.replace("_", " ") for flag in standing.flags)
        notes.setdefault(standing.student, {}).update(dict.fromkeys(kinds))
    rows = [
        [student, *(own.get(chapter, "-") for chapter in chapters), ", ".join(notes[student])]
        for student, own in marks.items()
    ]
    return table([["student", *chapters, "flags"], *rows]) if rows else ""


def changes_text(changes: Sequence[Change], verb: str = "changed") -> str:
    if not changes:
        return f"No mark {verb}."
    rows = [
        [
            change.after.student,
            change.after.chapter or "",
            _mark(change.before),
            _mark(change.after),
        ]
        for change in changes
    ]
    heading = ["student", "chapter", "before", "after"]
    return f"{counted(len(changes), 'mark')} {verb}:\n{table([heading, *rows])}"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns. Rich's own table takes seconds over a large class."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [min(WIDEST_COLUMN, max(map(cell_len, c))) for c in zip(*cells, strict=True)]
    padded = ([c + " " * (w - cell_len(c)) for c, w in zip(r, widths, strict=True)] for r in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _mark(standing: Standing) -> str:
    return "?" if standing.max_score is None else points(standing.score, standing.max_score)


def _who(standing: Standing) -> str:
    return " ".join(filter(None, [standing.student, standing.chapter]))


def _unplaced(outcome: Outcome) -> list[str]:
    lines: dict[bool, list[str]] = {True: [], False: []}
    for intake in outcome.intakes:
        for item in intake.unplaced:
            lines[item.matters].append(f"{item.origin or intake.source}: {item.reason}")
    extras, hidden = lines[False][:MOST_EXTRAS_LISTED], lines[False][MOST_EXTRAS_LISTED:]
    return [*lines[True], *extras, *([f"... and {len(hidden):,} more extras."] if hidden else [])]


def _listed(heading: str, lines: Iterable[str]) -> str:
    items = [f"  {printable(line)}" for line in lines]
    return "\n".join([heading, *items]) if items else ""
