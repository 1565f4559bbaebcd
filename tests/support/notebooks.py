"""Making notebooks for tests out of a chapter's real lesson."""

import copy
import json
import runpy
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from bootcamp import kit
from graders import live
from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import find_course
from graders.rules import missing_data

COURSE = find_course(kit.ROOT)
CHAPTER_IDS = [chapter.id for chapter in COURSE.chapters()]


@cache
def lacks_data(name):
    """Why this chapter cannot be graded here, if it is a chapter and it cannot."""
    return missing_data(COURSE.chapter(name).exercises()) if name in CHAPTER_IDS else ""


def gradable_chapters():
    return [chapter for chapter in COURSE.chapters() if not lacks_data(chapter.id)]


def chapter_with(name="ch09", **limits):
    chapter = COURSE.chapter(name)
    settings = replace(chapter.settings, limits=replace(chapter.settings.limits, **limits))
    return replace(chapter, settings=settings)


@cache
def _lesson(name, solved):
    return lesson_notebook(COURSE.chapter(name), solved=solved)


def lesson(name="ch09", solved=True):
    return copy.deepcopy(_lesson(name, solved))


def solved_variables(name):
    """What a chapter's solved lesson defines, from running it here with its checks switched off."""
    with mock.patch.object(live, "hand_over", lambda exercise, answer: None):
        return SimpleNamespace(**runpy.run_path(str(COURSE.chapter(name).lesson)))


def code(source):
    return {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }


def notebook(*sources):
    cells = [code(source) for source in sources]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def position(document, cell_id):
    return [cell.get("id") for cell in document["cells"]].index(cell_id)


def as_bytes(document):
    return json.dumps(document, indent=1).encode()


def save(document, path):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(document))
    return path


def statuses(scorecard):
    return {result.id: result.status for result in scorecard.results}


def bootcamp(*arguments, **options):
    """Run the real command."""
    command = [sys.executable, "-m", "bootcamp", *map(str, arguments)]
    options = {"encoding": "utf-8", "cwd": kit.ROOT, **options}
    return subprocess.run(command, capture_output=True, check=False, **options)
