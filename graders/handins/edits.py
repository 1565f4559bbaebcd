"""The cells of a notebook that are not the starter's: all that reports and marking by hand read."""

from collections.abc import Iterator
from dataclasses import dataclass

from graders.course.notebooks import Cell, Notebook, raw_cells
from graders.handins.receipt import kit_metadata


@dataclass(frozen=True, slots=True)
class Edit(Cell):
    """`role` names the question that the cell's metadata says it answers, if any."""

    role: str = ""


def edits_of(notebook: Notebook, starter: Notebook | None) -> tuple[Edit, ...]:
    """In order. With no starter, every cell is one."""
    return tuple(_edits(notebook, set(starter.sources() if starter else ())))


def _edits(notebook: Notebook, given: set[tuple[str, str]]) -> Iterator[Edit]:
    for cell, raw in zip(notebook.cells, raw_cells(notebook.document), strict=True):
        if (cell.kind, cell.source.strip()) not in given:
            role = kit_metadata(raw).get("written")
            name = role if isinstance(role, str) else ""
            yield Edit(cell.number, cell.kind, cell.source, cell.id, name)
