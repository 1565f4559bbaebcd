"""`build` and `audit`, on a chapter that `new` wrote."""

import pytest
from support.notebooks import bootcamp

from bootcamp.errors import InputError
from graders.authoring.build import build, is_built
from graders.authoring.scaffold import new_chapter
from graders.course.chapters import Course
from graders.course.notebooks import read_notebook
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


def ids(chapter):
    return [cell.id for cell in read_notebook(chapter.starter, chapter.settings.limits).cells]


def test_a_correction_changes_one_id_and_spares_a_learners_notebook(chapter):
    before = ids(chapter)
    edit(chapter.notebook, "raise NotImplementedError", "return 1")
    assert is_built(chapter)
    edit(chapter.lesson, "a long way", "far")
    assert not is_built(chapter)
    assert "left alone" in build(chapter)
    assert (ids(chapter)[0] != before[0], ids(chapter)[1:]) == (True, before[1:])
    assert "return 1" in chapter.notebook.read_text(encoding="utf-8")
    assert "sorted" not in chapter.starter.read_text(encoding="utf-8")


def test_a_solution_that_is_never_closed_stops_the_build(chapter):
    edit(chapter.lesson, "    # END\n", "")
    with pytest.raises(InputError, match="stray '# SOLUTION'"):
        build(chapter)


def test_the_audit_names_each_kind_of_fault(chapter):
    specimens = chapter.specimens / "e1.py"
    edit(specimens, "right: trims both ends", "wrong odd: trims both ends")
    edit(specimens, "wrong odd: takes the mean", "right: takes the mean")
    edit(specimens, "wrong even", "wrong odd")
    edit(chapter.lesson, "`odd`", "odd")
    edit(
        chapter.own_checks / "ch20.py", 'below it.",', 'below it.", equal=lambda a, b: a - b == 0,'
    )
    done = bootcamp("audit", "--seeds", 6, cwd=chapter.folder)
    assert done.returncode == 1
    for fault in [
        "'takes the mean' does not pass",
        "'trims both ends' does not break odd",
        "no specimen breaks even",
        "does not state `odd`",
        "a rule crashes",
    ]:
        assert fault in done.stdout
