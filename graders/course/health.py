"""What commonly goes wrong in a student's set-up, each with its fix."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from graders.course.chapters import Chapter, Course


@dataclass(frozen=True, slots=True)
class Ailment:
    problem: str
    fix: str


def ailments(course: Course, chapters: Sequence[Chapter]) -> list[Ailment]:
    """Everything that is wrong with this interpreter, for these chapters."""
    found = []
    environment = course.root / ".venv"
    if environment.is_dir() and Path(sys.prefix).resolve() != environment.resolve():
        problem = f"This is not the course's Python: it is {sys.executable}."
        found.append(Ailment(problem, "Close Jupyter and run `uv run jupyter lab`."))
    if not all(map(find_spec, ["ipywidgets", "jupyterlab_widgets"])):
        found.append(Ailment("The widgets are missing.", "Run `uv sync`, then restart Jupyter."))
    return found
