"""Bringing a corrected lesson into a notebook that a student has worked in."""

import copy
from difflib import SequenceMatcher
from typing import Any

from graders.course.notebooks import Cell, Notebook, raw_cells


def merged(old: Notebook, new: Notebook, theirs: Notebook) -> dict[str, Any]:
    """Their notebook, in their order, with each starter cell brought up to date.

    A cell that they edited or added always stays. If the lesson corrected a cell that they had
    edited, the correction comes first, unless it is an answer's cell, which is simply theirs.
    """
    homes = _homes(old, theirs)
    updates = _updates(old, new, kept={home.id for home in homes.values()})
    fresh = dict(zip((cell.id for cell in new.cells), raw_cells(new.document), strict=True))
    cells = [fresh[cell.id] for cell in updates.get(None, [])]
    for cell, raw in zip(theirs.cells, raw_cells(theirs.document), strict=True):
        if not (home := homes.get(cell.number)):
            cells.append(raw)
            continue
        edited = cell.source != home.source
        for update in updates[home.id]:
            is_theirs = update.id == home.id and (edited or update.source == cell.source)
            cells.append({**raw, "id": home.id} if is_theirs else fresh[update.id])
        if edited and home.id not in [update.id for update in updates[home.id]]:
            cells.append(raw)
    return {**new.document, "metadata": theirs.document["metadata"], "cells": _unique_ids(cells)}


def _homes(old: Notebook, theirs: Notebook) -> dict[int, Cell]:
    """The starter cell that each of theirs began as: by id, or by text if the ids are lost."""
    free = {cell.id: cell for cell in old.cells}
    homes = {cell.number: free.pop(cell.id) for cell in theirs.cells if cell.id in free}
    for cell in theirs.cells:
        twin = next((other for other in free.values() if other.source == cell.source), None)
        if twin and cell.number not in homes:
            homes[cell.number] = free.pop(twin.id)
    return homes


def _updates(old: Notebook, new: Notebook, kept: set[str]) -> dict[str | None, list[Cell]]:
    """The new cells that take each old cell's place. Those under None open the notebook."""
    before, after = ([cell.id for cell in notebook.cells] for notebook in (old, new))
    updates: dict[str | None, list[Cell]] = {None: [], **{name: [] for name in kept}}
    anchor = None
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for _, old_start, old_end, new_start, new_end in blocks:
        replaced = [name for name in before[old_start:old_end] if name not in after]
        for cell in new.cells[new_start:new_end]:
            if cell.id in before and cell.id not in kept:
                continue  # they deleted it
            home = cell.id if cell.id in before else replaced.pop(0) if replaced else None
            anchor = home if home in kept else anchor
            updates[anchor].append(cell)
    return updates


def _unique_ids(cells: list[Any]) -> list[Any]:
    cells, seen = copy.deepcopy(cells), set()
    for number, cell in enumerate(cells):
        while not cell.get("id") or cell["id"] in seen:
            cell["id"] = f"{cell.get('id') or 'cell'}-{number}"[-64:]
        seen.add(cell["id"])
    return cells
