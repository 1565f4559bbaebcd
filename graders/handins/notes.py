"""The notes that a student wrote in the reviewer, as the text of their notebook's `notes` cell.

A kernel cannot edit a cell. So the notes are in a file beside the notebook and in its outputs, and
they become a written answer here: at `submit`, and again at `collect` for a notebook sent as saved.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bootcamp.errors import InputError
from graders.course.notebooks import Notebook, raw_cells
from graders.handins.receipt import kit_metadata

FILE = "notes.jsonl"
HEADING = "**From the reviewer:**"
LONGEST = 100_000


def with_notes(notebook: Notebook, folder: Path | None = None) -> Notebook:
    """The notebook with the newest notes that it, or the file in `folder`, holds.

    What the student typed in the cell stays. Doing this twice gives the same as doing it once.
    """
    raws = raw_cells(notebook.document)
    # Some editors drop a cell's id and metadata, which leaves only the heading to go by.
    homes = [c for c in notebook.cells if c.kind == "markdown" and HEADING in c.source]
    homes += [c for c in notebook.cells if c.id.endswith("-notes") and c.id.startswith("ch")]
    if not homes or "cells" not in notebook.document:
        return notebook

    from bootcamp.reviewer import labels

    cell, raw = homes[0], raws[homes[0].number - 1]
    in_file = []
    with suppress(InputError):  # the outputs hold what a damaged file held, and a deadline is near
        in_file = labels.read_labels(folder / FILE) if folder else []
    found = labels.merged(
        in_file,
        labels.labels_under(kit_metadata(raw)),
        labels.copies_in(notebook.document, FILE),
    ).values()
    if not (text := labels.as_text(found)[:LONGEST].encode(errors="replace").decode()):
        return notebook
    earlier = labels.as_text(labels.labels_under(kit_metadata(raw)))[:LONGEST]
    typed = cell.source.removesuffix(earlier).rstrip()
    source = f"{typed}\n\n{text}"
    ours = kit_metadata(raw) | {"labels": [label.to_json() for label in found]}
    raws, cells = list(raws), list(notebook.cells)
    raws[cell.number - 1] = raw | {"source": source, "metadata": {"bootcamp": ours}}
    cells[cell.number - 1] = replace(cell, source=source)
    return Notebook(tuple(cells), notebook.document | {"cells": raws})
