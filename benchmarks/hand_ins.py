"""The class that the benchmarks grade: the demo's, with every third notebook edited."""

import json
import random
import re
from collections.abc import Iterator
from typing import Any

from graders.course.chapters import Chapter
from graders.gradebook.demo import generate_class

Notebook = dict[str, Any]

# `{name}` is a variable of the lesson cell above. The usual ones are listed more than once.
_SCRATCH = [
    *["{name}", "print({name})", "type({name})", "print(repr({name})[:200])"] * 3,
    "len({name})",
    "mine = {name}\nmine",
    "help(type({name}))",
    "from pprint import pprint\n\npprint({name})",
    "for n in range(3):\n    print(n, n**2)",
    "scores = [3, 1, 2]\nscores.sort()\nscores",
    "import numpy as np\n\nnp.mean([1, 2, 3])",
    "import pandas as pd\n\npd.DataFrame({{'a': [1, 2]}})",
    "import random\n\nrandom.seed(1)\nrandom.random()",
    "%time sum(range(1000))",
    "{name}_2",
    "print({name}",
]
_OUTPUT = '<div style="padding:4px">A saved picture or table.</div>\n' * 100


def hand_ins(chapter: Chapter, count: int) -> Iterator[tuple[str, Notebook]]:
    """Names and notebooks, no two alike. Any three in a row hold one that is edited."""
    draw = random.Random(chapter.id)
    for number, (name, content) in enumerate(generate_class(chapter, count)):
        notebook = json.loads(content)
        if number % 3 == 0:
            _edit(notebook, draw)
        yield name, notebook


def answers_alone(chapter: Chapter, count: int) -> Iterator[tuple[str, Notebook]]:
    """The same answers, in notebooks that hold only them, their checks and the imports' cells."""
    for name, content in generate_class(chapter, count):
        notebook, kept = json.loads(content), []
        for cell in _code_cells(notebook):
            if _is_answer(cell) or re.search(r"^check\(|^ *(import|from) ", _text(cell), re.M):
                kept.append(cell)
        yield name, {**notebook, "cells": kept}


def _edit(notebook: Notebook, draw: random.Random) -> None:
    """One to three scratch cells, up to two changed lesson cells, and outputs in every cell."""
    lesson = [cell for cell in _code_cells(notebook) if not _is_answer(cell)]
    assigning = [cell for cell in lesson if _variables(cell)]
    for number in range(draw.randint(1, 3)):
        above = draw.choice(assigning)
        source = draw.choice(_SCRATCH).format(name=draw.choice(_variables(above)))
        scratch = {"cell_type": "code", "id": f"mine-{number}", "metadata": {}, "source": source}
        notebook["cells"].insert(notebook["cells"].index(above) + 1, scratch)
    for cell in draw.sample(lesson, draw.randint(0, 2)):
        cell["source"] = _changed(_text(cell), draw)
    for count, cell in enumerate(_code_cells(notebook), 1):
        shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": _OUTPUT}}
        cell |= {"execution_count": count, "outputs": [shown]}


def _changed(source: str, draw: random.Random) -> str:
    """With one of its numbers raised by one, or else with a line added."""
    if numbers := list(re.finditer(r"(?<=[ (=\[])[1-9]\d*(?=[,)\]\n])", source)):
        found = draw.choice(numbers)
        return f"{source[: found.start()]}{int(found[0]) + 1}{source[found.end() :]}"
    return source.replace("# hint(", "hint(") + "\nprint('so far so good')"


def _variables(cell: dict[str, Any]) -> list[str]:
    return re.findall(r"^(\w+) = ", _text(cell), re.MULTILINE)


def _code_cells(notebook: Notebook) -> list[dict[str, Any]]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def _is_answer(cell: dict[str, Any]) -> bool:
    return "answer" in cell["metadata"].get("bootcamp", {})


def _text(cell: dict[str, Any]) -> str:
    return "".join(cell["source"])
