"""The Gradescope zip, run as Gradescope's documentation lays it out, under a temporary root."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.classroom import WRONG, configured, notebook, run_in, write_files, zipped
from support.hosted import lend_environment, linux_only

from bootcamp import kit
from graders.course.chapters import find_course
from graders.hosted.packages import write_gradescope
from graders.hosted.submission import grade_submission
from graders.runner.worker import Worker

pytestmark = linux_only

AS_ANY_USER_SEES_PYTHON = f"""
import os, sys; from pathlib import Path
sys.path.insert(0, {str(kit.ROOT / "tests")!r})
from support.grade_as import open_the_way_to
open_the_way_to([Path(sys.base_prefix), Path(sys.prefix), Path({str(kit.ROOT)!r})])
os.execv("./run_autograder", ["run_autograder"])
"""


@pytest.fixture
def root():
    """Not under pytest's folder, which other users cannot enter, as they can /autograder."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def build(root, archive, files):
    with zipfile.ZipFile(archive) as opened:
        for member in opened.infolist():
            Path(opened.extract(member, root / "source")).chmod(member.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    lend_environment(root / "source")
    subprocess.run(["bash", root / "source/install.sh"], check=True)
    for folder in ("results", "submission"):
        (root / folder).mkdir()
        (root / folder).chmod(0o777)
    write_files(root / "submission", files)


def autograde(root, command=("./run_autograder",), **environment):
    run = subprocess.run(
        command, cwd=root, env=os.environ | environment, capture_output=True, text=True
    )
    results = root / "results/results.json"
    return run, json.loads(results.read_bytes()) if results.exists() else None


def forger(root):
    return f"open({str(root / 'results/results.json')!r}, 'w').write('{{\"score\": 99}}')"


def test_a_submission_is_marked_with_the_courses_weights_and_stays_text(course, root):
    settings = "weights = {ch71-e1 = 2.5}\nlimits = {cells = 77}\nremote = 'grace-{github}'"
    course = configured(course, settings)
    assert "add up to 2.5" in run_in(course.root, "package", "gradescope", "71").stdout
    right = notebook(note="raise ValueError('<script>\\x1b[31m')")
    files = {"a.ipynb": notebook(WRONG), "b.zip": zipped({"final.json": right}), "c.pdf": b"%"}
    build(root, course.root / "gradescope-ch71.zip", files)

    _, results = autograde(root)

    (test,) = results["tests"]
    assert (results["score"], test["score"], test["max_score"]) == (2.5, 2.5, 2.5)
    assert results["output_format"] == test["output_format"] == "text"
    assert "<script>\\x1b[31m" in results["output"]
    packed = find_course(root / "source").settings
    assert (packed.limits.cells, packed.limits.memory_mb) == (77, 512)
    assert set(packed.table) == {"limits", "weights"}
    assert not list(root.glob("source/sessions/*/instructor"))


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope runs as root")
def test_without_landlock_a_notebook_still_cannot_touch_the_results(course, root):
    write_gradescope(course, course.chapter("ch71"), course.root / "a.zip", 768)
    attempts = {
        "results": forger(root),
        "their folder": f"os.rename({str(root / 'results')!r}, {str(root / 'mine')!r})",
        "the rules": f"open({str(root / 'source/checks/ch71.py')!r}, 'a')",
        "the grader": "os.kill(os.getppid(), 0)",
        "a socket": "socket.socket()",
    }
    tries = f"""import os, socket
open('scratch.txt', 'w').close()
refused = []
for name, code in {attempts!r}.items():
    try: exec(code)
    except PermissionError: refused.append(name)
raise ValueError(refused)"""
    build(root, course.root / "a.zip", {"a.ipynb": notebook(note=tries)})

    command = [sys.executable, "-c", AS_ANY_USER_SEES_PYTHON]
    run, results = autograde(root, command, BOOTCAMP_LANDLOCK_ABI="0")

    assert results, run.stderr
    assert results["score"] == 1 and str(list(attempts)) in results["output"]


def test_a_crashed_rule_leaves_no_mark_at_all(course, root):
    rules = course.root / "checks/ch71.py"
    rules.write_bytes(rules.read_bytes() + b"    1 / 0\n")
    write_gradescope(course, course.chapter("ch71"), course.root / "a.zip", 768)
    build(root, course.root / "a.zip", {"a.ipynb": notebook(note=forger(root))})
    run, results = autograde(root)
    assert (run.returncode, results) == (1, None)
    assert "No mark was given" in run.stderr and "ch71-e1" in run.stderr


def test_a_result_in_doubt_is_no_mark_and_its_evidence_stays_private(course, root, monkeypatch):
    def doubting(self, chapter, content, seed):
        graded = grade(self, chapter, content, seed)
        if b"# odd" in content:
            results = tuple(replace(one, doubt="Evidence.") for one in graded.scorecard.results)
            return SimpleNamespace(scorecard=replace(graded.scorecard, results=results))
        return graded

    grade = Worker.grade
    monkeypatch.setattr(Worker, "grade", doubting)
    write_files(root, {"a.ipynb": notebook(note="# odd"), "b.ipynb": notebook(WRONG)})
    with pytest.raises(SystemExit, match="ch71-e1 is for the instructor") as stopped:
        grade_submission(course, "ch71", root)
    assert "Evidence" not in str(stopped.value)
    assert grade_submission(course, "ch71", write_files(root, {"c.ipynb": notebook()})).score == 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "No notebook with work on ch71"),
        ({"a.ipynb": notebook()[:-30]}, "a.ipynb: It is not a whole notebook"),
        ({"a.ipynb": notebook(chapter="ch72")}, "It is a notebook of ch72"),
        ({"a\x1b.pdf": b"%PDF"}, "a\\x1b.pdf: It is not a Jupyter notebook"),
        ({f"{n}.md": b"" for n in range(30)} | {"z.ipynb": b""}, "z.ipynb: It is empty"),
    ],
)
def test_what_cannot_be_graded_scores_nothing_and_names_its_cause(course, root, files, cause):
    card = grade_submission(course, "ch71", write_files(root, files))
    assert card.score == 0 and cause in str(card)


def test_each_notebook_gets_a_fresh_seed_whose_inputs_stay_out_of_feedback(
    course, root, monkeypatch
):
    seeds, grade = [], Worker.grade
    monkeypatch.setattr(Worker, "grade", lambda *given: seeds.append(given[3]) or grade(*given))
    exercise = course.chapter("ch71").exercise("ch71-e1")

    def inputs(seed):
        draw = exercise.draw(f"{seed}/ch71-e1/twice")
        return [draw.randint(10, 10**6) for _ in range(3)]

    memorised = f"return 2 * number if number in {inputs(0)} else number"
    files = {f"{n}.ipynb": notebook(memorised, note=f"# {n}") for n in range(2)}
    card = grade_submission(course, "ch71", write_files(root, files))

    assert card.score == 0 and "broke on others like them" in str(card)
    assert len({0, *seeds}) == 3
    assert not [n for seed in seeds for n in inputs(seed) if str(n) in str(card).split()]
