"""Finding the code that a student wrote for each exercise, among the lesson's own cells."""

import re
from collections import defaultdict
from dataclasses import replace

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.course.notebooks import Cell, Notebook, parse_notebook, read_notebook
from graders.reports.fingerprints import fingerprints
from graders.runner.explain import defines

LONGEST_ANSWER = 20_000
MOST_OWN_CELLS = 200

# Outputs and prose are nearly all of a saved notebook. As Jupyter lays it out, they can be cut
# several times faster than they can be parsed. Any other layout matches neither pattern.
_OUTPUTS = re.compile(rb'\n   "outputs": \[\r?\n(?:    .*+\n)*+')
_PROSE = re.compile(rb'\n  \{\r?\n   "cell_type": "markdown",\r?\n(?:   .*+\n)*+  \},')


class AnswerFinder:
    """`given` holds the fingerprints of all the code in the chapter's starter."""

    def __init__(self, chapter: Chapter) -> None:
        self._limits = chapter.settings.limits
        self._variables = {exercise.id: exercise.variable for exercise in chapter.exercises()}
        starter = _code(read_notebook(chapter.starter, self._limits))
        self._sources = {cell.source.strip() for cell in starter}
        self._lesson_ids = {cell.id for cell in starter} - self._variables.keys()
        self.given = frozenset(found for cell in starter for found in fingerprints(cell.source))

    def answers(self, content: bytes) -> dict[str, str]:
        """By exercise. Cells added since the previous answer count as this one's helpers."""
        found, helpers = defaultdict[str, list[str]](list), []
        for cell in self._own_cells(content):
            helpers.append(cell.source.strip())
            if exercise := self._answered_in(cell):
                found[exercise] += helpers
                helpers = []
        return {name: "\n\n".join(cells)[-LONGEST_ANSWER:] for name, cells in found.items()}

    def _own_cells(self, content: bytes) -> list[Cell]:
        """Only so many, and so much of each, that one huge notebook cannot hold up the class."""
        content = _PROSE.sub(b"", _OUTPUTS.sub(b'\n   "outputs": [\n', content))
        try:
            notebook = parse_notebook(content, self._limits)
        except InputError:
            return []  # the gradebook already flags it as unreadable
        return [
            replace(cell, source=cell.source[:LONGEST_ANSWER])
            for cell in _code(notebook)
            if cell.id not in self._lesson_ids and cell.source.strip() not in self._sources
        ][:MOST_OWN_CELLS]

    def _answered_in(self, cell: Cell) -> str | None:
        if cell.id in self._variables:
            return cell.id
        return next((name for name, own in self._variables.items() if defines(cell, own)), None)


def _code(notebook: Notebook) -> list[Cell]:
    return [cell for cell in notebook.cells if cell.kind == "code" and cell.source.strip()]
