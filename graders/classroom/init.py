"""`bootcamp init`: write a class's course folder, or bring one up to date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bootcamp import kit
from bootcamp.errors import InputError
from graders.authoring.build import is_built
from graders.authoring.lesson import notebook_bytes
from graders.classroom import wheel
from graders.classroom.merge import merged
from graders.course.chapters import Chapter, Course, pick_chapter
from graders.course.files import back_up, visible_files, write_whole
from graders.course.notebooks import read_notebook
from graders.course.settings import read_settings
from graders.course.working_copy import is_edited

_TEMPLATES = Path(__file__).with_name("templates")
_PACKED_VERSION = re.compile(r"(?<=bootcamp[-=])(=?)[\d.]+\+k[0-9a-f]+")


def init_course(folder: Path, names: Sequence[str], author: Course) -> Iterator[str]:
    """Write the kit's chapters and any that `author` has added, saying what happened to each."""
    folder = folder.resolve()
    own = [c for c in author.chapters() if c.lesson.is_file() and author.root != folder]
    offered = {c.id: c for c in [*Course(kit.ROOT, author.settings).chapters(), *own]}
    chosen = [pick_chapter(list(offered.values()), name) for name in names] or offered.values()
    _require_ours(folder)
    present = {chapter.id: chapter for chapter in Course(folder, author.settings).chapters()}
    due = sorted({chapter.id for chapter in chosen} | (present.keys() & offered.keys()))
    for name in due:
        _require_ready(offered[name])
    _write_project(folder)
    for name in due:
        source = offered[name]
        target = present.get(name) or replace(
            source, folder=folder / "sessions" / source.folder.name
        )
        yield f"{name}: {_write_chapter(source, target)}"


def from_template(name: str, version: str) -> str:
    """One of a course folder's own files, for this version of the packed kit."""
    template = (_TEMPLATES / f"{name.lstrip('.')}.txt").read_text(encoding="utf-8")
    return template.replace("{version}", version).replace("{tested}", kit.TESTED_UNTIL)


def _require_ours(folder: Path) -> None:
    pyproject = folder / "pyproject.toml"
    if folder == kit.ROOT or (pyproject.exists() and not _is_class_folder(pyproject)):
        raise InputError(f"{folder} holds another project. Name a new folder for the class.")


def _require_ready(chapter: Chapter) -> None:
    """A slip should stop the author here, not the class later."""
    if not chapter.lesson.is_file():
        return
    chapter.exercises()
    if not is_built(chapter):
        raise InputError(
            f"The lesson of {chapter.id} has changed since its notebook was built. "
            f"Run `uv run bootcamp build {chapter.id}` first."
        )


def _is_class_folder(pyproject: Path) -> bool:
    text = pyproject.read_text(encoding="utf-8-sig")
    return bool(read_settings(pyproject) and _PACKED_VERSION.search(text))


def _write_project(folder: Path) -> None:
    """The instructor's settings and README stay as they are; only the kit's version moves."""
    packed = wheel.pack_kit()
    write_whole(folder / wheel.FOLDER / packed.name, packed.content)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        if not (folder / name).exists():
            write_whole(folder / name, from_template(name, packed.version).encode())
    pyproject = (folder / "pyproject.toml").read_bytes().decode()
    current = _PACKED_VERSION.sub(rf"\g<1>{packed.version}", pyproject)
    write_whole(folder / "pyproject.toml", current.encode())
    for older in (folder / wheel.FOLDER).glob("bootcamp-*.whl"):
        if older.name != packed.name:
            older.unlink()


def _write_chapter(source: Chapter, target: Chapter) -> str:
    starter = source.starter.read_bytes()
    write_whole(target.folder / "README.md", (source.folder / "README.md").read_bytes())
    for path in visible_files(source.own_checks):
        write_whole(target.own_checks / path.relative_to(source.own_checks), path.read_bytes())
    if not target.notebook.exists():
        outcome = "added"
        write_whole(target.notebook, starter)
    elif target.starter.is_file() and target.starter.read_bytes().split() == starter.split():
        outcome = "up to date"
    elif not is_edited(target):
        outcome = "updated"
        write_whole(target.notebook, starter)
    else:
        try:
            outcome = _update_edited(source, target)
        except InputError as error:
            return f"left as it was, because {error}"
    write_whole(target.starter, starter)
    return outcome


def _update_edited(source: Chapter, target: Chapter) -> str:
    base = target.starter if target.starter.is_file() else source.starter
    old, new, theirs = (
        read_notebook(path, target.settings.limits)
        for path in (base, source.starter, target.notebook)
    )
    if "worksheets" in theirs.document:
        raise InputError("its notebook has an old format. Save it in JupyterLab, then try again.")
    backup = back_up(target.notebook)
    write_whole(target.notebook, notebook_bytes(merged(old, new, theirs)))
    return f"updated, with your answers and cells kept (backup: {backup})"
