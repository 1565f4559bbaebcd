"""Finding the code that a student wrote for each exercise, among the lesson's own cells."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from graders.course.chapters import Chapter
from graders.course.notebooks import Cell, read_notebook

LONGEST_ANSWER = 20_000
MOST_OWN_CELLS = 200
OTHER_CELLS = ""

_CHECKED = re.compile(r"""^check\(\s*+["']([\w-]++)["']\s*+,\s*+(\w++)""", re.MULTILINE)
_DEFINED = re.compile(
    r"^(?:(?:async )?(?:def|class) ++(\w++)|([\w, ]++)(?::[^=\n]++)?=(?!=))", re.MULTILINE
)
_WORD = re.compile(r"\w+")


class AnswerFinder:
    """Sorts a student's cells by exercise. `starter` is the code that everyone was given."""

    def __init__(self, chapter: Chapter) -> None:
        self._variables = {exercise.id: exercise.variable for exercise in chapter.exercises()}
        cells = _code(read_notebook(chapter.starter, chapter.settings.limits).cells)
        self.starter = {cell.source.strip() for cell in cells}
        self._lesson_ids = {cell.id for cell in cells} - self._variables.keys()

    def answers(self, cells: Iterable[Cell], *, whole: bool = False) -> dict[str, str]:
        """Each exercise's cell, with the cells that it uses and those added just before it.

        Long answers are cut, so that one huge notebook cannot slow a comparison. With `whole`
        nothing is cut, and cells that belong to no exercise are included, under `OTHER_CELLS`.
        """
        own = [cell for cell in _code(cells) if cell.source.strip() not in self.starter]
        owners = self._owners(own[:MOST_OWN_CELLS]) + [OTHER_CELLS] * len(own[MOST_OWN_CELLS:])
        found, longest = defaultdict(list), None if whole else LONGEST_ANSWER
        for cell, owner in zip(own, owners, strict=True):
            if owner or whole:
                found[owner].append(cell.source[:longest].strip())
        return {name: "\n\n".join(texts)[-(longest or 0) :] for name, texts in found.items()}

    def _owners(self, cells: Sequence[Cell]) -> list[str]:
        """For each cell, the exercise that it belongs to."""
        owners = [cell.id if cell.id in self._variables else OTHER_CELLS for cell in cells]
        if all(owners):
            return owners
        sources = [cell.source[:LONGEST_ANSWER] for cell in cells]
        defined = list(map(_defined, sources))
        checked = [pair for source in sources for pair in _CHECKED.findall(source)]
        for exercise, name in [*self._variables.items(), *checked]:
            for n, names in enumerate(defined):
                if not owners[n] and name in names and exercise in self._variables:
                    owners[n] = exercise
        placed = [n for n, owner in enumerate(owners) if owner]
        for user in placed:  # which grows, as a helper may have helpers
            used = set(_WORD.findall(sources[user]))
            for n, names in enumerate(defined):
                if not owners[n] and not names.isdisjoint(used):
                    owners[n] = owners[user]
                    placed.append(n)
        below = OTHER_CELLS
        for n in reversed(range(len(cells))):
            below = owners[n] or below
            if cells[n].id not in self._lesson_ids:
                owners[n] = below
        return owners


def _defined(source: str) -> set[str]:
    """The names that a cell seems to define. It need not be valid Python."""
    return set(_WORD.findall(" ".join(map(" ".join, _DEFINED.findall(source)))))


def _code(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.kind == "code" and cell.source.strip()]
