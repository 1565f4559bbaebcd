"""What commonly goes wrong in a student's set-up, each with its fix."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from bootcamp import kit
from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course
from graders.course.notebooks import read_notebook


@dataclass(frozen=True, slots=True)
class Ailment:
    problem: str
    fix: str


def ailments(course: Course, chapters: Sequence[Chapter]) -> list[Ailment]:
    """Everything that is wrong with this interpreter, for these chapters."""
    return [*_of_python(course), *_of_kit(course, chapters)]


def notebook_ailments(chapters: Sequence[Chapter]) -> Iterator[Ailment]:
    for chapter in chapters:
        try:
            read_notebook(chapter.notebook, chapter.settings.limits)
        except InputError as error:
            reset = f"`uv run bootcamp reset {chapter.id}`"
            fix = f"Mend it or put your copy back. Failing that, {reset} starts it again."
            yield Ailment(f"{chapter.id}: {error}", fix)


def _of_python(course: Course) -> Iterator[Ailment]:
    environment = course.root / ".venv"
    if environment.is_dir() and Path(sys.prefix).resolve() != environment.resolve():
        problem = f"This is not the course's Python: it is {sys.executable}."
        yield Ailment(
            problem, "Close Jupyter, and run `uv run bootcamp start` in the course folder."
        )
    if not all(map(find_spec, ["ipywidgets", "jupyterlab_widgets"])):
        yield Ailment("The widgets are missing.", "Run `uv sync --reinstall`, and restart Jupyter.")


def _of_kit(course: Course, chapters: Sequence[Chapter]) -> Iterator[Ailment]:
    if course.root == kit.ROOT:
        return
    from graders.classroom.wheel import bundled_wheel, installed_name

    bundled, installed = bundled_wheel(course.root), installed_name()
    if bundled and installed and bundled.name != installed:
        problem = "The installed kit is stale: this course folder comes with another."
        yield Ailment(problem, "Run `uv sync`, and restart Jupyter.")
        return
    current = {
        chapter.id: chapter.starter for chapter in Course(kit.ROOT, course.settings).chapters()
    }
    for chapter in chapters:
        if chapter.id in current and _text(chapter.starter) != _text(current[chapter.id]):
            problem = f"{chapter.id} is stale: the kit holds another version of its lesson."
            fix = f"Run `uv run bootcamp init . --chapters {chapter.id}`. It keeps your answers."
            yield Ailment(problem, fix)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.is_file() else ""
