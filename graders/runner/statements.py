"""A notebook as a list of top-level Python statements, each marked as the lesson's or not."""

from __future__ import annotations

import ast
import hashlib
import io
import re
import tokenize
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from graders.course.notebooks import Cell
from graders.runner.effects import UNSURE, Effects, effects_of

# The grader parses strangers' code in its own process, so it reads only this much. What is
# larger runs cell by cell, with nothing left out.
_MOST_TOKENS = 200_000
_LONGEST_KEPT = 20_000
_MOST_WITH_MAGICS = 20_000
_MAGIC_WITHOUT_PERCENT = re.compile(
    r"\s*(ls( -\w+)?|pwd|whos"
    r"|(cat|cd|conda|ls|mkdir|pip|run|timeit) (?!(if|in|is|or|and|not) )[\w./~].*)\s*"
)
_IPYTHON_SYNTAX = re.compile(r"\A\s*[ \t]\S|[%!?]|^\s*(>>>|In \[|[,;/])", re.MULTILINE)

_F_STRING = re.compile(r"""(rf|fr?)["']""", re.IGNORECASE)
_INVALID = Effects()
_UNREAD = Effects(uses={UNSURE})

Piece = tuple[str, Effects]


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """`own` means that the student wrote or edited its cell. `last` means that it ends the cell.

    `source` is plain Python, unless the cell could not be parsed: then it is the whole cell.
    """

    position: int
    cell: Cell
    source: str
    effects: Effects
    own: bool
    last: bool

    @property
    def parsed(self) -> bool:
        return self.effects is not _INVALID and not self.unread

    @property
    def unread(self) -> bool:
        """Whether the kernel is left to turn this cell into Python."""
        return self.effects is _UNREAD


def statements_of(cells: Sequence[Cell], starter: Sequence[Cell] = ()) -> list[Statement]:
    """The statements of the code cells, in order."""
    code = [cell for cell in cells if cell.kind == "code" and cell.source.strip()]
    readable = _is_readable(code)
    lesson = {cell.source for cell in starter if cell.kind == "code"}
    found: list[Statement] = []
    for cell in code:
        read = _pieces if len(cell.source) < _LONGEST_KEPT else _pieces.__wrapped__
        pieces = read(cell.source) if readable else [(cell.source, _UNREAD)]
        own = not (cell.source in lesson or is_as_built(cell))
        for number, (source, effects) in enumerate(pieces, 1):
            found.append(Statement(len(found), cell, source, effects, own, number == len(pieces)))
    return found


def is_as_built(cell: Cell) -> bool:
    """Whether a cell is untouched, even if its lesson has changed since: its id holds its digest.

    Forging an id gains nothing: the cell is at most left out, as if it had been deleted.
    """
    return hashlib.sha256(cell.source.encode()).hexdigest()[:8] in cell.id.split("-")[1:]


def _is_readable(cells: Sequence[Cell]) -> bool:
    """A long text in quotes costs little to parse, so a large notebook is measured in tokens."""
    if sum(len(cell.source) for cell in cells) <= _MOST_TOKENS:
        return True
    room = _MOST_TOKENS
    for cell in cells:
        try:
            tokens = tokenize.generate_tokens(io.StringIO(cell.source).readline)
            # Before Python 3.12 an f-string is one token, whatever it holds.
            room -= sum(
                len(t.string) if _F_STRING.match(t.string) else 1 for t in islice(tokens, room)
            )
        except (tokenize.TokenError, SyntaxError):
            room -= len(cell.source)
        if room <= 0:
            return False
    return True


@lru_cache(maxsize=256)
def _pieces(cell: str) -> Sequence[Piece]:
    with warnings.catch_warnings(action="ignore"):  # such as of "\d" in a student's pattern
        try:
            return _parsed(cell)
        except SyntaxError:
            return [(cell, _INVALID)]  # none of it will run
        except Exception:  # too deep, too long, or more than IPython can rewrite
            return [(cell, _UNREAD)]


def _parsed(cell: str) -> list[Piece]:
    if _MAGIC_WITHOUT_PERCENT.fullmatch(cell):
        cell = f"%{cell.strip()}"
    try:
        return _split(cell)
    except SyntaxError:
        if not _IPYTHON_SYNTAX.search(cell):
            raise
    if len(cell) > _MOST_WITH_MAGICS:
        return [(cell, _UNREAD)]
    from IPython.core.inputtransformer2 import TransformerManager

    return _split(TransformerManager().transform_cell(cell))


def _split(python: str) -> list[Piece]:
    """Statements that share a line stay together."""
    lines = python.encode().splitlines(keepends=True)
    groups: list[list[ast.stmt]] = []
    for node in ast.parse(python).body:
        if groups and groups[-1][-1].end_lineno == node.lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    return [(_text(lines, group[0], group[-1]), effects_of(group)) for group in groups]


def _text(lines: list[bytes], first: ast.stmt, last: ast.stmt) -> str:
    start = first.lineno - 1
    if decorators := getattr(first, "decorator_list", None):
        start = decorators[0].lineno - 1
        while not lines[start].startswith(b"@"):
            start -= 1
    *whole, end = lines[start : last.end_lineno]
    return b"".join([*whole, end[: last.end_col_offset]]).decode()
