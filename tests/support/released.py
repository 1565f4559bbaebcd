"""The files of the first release, from git's history."""

import io
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import pytest

from bootcamp import kit
from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import Course
from graders.course.settings import Settings

COMMIT = "c08af5d"
CHAPTER_IDS = [f"ch{number:02}" for number in range(7, 16)]


@cache
def _unpacked():
    try:
        command = ["git", "-C", kit.ROOT, "archive", "--format=zip", COMMIT]
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"needs git's history, back to {COMMIT}")
    folder = tempfile.TemporaryDirectory()
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder.name)
    return folder


def tree():
    """A folder that holds the release's whole checkout, until the tests end."""
    return Path(_unpacked().name)


def chapter(name):
    """The release's lesson, starter and specimens. Its `exercises()` are today's."""
    return Course(tree(), Settings()).chapter(name)


def lesson(name, solved=True):
    return lesson_notebook(chapter(name), solved=solved)
