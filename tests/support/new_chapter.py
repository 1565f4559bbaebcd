"""A chapter as `bootcamp new` writes it, for tests to edit."""

import pytest

from graders.authoring.scaffold import new_chapter
from graders.course.chapters import Course
from graders.course.settings import Settings


@pytest.fixture
def chapter(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.bootcamp]\n", encoding="utf-8")
    course = Course(tmp_path, Settings())
    new_chapter(course, "ch20")
    return course.chapter("ch20")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
