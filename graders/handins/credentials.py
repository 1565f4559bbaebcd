"""Stopping a real credential from leaving in a hand-in."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from graders.course.chapters import Chapter
from graders.course.notebooks import Notebook, raw_cells, read_notebook

Finder: TypeAlias = Callable[[str], Iterable[tuple[str, str]]]
"""From a text to the kind and the value of each credential in it."""

# How a verdict or a scorecard starts. Their example inputs hold made-up secrets on purpose.
_VERDICT = re.compile(r"ch\d+-e\d+: ")
_PICTURES = ("image/png", "image/jpeg", "image/gif", "application/pdf")


def exposed(chapter: Chapter, notebook: Notebook, find: Finder) -> list[str]:
    """Where credentials are, in words that never include one. The starter's own do not count."""
    starter = ""
    if chapter.starter.is_file():
        cells = read_notebook(chapter.starter, chapter.settings.limits).cells
        starter = "\n".join(cell.source for cell in cells)
    found = (
        f"{place} ({kind.replace('_', ' ')})"
        for place, part in _parts(notebook)
        for text in _texts(part)
        for kind, secret in find(text)
        if secret not in starter
    )
    return list(dict.fromkeys(found))


def _parts(notebook: Notebook) -> Iterator[tuple[str, Any]]:
    for cell, raw in zip(notebook.cells, raw_cells(notebook.document), strict=True):
        yield f"cell {cell.number}", [cell.source, raw.get("metadata"), raw.get("attachments")]
        outputs = raw.get("outputs")
        for output in outputs if isinstance(outputs, list) else [outputs]:
            if not _is_verdict(output):
                yield f"the output of cell {cell.number}", output
    yield "the notebook's metadata or saved widgets", notebook.document.get("metadata")


def _is_verdict(output: Any) -> bool:
    match output:
        case {"output_type": "display_data", "data": {"text/plain": shown, "text/html": _}}:
            return any(map(_VERDICT.match, _texts(shown)))
    return False


def _texts(value: Any) -> Iterator[str]:
    """Every string in some JSON. Jupyter saves a text as a list of lines, so those are joined."""
    waiting = [value]
    while waiting:
        match item := waiting.pop():
            case str():
                yield item
            case list() if all(isinstance(line, str) for line in item):
                yield "".join(line if line.endswith("\n") else f"{line}\n" for line in item)
            case list():
                waiting += item
            case dict():
                waiting += [part for key, part in item.items() if key not in _PICTURES]
