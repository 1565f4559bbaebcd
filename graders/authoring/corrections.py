"""Bringing a corrected lesson into a notebook that a student has worked in.

It is a three-way merge of the old starter, the new starter and the student's copy: first cell by
cell, then line by line inside a cell that both sides changed. The student's lines always stay.
"""

import ast
import copy
import warnings
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from graders.course.notebooks import Cell, Notebook, raw_cells

CONFLICT = "LESSON CHANGED"
_SAME_CELL = 0.4
"""How alike two texts must be for one to count as the other's correction."""


class _Edit(NamedTuple):
    """`lines` replace the old text's lines from `start` up to `end`."""

    start: int
    end: int
    lines: list[str]
    by_student: bool


def merged(old: Notebook, new: Notebook, theirs: Notebook) -> dict[str, Any]:
    """The student's notebook, in its own order, with each of the lesson's cells updated."""
    homes = _homes(old, theirs)
    successors = _successors(old, new)
    have = {cell.id for cell in theirs.cells}
    additions = _additions(new, successors, {home.id for home in homes.values()}, have)
    fresh = dict(zip((cell.id for cell in new.cells), raw_cells(new.document), strict=True))
    cells = [fresh[name] for name in additions.get(None, [])]
    for cell, raw in zip(theirs.cells, raw_cells(theirs.document), strict=True):
        if not (home := homes.get(cell.number)):
            cells.append(raw)
            continue
        if successor := successors.get(home.id):
            cells.append(_updated(raw, cell, home, successor, fresh[successor.id]))
        elif cell.source != home.source:
            removed = f"{CONFLICT}: it no longer has this cell. It is kept for your edits."
            cells.append(_with_source(raw, [cell.source, *_remark(cell.kind, [removed])]))
        cells += [fresh[name] for name in additions.get(home.id, [])]
    return {**new.document, "metadata": theirs.document["metadata"], "cells": _unique_ids(cells)}


def merged_text(old: str, new: str, theirs: str, kind: str = "markdown") -> str:
    """Merge the lesson's changes and the student's, line by line.

    Where both changed the same lines, the student's stay and a note shows the lesson's. The note
    comes last, because in the middle it could land inside a string.
    """
    base = old.split("\n")
    edits = sorted([*_edits(base, new, by_student=False), *_edits(base, theirs, by_student=True)])
    lines: list[str] = []
    notes: list[str] = []
    done = 0
    for group in _overlapping(edits):
        start, end = group[0].start, max(edit.end for edit in group)
        lesson, student = (
            _applied(base, start, end, [edit for edit in group if edit.by_student == side])
            for side in (False, True)
        )
        lines += base[done:start]
        if student in (base[start:end], lesson):
            lines += lesson
        elif lesson == base[start:end]:
            lines += student
        else:
            lines += student
            notes += _conflict(base[start:end], lesson)
        done = end
    lines += base[done:]
    if kind == "code" and _is_python(theirs) and not _is_python("\n".join(lines)):
        lines, notes = [theirs], _conflict([], new.split("\n"))
    return "\n".join(lines + _remark(kind, notes))


def _is_python(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError):
        return False
    return True


def _edits(base: list[str], text: str, by_student: bool) -> list[_Edit]:
    lines = text.split("\n")
    blocks = SequenceMatcher(None, base, lines, autojunk=False).get_opcodes()
    return [_Edit(a, b, lines[c:d], by_student) for tag, a, b, c, d in blocks if tag != "equal"]


def _overlapping(edits: Sequence[_Edit]) -> list[list[_Edit]]:
    """Edits in groups that touch the same lines. Neighbouring lines are no conflict."""
    groups: list[list[_Edit]] = []
    for edit in edits:
        if groups and any(edit.start < e.end or edit[:2] == e[:2] for e in groups[-1]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
    return groups


def _applied(base: list[str], start: int, end: int, edits: Sequence[_Edit]) -> list[str]:
    lines = []
    for edit in edits:
        lines += base[start : edit.start] + edit.lines
        start = edit.end
    return lines + base[start:end]


def _conflict(before: list[str], now: list[str]) -> list[str]:
    return [
        f"{CONFLICT} where you also made a change. Your version is kept, above.",
        *(["The lesson had:", *(f"    {line}" for line in before)] if before else []),
        *(["It now has:", *(f"    {line}" for line in now)] if now else ["It has dropped that."]),
        "Take what you need from here, then delete this note.",
    ]


def _remark(kind: str, lines: Sequence[str]) -> list[str]:
    """A note as comments in a code cell, or as a quotation in a text cell, after a blank line."""
    marked = [f"# {line}".rstrip() if kind == "code" else f"> {line}  " for line in lines]
    return ["", *marked] if lines else []


def _updated(raw: Any, cell: Cell, home: Cell, successor: Cell, fresh: Any) -> Any:
    if successor.source in (home.source, cell.source):
        return {**raw, "id": successor.id}
    if cell.source == home.source:
        return fresh
    source = merged_text(home.source, successor.source, cell.source, cell.kind)
    return _with_source({**raw, "id": successor.id}, [source])


def _with_source(raw: Any, lines: Sequence[str]) -> Any:
    return {**raw, "source": "\n".join(lines).splitlines(keepends=True)}


def _homes(old: Notebook, theirs: Notebook) -> dict[int, Cell]:
    """For each of the student's cells, the starter's cell that it began as, by id or by text."""
    free = {cell.id: cell for cell in old.cells}
    homes = {cell.number: free.pop(cell.id) for cell in theirs.cells if cell.id in free}
    ids_lost = not homes
    for cell in theirs.cells:
        twin = next((other for other in free.values() if other.source == cell.source), None)
        if twin and cell.number not in homes:
            homes[cell.number] = free.pop(twin.id)
    if ids_lost:
        strays = [cell for cell in theirs.cells if cell.number not in homes]
        homes |= {mine.number: home for home, mine in _pairs([*free.values()], strays, _SAME_CELL)}
    return homes


def _successors(old: Notebook, new: Notebook) -> dict[str, Cell]:
    """The new cell that each old one became.

    Answer and written cells keep their ids. Any other cell's id changes with its text, so those are
    matched by position and likeness.
    """
    before, after = ({cell.id: cell for cell in notebook.cells} for notebook in (old, new))
    found = {name: after[name] for name in before if name in after}
    blocks = SequenceMatcher(None, [*before], [*after], autojunk=False).get_opcodes()
    for _, old_start, old_end, new_start, new_end in blocks:
        gone = [cell for cell in old.cells[old_start:old_end] if cell.id not in after]
        come = [cell for cell in new.cells[new_start:new_end] if cell.id not in before]
        least = 0 if len(gone) == len(come) == 1 else _SAME_CELL
        found |= {was.id: now for was, now in _pairs(gone, come, least)}
    return found


def _pairs(left: list[Cell], right: list[Cell], least: float) -> list[tuple[Cell, Cell]]:
    """Cells of one kind matched one to one, the most alike first."""
    scored = [(_likeness(a, b), a, b) for a in left for b in right if a.kind == b.kind]
    pairs: list[tuple[Cell, Cell]] = []
    for likeness, a, b in sorted(scored, key=lambda entry: -entry[0]):
        if likeness >= least and all(a is not x and b is not y for x, y in pairs):
            pairs.append((a, b))
    return pairs


def _likeness(a: Cell, b: Cell) -> float:
    return SequenceMatcher(None, a.source.split(), b.source.split()).ratio()


def _additions(
    new: Notebook, successors: dict[str, Cell], kept: set[str], have: set[str]
) -> dict[str | None, list[str]]:
    """The ids of the cells to add after each old cell. Those under None open the notebook.

    A cell that the student deleted comes back only if the lesson has changed it.
    """
    origins = {cell.id: name for name, cell in successors.items()}
    additions: dict[str | None, list[str]] = {}
    anchor = None
    for cell in new.cells:
        if origins.get(cell.id) in kept:
            anchor = origins[cell.id]
        elif origins.get(cell.id) != cell.id and cell.id not in have:
            additions.setdefault(anchor, []).append(cell.id)
    return additions


def _unique_ids(cells: list[Any]) -> list[Any]:
    cells, seen = copy.deepcopy(cells), set()
    for number, cell in enumerate(cells):
        while not cell.get("id") or cell["id"] in seen:
            cell["id"] = f"{cell.get('id') or 'cell'}-{number}"[-64:]
        seen.add(cell["id"])
    return cells
