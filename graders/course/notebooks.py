"""Reading a saved notebook, or saying in one line why it cannot be read."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from graders.course.settings import Limits

_CONFLICT_MARKER = re.compile(rb"^<{7} ", re.MULTILINE)
_ANSWER_CELL = re.compile(r"(ch\d+)-e\d{1,2}")
_CHECK = re.compile(r"""^[ \t]{0,40}check\(\s{0,40}["'](ch\d+)-e\d""", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Cell:
    """One cell. `number` counts from 1, text cells too, as JupyterLab's status bar does."""

    number: int
    kind: str
    source: str
    id: str


@dataclass(frozen=True, slots=True)
class Notebook:
    """A notebook's cells. `document` is the file's unchanged JSON, in any nbformat version."""

    cells: tuple[Cell, ...]
    document: dict[str, Any]

    def sources(self) -> list[tuple[str, str]]:
        """The kind and text of each cell that is not blank. Running or saving changes neither."""
        return [(cell.kind, cell.source.strip()) for cell in self.cells if cell.source.strip()]

    def chapters(self) -> list[str]:
        """The ids of the chapters that its `check` calls and answer cells belong to, sorted."""
        code = "\n".join(cell.source for cell in self.cells if cell.kind == "code")
        cells = (found[1] for cell in self.cells if (found := _ANSWER_CELL.fullmatch(cell.id)))
        return sorted({*map(str.lower, _CHECK.findall(code)), *cells})


def read_notebook(path: Path, limits: Limits) -> Notebook:
    return parse_notebook(read_notebook_bytes(path, limits), limits, path.name)


def read_notebook_bytes(path: Path, limits: Limits) -> bytes:
    """A file's content, stopping just past the size that `parse_notebook` would refuse."""
    try:
        with path.open("rb") as file:
            return file.read(int(limits.notebook_mb * 2**20) + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def parse_notebook(content: bytes, limits: Limits, name: str = "The file") -> Notebook:
    """Read a notebook's cells. Only their text matters for a mark, so the rest may be invalid."""
    if len(content) > limits.notebook_mb * 2**20:
        raise InputError(
            f"{name} is over the limit of {limits.notebook_mb:g} MB. Clear its outputs and save it."
        )
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} {_why_not_json(content, error)}") from None
    try:
        cells = raw_cells(document)
        if len(cells) <= limits.cells:
            return Notebook(tuple(_cell(n, raw) for n, raw in enumerate(cells, 1)), document)
    except (LookupError, TypeError, AttributeError):
        raise InputError(f"{name} is JSON, but not a Jupyter notebook with cells.") from None
    raise InputError(f"{name} has {len(cells):,} cells, over the limit of {limits.cells:,g}.")


def raw_cells(document: Any) -> list[Any]:
    """The cells as the file has them. nbformat 3 keeps them in worksheets."""
    if "worksheets" in document:
        return [cell for sheet in document["worksheets"] for cell in sheet["cells"]]
    if not isinstance(cells := document["cells"], list):
        raise TypeError("cells must be a list")
    return cells


def _cell(number: int, raw: Any) -> Cell:
    lines = raw.get("source") or raw.get("input") or ""
    source = (lines if isinstance(lines, str) else "".join(lines)).replace("\r\n", "\n")
    # JSON can spell half of a surrogate pair, which no file, socket or database will take.
    source = source.encode(errors="replace").decode()
    return Cell(number, str(raw["cell_type"]), source, str(raw.get("id") or ""))


def _why_not_json(content: bytes, error: Exception) -> str:
    if not content.strip(b" \t\r\n\xef\xbb\xbf"):
        return "is empty. Save the notebook in JupyterLab and try again."
    if marker := _CONFLICT_MARKER.search(content):
        line = content.count(b"\n", 0, marker.start()) + 1
        return f"has git conflict markers (<<<<<<<) at line {line}. Resolve the merge first."
    if isinstance(error, json.JSONDecodeError) and error.doc.lstrip().startswith("{"):
        return f"is not a whole notebook: its JSON is cut off or damaged at line {error.lineno}."
    return "is not a Jupyter notebook. Use the .ipynb file that JupyterLab saves, not an export."
