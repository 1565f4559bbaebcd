"""What went wrong in a notebook, in a beginner's words."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from bootcamp.text import printable
from graders.course.notebooks import Cell
from graders.course.settings import Limits
from graders.runner.statements import is_as_built
from graders.scorecard.records import Problem
from graders.scorecard.text import error_line, hidden_builtin_advice

_LONGEST_QUOTE = 40
_LONGEST_SEARCHED = 200_000
_RESET = re.compile(r"^%reset\b", re.MULTILINE)


def mishap(kind: str, limits: Limits, seconds: float) -> str:
    """What a cell or a function did, to follow its name in a sentence."""
    return {
        "timeout": f"was stopped: it ran past the limit of {seconds:g} s",
        "memory": f"was stopped: it used more than {limits.memory_mb:g} MB of memory",
        "disk": f"was stopped: it wrote more than {limits.disk_mb:g} MB of files",
        "processes": f"was stopped: it started more than {limits.processes:g} processes",
        "crash": "crashed Python, or made it exit",
    }[kind]


def cell_problem(cell: Cell, kind: str, what: str) -> Problem:
    first = cell.source.strip().partition("\n")[0]
    quote = printable(first if len(first) <= _LONGEST_QUOTE else first[:_LONGEST_QUOTE] + "...")
    return Problem(cell.number, kind, f"Cell {cell.number} ({quote}) {what}".strip())


def error_problem(cell: Cell, error: dict[str, Any], advice: str) -> Problem:
    kind = "memory" if error.get("raised") == "MemoryError" else "error"
    return cell_problem(cell, kind, f"stopped with {error_line(error).rstrip('.')}. {advice}")


def advice(error: dict[str, Any], cells: Sequence[Cell], at: int, failed: Collection[int]) -> str:
    """The likely cause of an error met at cell `at`, when the cells in `failed` had gone wrong."""
    missing = printable(str(error.get("missing") or "")[:200])
    match error.get("raised"):
        case "NameError" if missing.isidentifier():
            return _missing_name(missing, cells, at, failed)
        case "ModuleNotFoundError":
            return (
                f"It needs `{missing}`, a package or a file of yours that the grader does not "
                "have. Keep all of your code in the notebook."
            )
        case "FileNotFoundError" if missing:
            return (
                f"It needs the file `{missing}`, but the notebook is run alone in an empty folder. "
                "Put what it needs in a cell."
            )
        case "StdinNotImplementedError":
            return "Nobody can type when the grader runs it. Put the value in the code instead."
    if re.search(r"\.py'?`? not found", str(error.get("message"))):
        return "Only the notebook is handed in and run. Keep all of your code in it."
    return hidden_builtin_advice(error)


def not_code(cell: Cell) -> str:
    kind = "Markdown" if cell.kind == "markdown" else "raw"
    return (
        f"Cell {cell.number} is a {kind} cell, so the code in it never runs. "
        "Select it, and change its type to Code."
    )


def defined_in_text(cells: Sequence[Cell], name: str) -> Cell | None:
    """A student's cell that would define a name if it were a code cell."""
    text = (cell for cell in reversed(cells) if cell.kind != "code")
    return next((cell for cell in text if defines(cell, name) and not is_as_built(cell)), None)


def answer_in_file(file: Path, variables: Sequence[str]) -> list[Problem]:
    cell = Cell(0, "code", file.read_text(encoding="utf-8", errors="replace"), "")
    what = "but only the notebook is run and handed in. Move that code into the answer's cell."
    return [
        Problem(None, "misplaced", f"`{name}` is defined in {printable(file.name)}, {what}")
        for name in variables
        if defines(cell, name)
    ]


def defines(cell: Cell, name: str) -> bool:
    """Whether a cell seems to define a name. Its text need not be valid Python."""
    word = rf"\b{re.escape(name)}\b"
    forms = [
        rf" {{0,40}}(?:async )?(?:def|class) +{word}",
        rf"(?! )[\w, ]{{0,200}}{word}[\w, ]{{0,200}}(?::[^=\n]{{1,200}})?=(?!=)",
        rf" {{0,40}}(?:from|import) [^\n]{{0,500}}{word}",
    ]
    source = cell.source[:_LONGEST_SEARCHED]
    return name in source and bool(re.search(rf"^(?:{'|'.join(forms)})", source, re.MULTILINE))


def _missing_name(name: str, cells: Sequence[Cell], at: int, failed: Collection[int]) -> str:
    numbers = [cell.number for cell in cells if cell.kind == "code" and defines(cell, name)]
    if broken := [number for number in numbers if number in failed and number != at]:
        return f"`{name}` comes from cell {broken[-1]}, which did not finish. Mend that cell first."
    since = [cell for cell in cells if numbers and numbers[0] < cell.number <= at]
    if resets := [cell.number for cell in since if _RESET.search(cell.source)]:
        return f"`%reset` in cell {resets[-1]} made Python forget `{name}`. Remove that line."
    if later := [number for number in numbers if number > at]:
        return (
            f"`{name}` is defined in a later cell, cell {later[0]}. The grader runs the notebook "
            "from top to bottom, so move that cell up."
        )
    if numbers:
        return f"`{name}` is used before the line that defines it has run."
    if in_text := defined_in_text(cells, name):
        return not_code(in_text)
    return (
        f"No cell defines `{name}`. Is it misspelled, or was its cell deleted? Jupyter remembers "
        "a deleted cell's names until it restarts, but the grader starts afresh: put it back."
    )
