"""`build` and `audit`, on a chapter that `new` wrote."""

import pytest
from support.new_chapter import edit
from support.notebooks import bootcamp

from bootcamp.errors import InputError
from graders.authoring.lesson import build, is_built
from graders.course.notebooks import read_notebook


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


SECOND = '\nother = Exercise(id="ch20-e1", title="", variable="other", hints=[])\n@middle.rule()'


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("rules", "= Exercise(", "= Exercize(", "ch20.py, line 7: NameError"),
        ("rules", "Draw) -> None:", "Draw)", "ch20.py, line 18: SyntaxError"),
        ("rules", 'id="ch20-e1"', 'id="ch02-e1"', "should read 'ch20-eN'"),
        ("rules", "\n@middle.rule()", SECOND, "two exercises have the id 'ch20-e1'"),
        ("rules", 'variable="median"', 'variable="medain"', "does not define `medain`"),
        ("specimens", "sum(left) /", "sum(left /", "'trims both ends' of ch20-e1 has a syntax"),
        ("specimens", "median = s", "medain = s", "upper middle' of ch20-e1 does not define"),
        ("specimens", "= statistics.median_low", "= low", "raised NameError"),
        ("specimens", "wrong even: rounds", "wrong evn: rounds", "Its rules are: odd, even"),
        ("lesson", 'answer="ch20-e1"', 'answer="ch20-e2"', "names 'ch20-e2', but the rules"),
        ("lesson", 'check("ch20-e1"', 'check("ch20-e2"', "names 'ch20-e2', but the rules"),
        ("lesson", 'check("ch20-e1", median)', "median", 'never calls check("ch20-e1"'),
    ],
)
def test_an_authors_slip_is_named_without_a_traceback(chapter, file, old, new, said):
    paths = {
        "rules": chapter.own_checks / "ch20.py",
        "specimens": chapter.specimens / "e1.py",
        "lesson": chapter.lesson,
    }
    edit(paths[file], old, new)
    done = bootcamp("audit", "--seeds", 1, cwd=chapter.folder)
    assert done.returncode
    assert said in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_a_solution_whose_markers_are_misspelt_is_not_built_into_the_starter(chapter):
    edit(chapter.lesson, "# SOLUTION", "# Solution")
    edit(chapter.lesson, "# END", "# End")
    with pytest.raises(InputError, match="students would be given all of it"):
        build(chapter)
    assert "sorted" not in chapter.starter.read_text(encoding="utf-8")


def test_init_hands_out_neither_an_unbuilt_lesson_nor_rules_that_do_not_load(chapter, tmp_path):
    def complaint():
        return bootcamp("init", tmp_path / "class", "--chapters", 20, cwd=tmp_path).stderr

    edit(chapter.lesson, "a long way", "far")
    assert "bootcamp build ch20" in complaint()
    build(chapter)
    edit(chapter.own_checks / "ch20.py", "title=", "titel=")
    assert "The rules of ch20 do not load" in complaint()
    assert not (tmp_path / "class").exists()
