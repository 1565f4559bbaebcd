import json
import os

import pytest
from support.mishaps import CHECK, IMPORT, UNREADABLE
from support.notebooks import COURSE, bootcamp, code, lesson, notebook, position, save


@pytest.mark.parametrize("name", ["9", "CH09"])
def test_a_fresh_notebook_reads_not_attempted(name):
    done = bootcamp("check", name, "--notebook", COURSE.chapter("ch09").starter)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.count("not attempted") == 4


def test_a_solved_notebook_passes_and_is_left_as_it_was(tmp_path):
    path = save(lesson(), tmp_path / "été 2027" / "mine.ipynb")
    before = path.read_bytes()
    done = bootcamp("check", "ch09", "--notebook", path, "--json")
    scorecard = json.loads(done.stdout)
    assert done.returncode == 0
    assert list(scorecard) == ["chapter", "score", "max_score", "exercises", "problems"]
    assert (scorecard["score"], scorecard["max_score"], scorecard["problems"]) == (2, 2, [])
    assert scorecard["exercises"][1] == {
        "id": "ch09-e2",
        "status": "passed",
        "required": True,
        "score": 1,
        "max_score": 1,
        "broken": [],
    }
    assert [p.read_bytes() for p in path.parent.iterdir()] == [before]


def test_runs_print_the_same_json_forked_or_spawned(tmp_path):
    document = lesson()
    wrong = "def redact(event): return {**event, 'seen': {'a', 'b', 'c'}}"
    document["cells"][position(document, "ch09-e2")] = code(wrong)
    document["cells"] += [
        code("raise ValueError(object(), set('abcdef'))"),
        code("import os; open(os.path.abspath('gone.txt'))"),
    ]
    path = save(document, tmp_path / "n.ipynb")
    environments = [os.environ, os.environ, os.environ | {"BOOTCAMP_KERNEL": "spawn"}]
    printed = {
        bootcamp("check", "ch09", "--notebook", path, "--json", env=env).stdout
        for env in environments
    }
    [text] = printed
    assert len(json.loads(text)["problems"]) >= 2


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_gets_one_line(tmp_path, cause):
    (path := tmp_path / "n.ipynb").write_bytes(UNREADABLE[cause])
    done = bootcamp("check", "ch09", "--notebook", path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_a_wrong_name_lists_the_chapters():
    done = bootcamp("check", "ch99")
    assert done.returncode == 2
    assert "ch09 (Trace and evaluate)" in done.stderr


def test_output_survives_a_cp1252_console_and_holds_no_escape_codes(tmp_path):
    answer = "def redact(event): raise ValueError('é 漢 \\x1b[2J \\ud800')"
    path = save(notebook(IMPORT, answer, CHECK), tmp_path / "n.ipynb")
    console = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = bootcamp("check", "ch09", "--notebook", path, env=console, encoding="cp1252")
    assert (done.returncode, done.stderr) == (1, "")
    assert r"é \u6f22 \x1b[2J" in done.stdout


def test_settings_weigh_exercises_and_set_limits(tmp_path):
    settings = '[tool.bootcamp]\nweights = {"ch09-e2" = 3}\nlimits = {cell_seconds = 1.5}\n'
    (tmp_path / "pyproject.toml").write_text(settings, encoding="utf-8")
    document = lesson()
    document["cells"].append(code("while True: pass"))
    path = save(document, tmp_path / "n.ipynb")
    done = bootcamp("check", "ch09", "--notebook", path, cwd=tmp_path)
    assert "ch09: 4/4" in done.stdout
    assert "limit of 1.5 s" in done.stdout
