"""Finding the code that a student wrote for each exercise, among the lesson's own cells."""

from collections import defaultdict
from collections.abc import Iterable

from graders.course.chapters import Chapter
from graders.course.notebooks import Cell, read_notebook
from graders.reports.fingerprints import fingerprints
from graders.runner.explain import defines

LONGEST_ANSWER = 20_000
MOST_OWN_CELLS = 200


class AnswerFinder:
    """`given` holds the fingerprints of all the code in the chapter's starter."""

    def __init__(self, chapter: Chapter) -> None:
        self._variables = {exercise.id: exercise.variable for exercise in chapter.exercises()}
        starter = _code(read_notebook(chapter.starter, chapter.settings.limits).cells)
        self._sources = {cell.source.strip() for cell in starter}
        self._lesson_ids = {cell.id for cell in starter} - self._variables.keys()
        self.given = frozenset(found for cell in starter for found in fingerprints(cell.source))

    def answers(self, cells: Iterable[Cell]) -> dict[str, str]:
        """By exercise. Cells added since the previous answer count as this one's helpers."""
        found, helpers = defaultdict[str, list[str]](list), []
        for cell in self._own_cells(cells):
            helpers.append(cell.source.strip())
            if exercise := self._answered_in(cell):
                found[exercise] += helpers
                helpers = []
        return {name: "\n\n".join(texts)[-LONGEST_ANSWER:] for name, texts in found.items()}

    def _own_cells(self, cells: Iterable[Cell]) -> list[Cell]:
        """Only so many, and so much of each, that one huge notebook cannot hold up the class."""
        return [
            Cell(cell.number, cell.kind, cell.source[:LONGEST_ANSWER], cell.id)
            for cell in _code(cells)
            if cell.id not in self._lesson_ids and cell.source.strip() not in self._sources
        ][:MOST_OWN_CELLS]

    def _answered_in(self, cell: Cell) -> str | None:
        if cell.id in self._variables:
            return cell.id
        return next((name for name, own in self._variables.items() if defines(cell, own)), None)


def _code(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.kind == "code" and cell.source.strip()]
