"""The notes that a student wrote in the reviewer, as the text of their notebook's `notes` cell.

A kernel cannot edit a cell. So the notes are in a file beside the notebook and in its outputs, and
they become a written answer here: at `submit`, and again at `collect` for a notebook sent as saved.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bootcamp.errors import InputError
from graders.course.notebooks import Cell, Notebook, raw_cells
from graders.handins.receipt import kit_metadata

FILE = "notes.jsonl"
HEADING = "**From the reviewer:**"
LONGEST = 100_000


def with_notes(notebook: Notebook, folder: Path | None = None) -> Notebook:
    """The notebook with the newest notes that it, or the file in `folder`, holds.

    What the student typed in the cell stays, and a cell that they deleted is put back. Doing this
    twice gives the same as doing it once.
    """
    cell = next(filter(_is_the_notes_cell, notebook.cells), None)
    is_reviewing = cell or any(FILE in each.source for each in notebook.cells)
    if not is_reviewing or "worksheets" in notebook.document:
        return notebook

    from bootcamp.reviewer import labels

    cell = cell or Cell(len(notebook.cells) + 1, "markdown", HEADING, "notes")
    raws, place = list(raw_cells(notebook.document)), slice(cell.number - 1, cell.number)
    (raw,) = raws[place] or [{"cell_type": cell.kind, "id": cell.id}]
    in_cell, in_file = labels.labels_under(kit_metadata(raw)), []
    with suppress(InputError):  # the outputs hold what a damaged file held, and a deadline is near
        in_file = labels.read_labels(folder / FILE) if folder else []
    found = labels.merged(in_file, in_cell, labels.copies_in(notebook.document, FILE)).values()

    def as_text(which: list[labels.Label]) -> str:
        return labels.as_text(which)[:LONGEST].encode(errors="replace").decode()

    if not (text := as_text(list(found))):
        return notebook
    source = f"{cell.source.removesuffix(as_text(in_cell)).rstrip()}\n\n{text}"
    ours = {"written": "notes", "labels": [label.to_json() for label in found]}
    raws[place] = [raw | {"source": source, "metadata": {"bootcamp": ours}}]
    cells = list(notebook.cells)
    cells[place] = [replace(cell, source=source)]
    return Notebook(tuple(cells), notebook.document | {"cells": raws})


def _is_the_notes_cell(cell: Cell) -> bool:
    """Some editors drop a cell's id, which leaves only the heading to go by."""
    return cell.kind == "markdown" and (cell.id == "ch16-notes" or HEADING in cell.source)
