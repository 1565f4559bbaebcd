"""What a notebook holds: which chapter it is, and which cells are the student's own."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from graders.course.chapters import Course, chapter_id
from graders.course.notebooks import Cell, Notebook, raw_cells, read_notebook
from graders.handins.names import CHAPTER_WORD
from graders.handins.receipt import kit_metadata

FEWEST_SHARED_LINES = 5

# The optional backslash lets this read a damaged file's raw JSON as well as a cell's code.
_CALL = re.compile(r"""(?:check|hint|review|preflight)\(\s*\\?["'](ch\d+)""", re.IGNORECASE)
_DEFINITION = re.compile(r"^def (\w+)\(", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Edit(Cell):
    """A cell that is not the starter's. `role` names the written question that it answers."""

    role: str = ""


def edits_of(notebook: Notebook, starter: Notebook | None) -> tuple[Edit, ...]:
    """The cells that differ from the starter's, in order. With no starter, that is all of them."""
    given, edits = set(starter.sources() if starter else ()), []
    for cell, raw in zip(notebook.cells, raw_cells(notebook.document), strict=True):
        if (cell.kind, cell.source.strip()) not in given:
            role = kit_metadata(raw).get("written")
            name = role if isinstance(role, str) else ""
            edits.append(Edit(cell.number, cell.kind, cell.source, cell.id, name))
    return tuple(edits)


class Recogniser:
    """Tells a notebook's chapter from its content, and only failing that from its path.

    It knows chapters by their starters alone: importing their rules would take far longer.
    """

    def __init__(self, course: Course) -> None:
        self._chapters = {chapter.id: chapter for chapter in course.chapters()}
        self._starters: dict[str, Notebook | None] = {}

    def chapter(self, notebook: Notebook, path: Sequence[str]) -> str | None:
        code = "\n".join(cell.source for cell in notebook.cells if cell.kind == "code")
        labelled = kit_metadata(notebook.document).get("chapter")
        if labelled in (several := self.checked_in(notebook)) and len(several) > 1:
            return str(labelled)  # the one that its receipt is for
        return (
            self._most_named(_CALL.findall(code))
            or self._most_named(self._shared_lines(notebook), FEWEST_SHARED_LINES)
            or self._most_named(self._shared_answers(code))
            or self._most_named([str(labelled)])
            or self.guess(b"", path)
        )

    def checked_in(self, notebook: Notebook) -> list[str]:
        """Each chapter of the course that the notebook has an exercise of."""
        return [name for name in notebook.chapters() if name in self._chapters]

    def guess(self, content: bytes, path: Sequence[str]) -> str | None:
        """The chapter of a file that cannot be parsed, from what is left of it or from its path."""
        called = _CALL.findall(content.decode(errors="replace"))
        named = (self._most_named(CHAPTER_WORD.findall(part)) for part in reversed(path))
        return self._most_named(called) or next(filter(None, named), None)

    def is_untouched(self, notebook: Notebook, chapter: str) -> bool:
        starter = self.starter(chapter)
        return starter is not None and starter.sources() == notebook.sources()

    def _most_named(self, names: Iterable[str], fewest: int = 1) -> str | None:
        votes = Counter(found for found in map(chapter_id, names) if found in self._chapters)
        return next((found for found, count in votes.most_common(1) if count >= fewest), None)

    def _shared_lines(self, notebook: Notebook) -> list[str]:
        lines = _lines(notebook)
        return [chapter for chapter, own in self._starter_lines.items() for _ in own & lines]

    def _shared_answers(self, code: str) -> list[str]:
        defined = set(_DEFINITION.findall(code))
        return [
            chapter
            for chapter in self._chapters
            if (starter := self.starter(chapter))
            for cell in starter.cells
            if re.fullmatch(rf"{chapter}-e\d{{1,2}}", cell.id)
            and defined.intersection(_DEFINITION.findall(cell.source))
        ]

    @cached_property
    def _starter_lines(self) -> dict[str, set[str]]:
        """For each chapter, the lines that no other starter has."""
        lines = {name: _lines(found) for name in self._chapters if (found := self.starter(name))}
        uses = Counter(line for own in lines.values() for line in own)
        return {name: {line for line in own if uses[line] == 1} for name, own in lines.items()}

    def starter(self, name: str) -> Notebook | None:
        if name not in self._starters:
            path, limits = self._chapters[name].starter, self._chapters[name].settings.limits
            self._starters[name] = read_notebook(path, limits) if path.is_file() else None
        return self._starters[name]


def _lines(notebook: Notebook) -> set[str]:
    lines = (line.strip() for cell in notebook.cells for line in cell.source.splitlines())
    return {line for line in lines if len(line) >= 20 and not line.startswith("import ")}
