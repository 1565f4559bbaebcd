"""`collect`, `regrade` and `demo`, with real kernels."""

import json
import os
import shutil
import sys

import pytest
from support.classroom import RIGHT, STUB, WRONG, configured, notebook, run_in, write_files, zipped

from bootcamp.cli.collecting import collect
from bootcamp.errors import InputError
from graders.course.notebooks import parse_notebook
from graders.gradebook.demo import generate_class

# The sandbox has tests of its own, and these are to pass on every platform.
QUICKLY = ("--no-sandbox", "--jobs=1")


def marks(course, *options):
    rows = json.loads(run_in(course.root, "export", "--format=json", *options).stdout)
    return {(row["student"], row["chapter"]): row["score"] for row in rows}


def test_a_class_is_graded_once_and_a_worse_attempt_costs_nothing(course):
    files = {
        "Ada/ch71.ipynb": notebook(RIGHT, student="ada"),
        "bo/ch71.ipynb": notebook(RIGHT, student="ada"),
        "bo/ch71 (1).ipynb": notebook(WRONG, "ch72", score=1),
        "cy/ch71.ipynb": b"",
    }
    write_files(course.root / "in", files)
    first = run_in(course.root, "collect", "in", *QUICKLY)
    assert first.returncode == 0 and "Graded 2 of 2" in first.stderr
    assert first.stdout.splitlines()[-6:] == [
        "student  ch71  ch72  flags",
        "Ada      1/1   -",
        "bo       1/1   0/1   name mismatch, overclaimed",
        "cy       0/1   -     unreadable",
        "",
        "Found 4 hand-ins and ran 2 notebooks. The gradebook holds 3 students.",
    ]
    write_files(course.root, {"more.zip": zipped({"ada/x.ipynb": notebook(WRONG, "ch72")})})
    write_files(course.root, {"in/Ada/ch71.ipynb": notebook(STUB), "bad.zip": b"PK"})
    second = run_in(course.root, "collect", "bad.zip", "in", "more.zip", *QUICKLY)
    assert second.returncode == 2 and "bad.zip: The zip is damaged" in second.stdout
    assert "ran 1 notebook." in second.stdout
    configured(course, "weights.ch71-e1 = 2.5")
    assert marks(course) == {
        **{("Ada", "ch71"): 2.5, ("Ada", "ch72"): 0, ("bo", "ch71"): 2.5},
        **{("bo", "ch72"): 0, ("cy", "ch71"): 0},
    }


def test_a_corrected_rule(course):
    rules = course.root / "checks/ch71.py"
    correct = rules.read_text(encoding="utf-8")
    rules.write_text(correct.replace("2 * number", "number + 2 + 0"), encoding="utf-8")
    bodies = {"ada": RIGHT, "bo": WRONG, "cy": STUB}
    write_files(course.root / "in", {f"{name}/a.ipynb": notebook(b) for name, b in bodies.items()})
    run_in(course.root, "collect", "in", *QUICKLY)
    shutil.copy(course.root / "gradebook.sqlite", course.root / "copy.sqlite")
    rules.write_text(correct, encoding="utf-8")
    changes = ["ada      ch71     0/1     1/1", "bo       ch71     1/1     0/1"]

    dry = run_in(course.root, "regrade", "--dry-run", *QUICKLY).stdout
    assert "2 marks would change" in dry and dry.splitlines()[-2:] == changes
    assert list(marks(course).values()) == [0, 1, 0]
    real = run_in(course.root, "regrade", *QUICKLY).stdout
    assert "Ran 0 notebooks" in real and real.splitlines()[-2:] == changes
    assert list(marks(course).values()) == [1, 0, 0]

    again = run_in(course.root, "collect", "in/cy", "--gradebook=copy.sqlite", *QUICKLY).stdout
    assert "The rules have changed" in again and "\n".join(changes) in again


def test_a_mistyped_source_makes_no_gradebook(course):
    done = run_in(course.root, "collect", "submisions")
    assert done.returncode == 2 and "'submisions'" in done.stderr
    assert not list(course.root.glob("gradebook*"))


def test_the_demo_keeps_to_its_own_folder(course):
    done = run_in(course.root, "demo", "ch71", "--students=2", "--into=shown", "--jobs=1")
    assert done.returncode == 0 and "notes.txt: It is not a Jupyter notebook" in done.stdout
    assert all(
        f in done.stdout for f in ("name mismatch", "overclaimed", "untouched", "unreadable")
    )
    assert len(marks(course, "--gradebook=shown/demo.sqlite")) == 9
    assert not list(course.root.glob("gradebook*"))
    assert "not empty" in run_in(course.root, "demo", "ch71", "--into=shown").stderr
    shutil.rmtree(course.chapter("71").lesson.parent)
    assert "ch71-double/instructor/" in run_in(course.root, "demo", "ch71").stderr


def test_a_generated_class_is_seeded_and_distinct(course):
    chapter = course.chapter("71")
    one, same, other = (dict(generate_class(chapter, 30, seed)) for seed in (1, 1, 2))
    assert one == same != other
    notebooks = (parse_notebook(content, course.settings.limits) for content in one.values())
    assert len({tuple(found.sources()) for found in notebooks}) == 30
    assert all(any(body.encode() in file for file in one.values()) for body in (RIGHT, WRONG))


def test_a_grade_is_reused_only_under_the_packages_that_made_it(course, tmp_path):
    (packages := tmp_path / "site-packages").mkdir()
    environment = {"env": os.environ | {"PYTHONPATH": str(packages)}}
    write_files(course.root, {"in/ada/a.ipynb": notebook("import two; return two.TWO * number")})
    run_in(course.root, "collect", "in", *QUICKLY, **environment)
    assert marks(course) != {("ada", "ch71"): 1}
    write_files(packages, {"two.py": b"TWO = 2"})
    for options, ran in (
        ([], 1),
        ([], 0),
        (["--force", "--dry-run"], 1),
        (["--force"], 1),
        ([], 0),
    ):
        assert (
            f"Ran {ran} "
            in run_in(course.root, "regrade", *options, *QUICKLY, **environment).stdout
        )
        assert marks(course) == {("ada", "ch71"): 1}


@pytest.mark.parametrize(
    ("system", "way"), [("win32", "wsl --install"), ("darwin", "package actions")]
)
def test_another_system_is_told_the_way_to_a_confined_run(course, monkeypatch, system, way):
    monkeypatch.chdir(course.root)
    monkeypatch.setattr(sys, "platform", system)
    with pytest.raises(InputError, match=way):
        collect(["sessions"])
    assert not list(course.root.glob("gradebook*"))
