"""A made-up class, built from the specimens, for `bootcamp demo` and the benchmarks."""

import copy
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from graders.authoring.lesson import lesson_notebook, notebook_bytes
from graders.authoring.specimens import Specimen, read_specimens
from graders.course.chapters import Chapter
from graders.handins.names import CLASS_FOLDER
from graders.handins.receipt import Receipt, stamped
from graders.rules import missing_data

CHANCE_OF_RIGHT = 0.65
CHANCE_OF_SKIPPING = 0.1


def generate_class(chapter: Chapter, count: int, seed: int = 0) -> Iterator[tuple[str, bytes]]:
    """Names and notebooks. Each runs cleanly, and no two have the same code."""
    starter, specimens = _material(chapter)
    draw = random.Random(seed)
    for number in range(1, count + 1):
        name = f"student-{number:0{len(str(count))}}"
        yield name, notebook_bytes(_answered(starter, specimens, draw, name))


def write_class(folder: Path, chapter: Chapter, count: int, seed: int = 0) -> None:
    """Write `generate_class` as `submit` would: `folder/NAME/ch09.ipynb`."""
    for name, content in generate_class(chapter, count, seed):
        _write(folder / name / f"{chapter.id}.ipynb", content)


def write_demo(chapter: Chapter, count: int, folder: Path | None = None) -> Path:
    """Write a class, with some faulty hand-ins, to an empty folder. Returns its `submissions`."""
    starter, specimens = _material(chapter)
    if folder and folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. The demo needs a new folder.")
    handins = (folder or Path(tempfile.mkdtemp(prefix="bootcamp-demo-"))) / CLASS_FOLDER
    write_class(handins, chapter, count)
    _write_mishaps(handins, chapter, starter, specimens)
    return handins


def _write_mishaps(
    folder: Path, chapter: Chapter, starter: dict[str, Any], specimens: dict[str, list[Specimen]]
) -> None:
    """Write the faulty hand-ins that a real class sends, each in a folder named for its fault."""
    draw = random.Random(1)

    def answered(name: str, first_cell: str = "") -> dict[str, Any]:
        document = _answered(starter, specimens, draw, name)
        cell = {"cell_type": "code", "id": name, "metadata": {}, "source": first_cell}
        document["cells"].insert(0, {**cell, "execution_count": None, "outputs": []})
        return document

    usual, claim = f"{chapter.id}.ipynb", Receipt("student-01", score=99)
    files = {
        f"cell-raises/{usual}": answered("raises", "import a_package_that_is_not_here"),
        f"kernel-dies/{usual}": answered("dies", "import os\nos._exit(1)"),
        f"borrowed-receipt/{usual}": stamped(answered("borrowed"), chapter.id, claim),
        f"never-saved/{usual}": starter,
        "wrong-name/week 3/Untitled (1).ipynb": answered("misnamed"),
    }
    for path, document in files.items():
        _write(folder / path, notebook_bytes(document))
    _write(folder / "cut-off" / usual, notebook_bytes(answered("cut"))[:3000])
    _write(folder / "sent-a-pdf" / f"{chapter.id}.pdf", b"%PDF-1.7\n")
    _write(folder / "notes.txt", b"Not a hand-in.\n")


def _material(chapter: Chapter) -> tuple[dict[str, Any], dict[str, list[Specimen]]]:
    if not chapter.lesson.is_file():
        raise InputError(
            f"The demo builds its class from the specimens in {chapter.folder.name}/instructor/, "
            "which a class's folder leaves out. Run it in a clone of the kit's repository."
        )
    if why := missing_data(chapter.exercises()):
        raise InputError(why)
    specimens = {e.id: read_specimens(chapter, e) for e in chapter.exercises()}
    return lesson_notebook(chapter), specimens


def _answered(
    starter: dict[str, Any], specimens: dict[str, list[Specimen]], draw: random.Random, name: str
) -> dict[str, Any]:
    document = copy.deepcopy(starter)
    for cell in document["cells"]:
        if (choices := specimens.get(cell["id"])) is None:
            continue
        right = draw.random() < CHANCE_OF_RIGHT
        fitting = [specimen for specimen in choices if (specimen.breaks is None) == right]
        if fitting and draw.random() > CHANCE_OF_SKIPPING:
            cell["source"] = draw.choice(fitting).source.strip().splitlines(keepends=True)
        cell["source"].insert(0, f"# By {name}\n")
    return document


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
