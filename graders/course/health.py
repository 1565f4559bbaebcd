"""What commonly goes wrong in a student's set-up, each with its fix."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from bootcamp import kit
from bootcamp.errors import InputError
from graders.course.chapters import Chapter, Course
from graders.course.notebooks import read_notebook
from graders.course.working_copy import origin

_START_AGAIN = "Close Jupyter, and then run this in the course folder: uv run bootcamp start"


@dataclass(frozen=True, slots=True)
class Ailment:
    """Something that is wrong. `fix` ends in its command, so that a student can copy it."""

    problem: str
    fix: str


def ailments(course: Course, chapters: Sequence[Chapter]) -> list[Ailment]:
    """What is wrong with this Python, with the installed kit, or with these chapters' versions."""
    return [*_of_python(course), *_of_kit(course, chapters)]


def bundled_wheel(course_folder: Path) -> Path | None:
    """The kit's wheel in a class folder, or None."""
    return next(course_folder.glob(f"{kit.WHEEL_FOLDER}/bootcamp-*.whl"), None)


def notebook_ailments(chapters: Sequence[Chapter]) -> Iterator[Ailment]:
    """The notebooks that cannot be read."""
    for chapter in chapters:
        try:
            read_notebook(chapter.notebook, chapter.settings.limits)
        except InputError as error:
            fix = f"Mend it, put your copy back, or start again: uv run bootcamp reset {chapter.id}"
            yield Ailment(f"{chapter.id}: {error}", fix)


def _of_python(course: Course) -> Iterator[Ailment]:
    environment = course.root / ".venv"
    if environment.is_dir() and Path(sys.prefix).resolve() != environment.resolve():
        problem = f"This is not the course's Python: it is {sys.executable}."
        yield Ailment(problem, _START_AGAIN)
    if not all(map(find_spec, ["ipywidgets", "jupyterlab_widgets"])):
        fix = "Close Jupyter, and then run this in the course folder: uv sync --reinstall"
        yield Ailment("The widgets are missing.", fix)


def _of_kit(course: Course, chapters: Sequence[Chapter]) -> Iterator[Ailment]:
    if course.root == kit.ROOT:
        return
    bundled, version = bundled_wheel(course.root), metadata.version("bootcamp")
    if bundled and "+" in version and bundled.name != kit.wheel_name(version):
        problem = "The installed kit is stale: this course folder comes with another."
        in_notebook = f'Run this in a new cell, then restart the kernel: %pip install "{bundled}"'
        yield Ailment(problem, _START_AGAIN if (course.root / ".venv").is_dir() else in_notebook)
        return
    current = {
        chapter.id: chapter.starter for chapter in Course(kit.ROOT, course.settings).chapters()
    }
    for chapter in chapters:
        is_the_kits = chapter.id in current and not any(chapter.own_checks.glob(f"{chapter.id}*"))
        if is_the_kits and _text(chapter.starter) != _text(current[chapter.id]):
            problem = f"{chapter.id} is stale: the kit holds another version of its lesson."
        elif _lost_a_correction(chapter):
            problem = f"{chapter.id} is stale: an older copy was saved over the corrected lesson."
        else:
            continue
        command = f"uv run bootcamp init . --chapters {chapter.id}"
        fix = f"Close the notebook, and run this in the course folder (it keeps answers): {command}"
        yield Ailment(problem, fix)


def _lost_a_correction(chapter: Chapter) -> bool:
    try:
        starter, theirs = (
            read_notebook(path, chapter.settings.limits)
            for path in (chapter.starter, chapter.notebook)
        )
        return origin(chapter, theirs).sources() != starter.sources()
    except InputError:
        return False  # `notebook_ailments` reports that


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.is_file() else ""
