"""`bootcamp init`: write a class's course folder, or bring one up to date."""

import re
import tomllib
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bootcamp import datasets, kit
from bootcamp.errors import InputError
from graders.authoring import wheel
from graders.authoring.corrections import CONFLICT, merged, merged_text
from graders.authoring.lesson import is_built, notebook_bytes, skip_unused_formats
from graders.course.chapters import Chapter, Course, pick_chapter
from graders.course.files import back_up, visible_files, write_whole
from graders.course.health import bundled_wheel
from graders.course.notebooks import read_notebook
from graders.course.settings import read_settings
from graders.course.working_copy import is_edited, keep_starter, origin, stamped
from graders.rules import missing_data

_TEMPLATES = Path(__file__).with_name("templates") / "class"
_PACKED_VERSION = re.compile(r"(?:(?<=bootcamp-)|(?<===))[\d.]+\+k[0-9a-f]{10}")


def init_course(folder: Path, names: Sequence[str], author: Course) -> Iterator[str]:
    """Write the kit's chapters and any that `author` has added, saying what happened to each."""
    folder = folder.resolve()
    own = [c for c in author.chapters() if c.lesson.is_file() and author.root != folder]
    # A course may have written its own chapter under a number that the kit has used since.
    taken = {path.stem for path in (folder / "checks").glob("ch*")}
    kits = [c for c in Course(kit.ROOT, author.settings).chapters() if c.id not in taken]
    offered = {c.id: c for c in [*kits, *own]}
    chosen = [pick_chapter(list(offered.values()), name) for name in names] or offered.values()
    _require_ours(folder)
    present = {chapter.id: chapter for chapter in Course(folder, author.settings).chapters()}
    due = sorted({chapter.id for chapter in chosen} | (present.keys() & offered.keys()))
    for name in due:
        _require_ready(offered[name])
    _keep_first_readmes(folder, present.values())
    _write_project(folder)
    for name in due:
        source = offered[name]
        target = present.get(name) or replace(
            source, folder=folder / "sessions" / source.folder.name
        )
        yield f"{name}: {_write_chapter(source, target)}"
    yield from _carry_data(folder, [offered[name] for name in due])


def from_template(name: str, version: str) -> str:
    """One of a course folder's own files, for this version of the packed kit."""
    template = (_TEMPLATES / f"{name.lstrip('.')}.txt").read_text(encoding="utf-8")
    return template.replace("{version}", version).replace("{tested}", kit.TESTED_UNTIL)


def _carry_data(folder: Path, chapters: Sequence[Chapter]) -> Iterator[str]:
    """Copy in each fetched set that a lesson names, and say if marks need one that is missing."""
    for name in datasets.DATASETS:
        if not any(name in chapter.starter.read_text(encoding="utf-8") for chapter in chapters):
            continue
        files = datasets.carried_files([name])
        for path, content in files.items():
            if not (folder / path).is_file() or (folder / path).read_bytes() != content:
                write_whole(folder / path, content)
        if files:
            yield f"{name}: its data is in the folder, so students need not fetch it"
    for chapter in chapters:
        if why := missing_data(chapter.exercises()):
            yield f"{why}\n  Then run this command again, or else each student must fetch it."


def _require_ours(folder: Path) -> None:
    pyproject = folder / "pyproject.toml"
    if folder == kit.ROOT or (pyproject.exists() and not _is_class_folder(pyproject)):
        raise InputError(f"{folder} holds another project. Name a new folder for the class.")


def _require_ready(chapter: Chapter) -> None:
    """Raise if the chapter's rules do not load or its build is stale, before a class gets it."""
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
    """Write the wheel, the manual and any missing project file. Settings and README are kept."""
    packed = wheel.pack_kit()
    write_whole(folder / wheel.FOLDER / packed.name, packed.content)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        if not (folder / name).exists():
            write_whole(folder / name, from_template(name, packed.version).encode())
    for page in wheel.MANUAL:
        write_whole(folder / page, (kit.ROOT / page).read_bytes())
    pyproject = (folder / "pyproject.toml").read_bytes().decode()
    write_whole(folder / "pyproject.toml", _upgraded(pyproject, packed.version).encode())
    for older in (folder / wheel.FOLDER).glob("bootcamp-*.whl"):
        if older.name != packed.name:
            older.unlink()


def _upgraded(pyproject: str, version: str) -> str:
    """A class's pyproject.toml, asking for this kit as the template does."""
    pyproject = _PACKED_VERSION.sub(version, pyproject)
    if '"bootcamp==' not in pyproject:
        return pyproject
    # Version 1 of the folder: JupyterLab came with the kit, and any Python was allowed.
    template = tomllib.loads(from_template("pyproject.toml", version))["project"]
    pyproject = pyproject.replace(f"bootcamp=={version}", template["dependencies"][0])
    pyproject = pyproject.replace('python = ">=3.11"', f'python = "{template["requires-python"]}"')
    if "link-mode" in pyproject:
        return pyproject
    return re.sub(r"(?m)^\[tool\.uv\](\r?\n)", r'\g<0>link-mode = "copy"\1', pyproject)


def _keep_first_readmes(folder: Path, present: Iterable[Chapter]) -> None:
    """Recover each chapter's original README from the old wheel, for a version 1 folder.

    Such a folder kept no copy of the READMEs as they were handed out.
    """
    if not (old := bundled_wheel(folder)):
        return
    for chapter in present:
        name = f"bootcamp/material/sessions/{chapter.folder.name}/README.md"
        if not _pristine_readme(chapter).exists() and (readme := zipfile.Path(old, name)).exists():
            write_whole(_pristine_readme(chapter), readme.read_bytes())


def _pristine_readme(chapter: Chapter) -> Path:
    return chapter.starter.with_name("README.md")


def _write_chapter(source: Chapter, target: Chapter) -> str:
    _write_readme(source, target)
    for path in visible_files(source.own_checks):
        write_whole(target.own_checks / path.relative_to(source.own_checks), path.read_bytes())
    starter = source.starter.read_bytes()
    is_current = target.starter.is_file() and target.starter.read_bytes().split() == starter.split()
    if target.starter.is_file() and not is_current:
        with suppress(InputError):  # a damaged starter is worth nothing
            keep_starter(target)
    if not target.notebook.exists():
        outcome = "added"
        write_whole(target.notebook, starter)
    elif not is_edited(target):
        outcome = "up to date" if is_current else "updated"
        if not is_current:
            write_whole(target.notebook, starter)
    else:
        try:
            outcome = _update_edited(source, target)
        except InputError as error:
            return f"left as it was, because {error}"
    write_whole(target.starter, starter)
    return outcome


def _write_readme(source: Chapter, target: Chapter) -> None:
    new, path = (source.folder / "README.md").read_text("utf-8"), target.folder / "README.md"
    text, pristine = new, _pristine_readme(target)
    if path.is_file() and (theirs := path.read_text("utf-8-sig", "replace")) != new:
        old = pristine.read_text("utf-8") if pristine.is_file() else None
        if old == new:
            return
        if theirs != old:
            back_up(path)
            text = new if old is None else merged_text(old, new, theirs)
    write_whole(path, text.encode())
    write_whole(pristine, new.encode())


def _update_edited(source: Chapter, target: Chapter) -> str:
    new, theirs = (
        read_notebook(path, target.settings.limits) for path in (source.starter, target.notebook)
    )
    old = origin(target, theirs) if target.starter.is_file() else new
    if old.sources() == new.sources():
        return "up to date"
    if "worksheets" in theirs.document:
        raise InputError("its notebook has an old format. Save it in JupyterLab, then try again.")
    document = stamped(merged(old, new, theirs), new)
    backup = back_up(target.notebook)
    _keep_trust(theirs.document, document)
    write_whole(target.notebook, notebook_bytes(document))
    outcome = f"updated, with your answers and cells kept (backup: {backup})"
    marked = [
        str(n) for n, c in enumerate(document["cells"], 1) if CONFLICT in "".join(c["source"])
    ]
    if not marked:
        return outcome
    where = f"Look for {CONFLICT} in cell {', '.join(marked)}."
    return f"{outcome}\n  You and the lesson changed the same lines. {where}"


def _keep_trust(before: dict[str, Any], after: dict[str, Any]) -> None:
    """Sign the new notebook if the old one was signed, or Jupyter would hide its saved charts."""
    skip_unused_formats()
    from nbformat import sign, v4

    notary = sign.NotebookNotary()
    with closing(notary.store):
        if "nbformat" in before and notary.check_signature(v4.to_notebook(before)):
            notary.sign(v4.to_notebook(after))
