"""Finding the course, its chapters and their exercises. Chapters are found by their folders."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bootcamp import kit
from bootcamp.errors import InputError
from graders.course.settings import Settings, read_settings

if TYPE_CHECKING:
    from graders.rules import Exercise

_CHAPTER_NAME = re.compile(r"(?:ch(?:apter)?)?[ _-]?(\d{1,3})(?:-.*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Chapter:
    """One folder under `sessions/`."""

    id: str
    folder: Path
    settings: Settings

    @property
    def title(self) -> str:
        return self.folder.name.partition("-")[2].replace("-", " ").capitalize()

    @property
    def notebook(self) -> Path:
        """The student's copy, edited in place."""
        return self.folder / "notebook.ipynb"

    @property
    def starter(self) -> Path:
        """The notebook as it was built."""
        return self.folder / ".starter" / "notebook.ipynb"

    @property
    def lesson(self) -> Path:
        return self.folder / "instructor" / "lesson.py"

    @property
    def specimens(self) -> Path:
        return self.folder / "instructor" / "specimens"

    @property
    def own_checks(self) -> Path:
        """Where a course keeps the rules of chapters that it adds to the kit's."""
        return self.folder.parents[1] / "checks"

    def exercises(self) -> list[Exercise]:
        """From `graders/checks/`, or from a `checks/` folder in a course that adds chapters."""
        from graders.course.rule_files import load_exercises

        return load_exercises(self.id, self.own_checks)

    def exercise(self, name: str) -> Exercise:
        exercises = {exercise.id: exercise for exercise in self.exercises()}
        if name not in exercises:
            raise InputError(f"There is no exercise {name!r}. Choose from: {', '.join(exercises)}.")
        return exercises[name]


@dataclass(frozen=True, slots=True)
class Course:
    """A folder with `sessions/` in it, and its settings."""

    root: Path
    settings: Settings

    def chapters(self) -> list[Chapter]:
        folders = sorted(f for f in self.root.glob("sessions/ch[0-9]*") if f.is_dir())
        return [Chapter(f.name.partition("-")[0], f, self.settings) for f in folders]

    def chapter(self, name: str) -> Chapter:
        return pick_chapter(self.chapters(), name)


def pick_chapter(chapters: list[Chapter], name: str) -> Chapter:
    """The chapter called `ch09`, `CH09` or `9`, or by the path of its folder or notebook."""
    path = Path(name)
    for chapter in chapters:
        if chapter.id == chapter_id(path.name):
            return chapter
        if name and path.resolve() in (chapter.folder, chapter.notebook):
            return chapter
    listed = ", ".join(f"{chapter.id} ({chapter.title})" for chapter in chapters)
    raise InputError(f"There is no chapter {name!r}. The chapters are: {listed or 'none'}.")


def chapter_id(name: str) -> str | None:
    """The id, such as `ch09`, for a name such as `9` or `Chapter 9`. None if it is no such name."""
    match = _CHAPTER_NAME.fullmatch(name.strip())
    return f"ch{int(match[1]):02}" if match else None


def find_course(start: Path | None = None) -> Course:
    """The course around the current folder, or else the kit's own."""
    here = (start or Path.cwd()).resolve()
    for folder in (here, *here.parents):
        pyproject = folder / "pyproject.toml"
        if pyproject.is_file() and (settings := read_settings(pyproject)):
            return Course(folder if (folder / "sessions").is_dir() else kit.ROOT, settings)
    return Course(kit.ROOT, Settings())


def working_course() -> Course:
    """The course whose notebooks may be edited. Raises if there is only the copy in the wheel."""
    course = find_course()
    if not (course.root / "pyproject.toml").is_file():
        raise InputError(
            "This is not a course folder. Use `cd` to go into the one that your instructor gave "
            "you, which holds `sessions`. To make one for a class: `uv run bootcamp init DIR`."
        )
    return course


def find_chapter(name: str) -> Chapter:
    return find_course().chapter(name)
