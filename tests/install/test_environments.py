"""Every lesson in two other environments: Colab's packages, and the oldest that the kit allows.

These install for real, so they need `BOOTCAMP_INSTALL=1`.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import lab
from support.hosted import slow_install
from support.notebooks import CHAPTER_IDS, COURSE, lesson, notebook, save

from bootcamp import kit
from bootcamp.views.attempts import NOT_DRAWN
from graders.authoring.class_folder import init_course

pytestmark = slow_install
COLAB = Path(__file__).with_name("colab.txt")


def run(*command, cwd=None):
    environment = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYTHONPATH")}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def execute(python, document, folder):
    """Run a notebook with the environment's own kernel and client, and return its outputs."""
    script = (
        "import nbclient, nbformat; book = nbformat.read('in.ipynb', 4); "
        "nbclient.execute(book, kernel_name='python3'); nbformat.write(book, 'out.ipynb')"
    )
    save(document, folder / "in.ipynb")
    run(python, "-c", script, cwd=folder)
    cells = json.loads((folder / "out.ipynb").read_bytes())["cells"]
    return [output for cell in cells for output in cell.get("outputs", ())]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    list(init_course(folder, ["ch09"], COURSE))
    return next(folder.glob("kit/*.whl"))


@pytest.fixture(scope="module")
def colab(tmp_path_factory, wheel):
    """The kit is put there by a lesson's own first cell, from a wheel that a browser renamed."""
    folder = tmp_path_factory.mktemp("colab")
    run("uv", "venv", "--seed", "--python", "3.13", folder / "env")
    python = folder / "env/bin/python"
    # That psutil is older than its wheels for Python 3.13 and Arm, so it may be compiled.
    run("uv", "pip", "install", "--no-config", "--python", python, "-r", COLAB)
    before = set(run(python, "-m", "pip", "freeze").split("\n"))
    shutil.copyfile(wheel, folder / "bootcamp-0.1.0 k (1).whl")
    first = next(cell for cell in lesson()["cells"] if cell["cell_type"] == "code")
    assert "Ready." in json.dumps(execute(python, notebook("".join(first["source"])), folder))
    assert before < set(run(python, "-m", "pip", "freeze").split("\n"))
    return python


@pytest.fixture(scope="module")
def oldest(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("oldest")
    run("uv", "venv", "--python", "3.11", folder)
    install = ["uv", "pip", "install", "--no-config", "--python", folder]
    install += ["--exclude-newer", kit.TESTED_UNTIL]
    needs = ["-r", kit.ROOT / "pyproject.toml", "--extra", "search", "--extra", "lab"]
    run(*install, "--resolution", "lowest-direct", *needs)
    run(*install, wheel)
    return folder / "bin/python"


@pytest.mark.parametrize("name", CHAPTER_IDS)
@pytest.mark.parametrize("environment", ["colab", "oldest"])
def test_a_solved_lesson_runs_and_gets_full_marks_both_ways(environment, name, request, tmp_path):
    python = request.getfixturevalue(environment)
    outputs = execute(python, lesson(name), tmp_path)
    assert [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"] == []
    shown = json.dumps(outputs)
    assert "widget-view" in shown and NOT_DRAWN not in shown
    assert all(f"{exercise.id}: passed" in shown for exercise in COURSE.chapter(name).exercises())
    check = ["-m", "bootcamp", "check", name, "--notebook", "out.ipynb", "--json"]
    scorecard = json.loads(run(python, *check, cwd=tmp_path))
    assert scorecard["score"] == scorecard["max_score"]


@pytest.mark.parametrize("name", CHAPTER_IDS)
def test_widgets_on_colabs_packages_redraw_in_a_browser(colab, name, tmp_path, monkeypatch):
    # The browser's half of the widgets has to be of ipywidgets 7's time too.
    run("uv", "pip", "install", "--prefix", tmp_path / "old", "jupyterlab_widgets==1.1.11")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "old/share/jupyter"))
    spec = tmp_path / ".jupyter/kernels/colab/kernel.json"
    spec.parent.mkdir(parents=True)
    command = [str(colab), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec.write_text(json.dumps({"argv": command, "display_name": "Colab", "language": "python"}))
    document = lesson(name)
    document["metadata"]["kernelspec"] = {"name": "colab", "display_name": "Colab"}
    save(document, tmp_path / "lesson.ipynb")
    with lab.browser_page() as page, lab.jupyter_lab(tmp_path) as url_of:
        lab.open_and_run(page, url_of("lesson.ipynb"))
        lab.move_every_widget(page)
