"""A corrected lesson reaches a notebook that a student has worked in, and nothing is lost."""

import json
import random
import re
import shutil
import tomllib

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from support import released
from support.notebooks import COURSE, as_bytes, bootcamp, code, lesson, position, save

from bootcamp import kit
from graders.authoring.class_folder import init_course
from graders.authoring.corrections import CONFLICT, merged, merged_text
from graders.course.chapters import find_course
from graders.course.health import ailments
from graders.course.notebooks import parse_notebook
from graders.course.settings import Limits

STARTER = 'LIMIT = 2\n\ndef f(x):\n    """Dobule."""\n    raise NotImplementedError'


def parsed(content):
    return parse_notebook(content, Limits())


@pytest.mark.parametrize("seed", range(60))
def test_a_merge_keeps_every_edit_in_order_and_brings_in_every_correction(seed):
    draw = random.Random(seed)

    def changed(cells, mark, keep_id):
        result = []
        for cell in cells:
            name = f"{mark}{cell['id']}"
            edited = {**cell, "source": name, "id": cell["id"] if keep_id else name}
            added = {**code(f"{name}+"), "id": f"{name}-added"}
            result += draw.choice([[cell], [cell], [], [edited], [cell, added]])
        return result

    old = [{**code(f"old{n}"), "id": str(n)} for n in range(8)]
    new, mine = changed(old, "new", keep_id=False), changed(old, "mine", keep_id=True)
    if seed % 3 == 0:
        draw.shuffle(mine)
    versions = (parsed(as_bytes({"cells": cells, "metadata": {}})) for cells in (old, new, mine))
    result = merged(*versions)["cells"]

    def marked(cells, mark):
        return re.findall(rf"{mark}\d\+?", " ".join(map(words_of, cells)))

    def words_of(cell):
        return re.sub(r"The lesson had:\n.*", "", "".join(cell["source"]))

    assert marked(result, "mine") == marked(mine, "mine")
    assert sorted(marked(result, "new")) == sorted(marked(new, "new"))
    assert set(marked(result, "old")) == set(marked(new, "old")) & set(marked(mine, "old"))
    assert len({cell["id"] for cell in result}) == len(result)


def test_a_fix_to_given_code_reaches_an_edited_answer():
    fixed = STARTER.replace("= 2", "= 20").replace("Dobule", "Double")
    answer = ("raise NotImplementedError", "y = 2 * x\n    return y")
    assert merged_text(STARTER, fixed, STARTER.replace(*answer), "code") == fixed.replace(*answer)


def test_a_real_conflict_runs_the_students_line_and_says_what_the_lesson_has():
    mine = STARTER.replace("= 2", "= 3")
    result = merged_text(STARTER, STARTER.replace("= 2", "= 20"), mine, "code")
    assert result.startswith(f"{mine}\n\n# {CONFLICT}") and "#     LIMIT = 20" in result
    exec(result, variables := {})
    assert variables["LIMIT"] == 3


def test_a_merge_never_turns_python_into_a_syntax_error():
    old, new = "a = [\n    1,\n]", "a = {\n    1: 2,\n}"
    mine = "a = [\n    1,\n    3,\n]"
    assert merged_text(old, new, mine, "code").startswith(f"{mine}\n\n# {CONFLICT}")


@pytest.mark.parametrize("seed", range(40))
def test_inside_a_cell_every_line_that_either_side_wrote_survives(seed):
    draw = random.Random(seed)
    old = [f"old{n}" for n in range(8)]

    def changed(mark):
        choices = ([[line], [line], [line], [], [mark + line], [line, mark + line]] for line in old)
        return [line for ways in choices for line in draw.choice(ways)]

    new, mine = changed("new"), changed("mine")
    result = merged_text(*map("\n".join, (old, new, mine)), "code")
    assert re.findall("(?m)^mine.*", result) == [line for line in mine if "mine" in line]
    assert set(re.findall("new.*", result)) == {line for line in new if "new" in line}
    assert set(old) & set(new) & set(mine) <= set(result.split("\n"))


@pytest.fixture
def chapter(tmp_path, monkeypatch):
    """Chapter 9, solved, in a folder whose lesson has a slip that the kit has since mended."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    list(init_course(tmp_path / "class", ["9"], COURSE))
    chapter = find_course(tmp_path / "class").chapter("ch09")
    for document, path in ((lesson(solved=False), chapter.starter), (lesson(), chapter.notebook)):
        cell = document["cells"][2]
        cell |= {"id": "ch09-old", "source": ["import tpyo\n", *cell["source"]]}
        cell["source"] += ["\nimport statistics"] if path == chapter.notebook else []
        save(document, path)
    return chapter


def update(chapter):
    return next(init_course(chapter.folder.parents[1], ["9"], COURSE))


def test_a_corrected_cell_that_the_student_touched_is_not_doubled(chapter):
    update(chapter)
    expected = lesson()
    expected["cells"][2]["source"] += ["\nimport statistics"]
    assert parsed(chapter.notebook.read_bytes()).sources() == parsed(as_bytes(expected)).sources()
    assert update(chapter) == "ch09: up to date"


def test_a_correction_comes_again_after_an_open_tab_saves_the_old_notebook_back(chapter):
    old = json.loads(chapter.notebook.read_bytes())
    update(chapter)
    old["cells"].append(code("later_work = 1"))
    save(old, chapter.notebook)
    course = find_course(chapter.folder)
    assert "saved over the corrected" in ailments(course, [chapter])[0].problem
    assert "updated" in update(chapter)
    text = chapter.notebook.read_text("utf-8")
    assert "tpyo" not in text and "later_work" in text and not ailments(course, [chapter])


def test_a_notebook_that_lost_its_cell_ids_is_merged_too(chapter):
    mine = json.loads(chapter.notebook.read_bytes())
    answer = position(mine, "ch09-e2")
    for cell in mine["cells"]:
        del cell["id"]
    save(mine, chapter.notebook)
    update(chapter)
    cells = parsed(chapter.notebook.read_bytes()).cells
    assert len(cells) == len(mine["cells"]) and "tpyo" not in cells[2].source
    assert cells[answer].source == "".join(mine["cells"][answer]["source"])


@pytest.mark.parametrize("trusted", [True, False])
def test_a_notebook_is_as_trusted_after_a_merge_as_before(chapter, trusted):
    if trusted:
        NotebookNotary().sign(nbformat.read(chapter.notebook, 4))
    update(chapter)
    assert NotebookNotary().check_signature(nbformat.read(chapter.notebook, 4)) == trusted


def test_notes_in_a_chapters_readme_stay_as_a_correction_arrives(chapter):
    readme = chapter.folder / "README.md"
    new = readme.read_text("utf-8")
    chapter.starter.with_name("README.md").write_text(f"Tpyo\n{new}", "utf-8")
    readme.write_text(f"Tpyo\n{new}\nMy notes.\n", "utf-8")
    update(chapter)
    update(chapter)
    assert readme.read_text("utf-8") == f"{new}\nMy notes.\n"


@pytest.mark.parametrize("name", released.CHAPTER_IDS)
def test_a_folder_of_the_first_release_is_upgraded_with_its_marks(name, tmp_path):
    old = released.chapter(name)
    folder = tmp_path / "sessions" / old.folder.name
    shutil.copytree(old.folder, folder, ignore=shutil.ignore_patterns("instructor"))
    save(released.lesson(name), folder / "notebook.ipynb")
    template = released.tree() / "graders/classroom/templates/pyproject.toml.txt"
    project = template.read_text("utf-8").replace("{version}", "0.1.0+k0123456789")
    project = project.replace("{tested}", kit.TESTED_UNTIL)
    (tmp_path / "pyproject.toml").write_text(project, "utf-8")

    list(init_course(tmp_path, [name], COURSE))
    list(init_course(tmp_path / "new", [name], COURSE))

    upgraded, new = (
        tomllib.loads((f / "pyproject.toml").read_text("utf-8"))
        for f in (tmp_path, tmp_path / "new")
    )
    assert upgraded == new
    scorecard = json.loads(bootcamp("check", name, "--json", cwd=tmp_path).stdout)
    assert (scorecard["score"], scorecard["problems"]) == (scorecard["max_score"], [])
