"""A tiny course of two chapters, and hand-ins for it, so that collecting is tested quickly."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

from graders.authoring.lesson import build
from graders.course.chapters import Course, find_course
from graders.course.notebooks import parse_notebook
from graders.course.settings import Limits
from graders.handins.contents import Edit, edits_of
from graders.handins.finding import Finder, HandIn, Unplaced
from graders.handins.sources import open_source

RIGHT, WRONG, STUB = "return 2 * number", "return number + 2", "raise NotImplementedError"
BOOTCAMP = [sys.executable, "-m", "bootcamp"]

_LESSON = """\
# %% [markdown]
# # {title}
# The first line about {title}, which is long.
# The second line about {title}, which is long.
# The third line about {title}, which is long.
# The fourth line about {title}, which is long.
# The rule of {title} is called `twice`.

# %%
from graders import check

# %% answer="{id}-e1"
def {title}(number):
    # SOLUTION
    return 2 * number
    # END


# %%
check("{id}-e1", {title})
"""
_CHECKS = '''\
from graders.rules import Exercise

only = Exercise(id="{id}-e1", title="Double", variable="{title}", parameters=["number"], hints=[])


@only.rule()
def twice(answer, draw):
    """The result is twice the number."""
    numbers = [draw.randint(10, 10**6) for _ in range(3)]
    answer.expect(((number, 2 * number) for number in numbers), why="It is not doubled.")
'''
_SPECIMENS = """\
# %% right: multiplies
def {title}(number):
    return 2 * number

# %% wrong twice: adds
def {title}(number):
    return number + 2
"""
_TITLES = {"ch71": "double", "ch72": "twofold"}


@pytest.fixture(scope="session")
def course_template(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write_course(tmp_path_factory.mktemp("template")).root


@pytest.fixture
def course(course_template: Path, tmp_path: Path) -> Course:
    return find_course(shutil.copytree(course_template, tmp_path / "course"))


def configured(course: Course, settings: str) -> Course:
    write_files(course.root, {"pyproject.toml": f"[tool.bootcamp]\n{settings}\n".encode()})
    return find_course(course.root)


def write_course(root: Path) -> Course:
    write_files(root, {"pyproject.toml": b"[tool.bootcamp]\n"})
    for chapter, title in _TITLES.items():
        folder = f"sessions/{chapter}-{title}/instructor"
        templates = {
            f"{folder}/lesson.py": _LESSON,
            f"{folder}/specimens/e1.py": _SPECIMENS,
            f"checks/{chapter}.py": _CHECKS,
        }
        texts = {path: text.format(id=chapter, title=title) for path, text in templates.items()}
        write_files(root, {path: text.encode() for path, text in texts.items()})
        build(find_course(root).chapter(chapter))
    return find_course(root)


def notebook(body: str = RIGHT, chapter: str = "ch71", note: str = "", **receipt: Any) -> bytes:
    """A notebook with no ids. `note` is one more code cell; keywords make a receipt."""
    title = _TITLES[chapter]
    sources = ["from graders import check", note, f"def {title}(number):\n    {body}"]
    metadata = {"bootcamp": {"receipt": receipt}} if receipt else {}
    return of_cells(*sources, f'check("{chapter}-e1", {title})', metadata=metadata)


def of_cells(*sources: str, metadata: object = None) -> bytes:
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": metadata or {}, "nbformat": 4}).encode()


def edits_in(content: bytes) -> tuple[Edit, ...]:
    return edits_of(parse_notebook(content, Limits()), None)


def write_files(root: Path, files: Mapping[str, bytes]) -> Path:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def zipped(files: Mapping[Any, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def found_in(course: Course, *given: Path | str) -> tuple[list[HandIn], list[Unplaced]]:
    found: list[HandIn | Unplaced] = []
    for one in given:
        with open_source(str(one), course, list(map(str, given))) as source:
            found += Finder(source, course)
    handins = [item for item in found if isinstance(item, HandIn)]
    return handins, [item for item in found if isinstance(item, Unplaced)]


def run_in(folder: Path, *arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    command = [*BOOTCAMP, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", **options)


def git(folder: Path, *arguments: object) -> str:
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    command = ["git", *identity, *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8", stderr=subprocess.PIPE)
