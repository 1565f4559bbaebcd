"""`bootcamp build`: from `lesson.py` to a notebook, the student's starter or the solved one."""

import hashlib
import json
import re
import sys
from collections import Counter
from typing import Any

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.course.files import write_whole
from graders.course.working_copy import is_edited

STUB = "raise NotImplementedError  # Replace this line with your answer."

_SOLUTION = re.compile(
    r"^(?P<indent> *)# SOLUTION\n(?P<solution>.*?)"
    r"(?:^ *# STARTER\n(?P<starter>.*?))?^ *# END$\n?",
    re.MULTILINE | re.DOTALL,
)
_MARKER = re.compile(r"^\s*#\s*(SOLUTION|STARTER|END)\b", re.MULTILINE)
_IMPORT_OF_THE_KIT = re.compile(r"^from graders import [\w, ]+$", re.MULTILINE)
# This runs where the kit is missing, so it has to be in the notebook itself.
_INSTALL_IF_MISSING = r"""try:
    \g<0>
except ImportError:  # In Colab or on a JupyterHub, the kit has to be installed first.
    import sys
    from pathlib import Path

    wheels = [*Path().glob("bootcamp*.whl"), *Path().glob("../../kit/bootcamp*.whl")]
    if not wheels:
        raise SystemExit(
            "The kit is missing. In Colab, upload the .whl file from your course's kit folder, "
            "and run this cell again. On a laptop, close Jupyter and run: uv run bootcamp start"
        ) from None
    sys.path.insert(0, str(max(wheels, key=lambda wheel: wheel.stat().st_mtime).resolve()))
    from bootcamp.kit import install

    install()
    \g<0>"""
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def skip_unused_formats() -> None:
    """Call this before importing nbformat, to save most of a second.

    Its jsonschema would otherwise load checks for formats that no notebook has.
    """
    for optional in ("rfc3987_syntax", "rfc3986_validator", "isoduration"):
        sys.modules.setdefault(optional, None)  # type: ignore[arg-type]


def lesson_notebook(chapter: Chapter, *, solved: bool = False) -> dict[str, Any]:
    """The chapter as an nbformat 4.5 document, with no outputs."""
    skip_unused_formats()
    import jupytext

    if not chapter.lesson.is_file():
        raise InputError(f"{chapter.id} has no instructor/lesson.py in this course folder.")
    lesson = jupytext.reads(chapter.lesson.read_text(encoding="utf-8"), fmt="py:percent")
    if first := next((cell for cell in lesson.cells if cell.cell_type == "code"), None):
        first.source = _IMPORT_OF_THE_KIT.sub(_INSTALL_IF_MISSING, first.source, count=1)
    seen: Counter[str] = Counter()
    cells = [_cell(chapter.id, cell, seen, solved) for cell in lesson.cells]
    metadata = {"bootcamp": {"chapter": chapter.id}, **_METADATA}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def code_until(chapter: Chapter, cell_id: str, *, solved: bool) -> list[str]:
    """The source of each code cell, up to and including the one with this id."""
    cells = lesson_notebook(chapter, solved=solved)["cells"]
    last = next((n for n, cell in enumerate(cells) if cell["id"] == cell_id), len(cells))
    return ["".join(cell["source"]) for cell in cells[: last + 1] if cell["cell_type"] == "code"]


def notebook_bytes(document: dict[str, Any]) -> bytes:
    """A notebook laid out as Jupyter saves it, so that diffs stay small."""
    return (json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def is_built(chapter: Chapter) -> bool:
    """Whether the starter matches the lesson. Edits to `notebook.ipynb` do not matter."""
    built = notebook_bytes(lesson_notebook(chapter))
    return chapter.starter.is_file() and chapter.starter.read_text("utf-8") == built.decode()


def build(chapter: Chapter) -> str:
    """Write the starter, and the working copy too unless it has edits. Say what happened."""
    built = notebook_bytes(lesson_notebook(chapter))
    edited = is_edited(chapter)
    if not edited:
        write_whole(chapter.notebook, built)
    write_whole(chapter.starter, built)
    if edited:
        return "built the starter; notebook.ipynb has edits, so it was left alone"
    return "built"


def _cell(chapter: str, cell: Any, seen: Counter[str], solved: bool) -> dict[str, Any]:
    starter = _SOLUTION.sub(_starter_lines, cell.source).rstrip("\n")
    if stray := _MARKER.search(starter):
        raise InputError(
            f"{chapter}: a stray '# {stray[1]}' in the cell that starts {starter[:40]!r}. "
            "A block is '# SOLUTION', then optionally '# STARTER', then '# END'."
        )
    source = _SOLUTION.sub(r"\g<solution>", cell.source).rstrip("\n") if solved else starter
    role = {key: cell.metadata[key] for key in ("answer", "written") if key in cell.metadata}
    if "answer" in role and not _SOLUTION.search(cell.source):
        raise InputError(
            f"{chapter}: the cell of {role['answer']} has no '# SOLUTION' ... '# END' block, "
            "so students would be given all of it."
        )
    # Answers keep their id for ever. Other cells keep theirs until their text changes.
    name = next(iter(role.values()), hashlib.sha256(starter.encode()).hexdigest()[:8])
    name = f"{chapter}-{name.removeprefix(f'{chapter}-')}"
    seen[name] += 1
    return {
        "cell_type": cell.cell_type,
        "id": name if seen[name] == 1 else f"{name}-{seen[name]}",
        "metadata": {"bootcamp": role} if role else {},
        "source": source.splitlines(keepends=True),
        **({"execution_count": None, "outputs": []} if cell.cell_type == "code" else {}),
    }


def _starter_lines(block: re.Match[str]) -> str:
    if block["starter"] is None:
        return f"{block['indent']}{STUB}\n" if block["indent"] else ""
    return re.sub(r"^( *)# ?", r"\1", block["starter"], flags=re.MULTILINE)
