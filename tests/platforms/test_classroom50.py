"""The Classroom 50 bundle, run as that platform's runner does: in the student's checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from support.classroom import configured, notebook, run_in, write_files
from support.hosted import lend_environment, linux_only

from bootcamp.errors import InputError
from graders.hosted.packages import write_classroom50

RUNNER = {
    "CLASSROOM": "agents",
    "ASSIGNMENT": "week-3",
    "SUBMISSION_TAG": "submit/2027-03-01T10-00-00Z-a1b2c3d",
    "COMMIT_URL": "https://example.com/commit",
    "RELEASE_URL": "https://example.com/release",
    "REVIEW_URL": "https://example.com/review",
}
LARGEST_BUNDLE = 10 * 2**20


@linux_only
def test_a_whole_course_folder_is_marked_and_its_text_stays_text(course, tmp_path):
    course = configured(course, "weights = {ch71-e1 = 3.0}")
    bundle, checkout = tmp_path / "week-3", tmp_path / "agents-week-3-ada"
    assert run_in(course.root, "package", "classroom50", "ch71", "--output", bundle).returncode == 0
    assert sum(p.stat().st_size for p in bundle.rglob("*")) < LARGEST_BUNDLE
    lend_environment(bundle)
    shutil.copytree(course.root, checkout)
    markup = "raise ValueError('```\\n\\n# Full marks <img src=x> @staff\\n::error::no')"
    shadow = b"raise SystemExit('the checkout was imported')"
    files = {"sessions/ch71-double/notebook.ipynb": notebook(note=markup), "json.py": shadow}
    write_files(checkout, files | {"pip.py": shadow, "checks/ch71.py": shadow})

    command = [sys.executable, bundle / "autograder.py"]
    run = subprocess.run(command, cwd=checkout, env=os.environ | RUNNER, capture_output=True)

    assert run.returncode == 0, run.stderr
    assert b"::error" not in run.stdout + run.stderr
    result = json.loads((checkout / "result.json").read_bytes(), parse_float=str)
    assert result.pop("datetime").endswith("Z")
    assert result == {
        "schema": "classroom50/result/v1",
        "classroom": "agents",
        "assignment": "week-3",
        "submission": RUNNER["SUBMISSION_TAG"],
        "commit": RUNNER["COMMIT_URL"],
        "release": RUNNER["RELEASE_URL"],
        "review": RUNNER["REVIEW_URL"],
        "score": 3,
        "max-score": 3,
        "tests": [{"test-name": "ch71-e1: Double", "passed": True, "score": 3, "max-score": 3}],
    }
    blocks = MarkdownIt().parse((checkout / "release-body.md").read_text(encoding="utf-8"))
    assert [block.type for block in blocks if "Full marks" in block.content] == ["code_block"]


@linux_only
@pytest.mark.parametrize(
    ("broken", "fault"), [("checks/ch71.py", b"    1 / 0\n"), ("install.sh", b"exit 1\n")]
)
def test_when_the_grader_fails_the_release_says_that_there_is_no_mark(
    course, tmp_path, broken, fault
):
    write_classroom50(course, course.chapter("ch71"), bundle := tmp_path / "week-3")
    lend_environment(bundle)
    kept = (bundle / broken).read_bytes() if broken.endswith(".py") else b""
    (bundle / broken).write_bytes(kept + fault)
    left = {"result.json": b'{"score": 1}', "release-body.md": b"Full marks"}
    checkout = write_files(tmp_path / "ada", {"a.ipynb": notebook(), **left})

    command = [sys.executable, bundle / "autograder.py"]
    run = subprocess.run(command, cwd=checkout, env=os.environ | RUNNER, capture_output=True)

    assert run.returncode == 1 and not (checkout / "result.json").exists()
    assert (b"the student is not at fault" in run.stderr) == bool(kept)
    assert (checkout / "release-body.md").read_text(encoding="utf-8") == (
        "### No mark\n\n"
        "This run gave no mark, and 0/0 is not one. Your instructor's own run will decide.\n"
    )


def test_a_fraction_of_a_mark_is_refused(course, tmp_path):
    course = configured(course, "weights = {ch71-e1 = 0.5}")
    with pytest.raises(InputError, match="only whole marks"):
        write_classroom50(course, course.chapter("ch71"), tmp_path / "out")


def test_a_package_never_overwrites_another_project_and_drops_its_own_stale_files(course, tmp_path):
    chapter, before = course.chapter("ch71"), (course.root / "pyproject.toml").read_bytes()
    with pytest.raises(InputError, match="Name a new folder"):
        write_classroom50(course, chapter, course.root)
    assert (course.root / "pyproject.toml").read_bytes() == before

    write_classroom50(course, chapter, out := tmp_path / "out")
    write_files(out, {"checks/ch71/__init__.py": b"", "kit/bootcamp-0.whl": b"", "notes": b"mine"})
    write_classroom50(course, chapter, out)
    assert not (out / "checks/ch71").exists() and len(list(out.glob("kit/*"))) == 1
    assert (out / "notes").read_bytes() == b"mine"
