"""What every package holds: the kit, the starters, the rules and the settings that marks need."""

import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

from bootcamp.datasets import carried_files
from bootcamp.errors import InputError
from graders.authoring import wheel
from graders.authoring.class_folder import from_template
from graders.course.chapters import Chapter, Course
from graders.course.files import visible_files, write_whole
from graders.course.health import bundled_wheel

_TEMPLATES = Path(__file__).with_name("templates")
_INSTALLER = "install.sh"
_WHOLLY_OURS = (wheel.FOLDER, "checks", "sessions")


def course_files(course: Course, graded: Iterable[Chapter]) -> dict[str, bytes]:
    """A package's files. None is from `instructor/`, is an edited notebook or names a student.

    The data that the `graded` chapters' rules read goes too, if it has been fetched.
    """
    packed = wheel.pack_kit()
    project = from_template("pyproject.toml", packed.version)
    project += _table("limits", asdict(course.settings.limits))
    project += _table("weights", course.settings.weights)
    files = {
        "pyproject.toml": project.encode(),
        f"{wheel.FOLDER}/{packed.name}": packed.content,
        _INSTALLER: template(_INSTALLER, python="{}.{}".format(*sys.version_info)),
        ".gitattributes": template("gitattributes"),
    }
    # Include every starter, so that a notebook of the wrong chapter can be recognised.
    starters = [chapter.starter for chapter in course.chapters() if chapter.starter.is_file()]
    for path in [*starters, *visible_files(course.root / "checks")]:
        files[path.relative_to(course.root).as_posix()] = path.read_bytes()
    needed = {e.dataset for chapter in graded for e in chapter.exercises() if e.dataset}
    return files | carried_files(sorted(needed))


def template(name: str, **values: str) -> bytes:
    """A template with Unix line ends, and with each `@key@` filled in."""
    text = (_TEMPLATES / f"{name}.txt").read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace(f"@{key}@", value)
    return text.encode()


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write a package, or bring one up to date. Hand-ins and the gradebook are never touched."""
    is_ours = (folder / _INSTALLER).is_file() and bundled_wheel(folder)
    if not is_ours and (taken := [n for n in (*files, *_WHOLLY_OURS) if (folder / n).exists()]):
        raise InputError(f"{folder} already holds {taken[0]}. Name a new folder.")
    for name, content in files.items():
        write_whole(folder / name, content)
    for path in [path for top in _WHOLLY_OURS for path in (folder / top).rglob("*")][::-1]:
        name = path.relative_to(folder).as_posix()
        if path.is_file() and name not in files:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _table(name: str, numbers: Mapping[str, float]) -> str:
    rows = (f"{json.dumps(key, ensure_ascii=False)} = {n!r}\n" for key, n in numbers.items())
    return f"\n[tool.bootcamp.{name}]\n{''.join(rows)}"
