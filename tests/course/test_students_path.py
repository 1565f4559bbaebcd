"""Every command that a student needs, in an awkward folder. `.ci/windows` runs this on Windows."""

import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from support import lab
from support.notebooks import CHAPTER_IDS, bootcamp, lesson, save

from graders.course.chapters import find_course


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("student") / "cours d'été"
    assert "ch09: added" in run(folder.parent, "init", folder)
    return folder


def run(folder, *arguments):
    """A Windows pipe is not UTF-8, and the commands must not need it to be."""
    done = bootcamp(*arguments, cwd=folder, errors="replace", stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def held_open(*paths):
    """As a virus scanner, OneDrive or an editor would hold them."""
    script = "import sys; files = [*map(open, sys.argv[1:])]; print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, *paths], **pipes) as holder:
        assert holder.stdout.readline()
        yield


@pytest.mark.parametrize("name", CHAPTER_IDS)
def test_a_solved_chapter_passes(folder, name):
    save(lesson(name), find_course(folder).chapter(name).notebook)
    scorecard = json.loads(run(folder, "check", name, "--json"))
    assert scorecard["score"] == scorecard["max_score"] > 0


def test_each_command_works_while_another_program_holds_the_files(folder):
    chapter = find_course(folder).chapter("ch09")
    save(lesson(), chapter.notebook)
    run(folder, "submit", "ch09", "--github", "ada")
    handin = folder / "submissions/ada/ch09.ipynb"
    mine = lesson()
    mine["cells"][0]["source"] = ["My later note."]
    save(mine, chapter.notebook)
    with held_open(chapter.notebook, handin, folder / "pyproject.toml"):
        assert "ch09: 2/2" in run(folder, "check", "ch09")
        run(folder, "submit", "ch09", "--github", "ada")
        assert "All is well" in run(folder, "doctor")
        assert "ch09: up to date" in run(folder, "init", ".")
        assert "kept as" in run(folder, "reset", "ch09")
    assert b"My later note." in handin.read_bytes()
    assert b"My later note." in next(chapter.folder.glob(".backups/*")).read_bytes()
    assert chapter.notebook.read_bytes() == chapter.starter.read_bytes()
    assert not list(folder.rglob("*.partial"))


def test_start_serves_the_notebook(folder):
    notebook = find_course(folder).chapter("ch09").notebook
    with held_open(notebook), lab.started(folder, "ch09") as link:
        url = urlsplit(link)
        contents = url._replace(path=url.path.replace("/lab/tree/", "/api/contents/")).geturl()
        with build_opener(ProxyHandler({})).open(contents, timeout=120) as reply:
            assert json.load(reply)["content"]["metadata"]["bootcamp"]["chapter"] == "ch09"
