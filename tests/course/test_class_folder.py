"""`init`, and the commands that a student runs in the folder that it writes."""

import json
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
from support.notebooks import COURSE, as_bytes, bootcamp, code, lesson, position, save
from support.shell import fresh_shell, run_cell

from bootcamp import kit
from bootcamp.errors import InputError
from graders.authoring.class_folder import init_course
from graders.authoring.specimens import read_specimens
from graders.course.chapters import find_course
from graders.course.health import ailments
from graders.course.notebooks import parse_notebook
from graders.course.settings import Limits


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "cours d'été"
    list(init_course(folder, ["9"], COURSE))
    return folder


def ch09(folder):
    return find_course(folder).chapter("ch09")


def test_neither_the_folder_nor_its_wheel_holds_a_solution_or_a_specimen(tmp_path):
    list(init_course(tmp_path, [], COURSE))
    files = {str(p): p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()}
    with zipfile.ZipFile(next(tmp_path.glob("kit/*.whl"))) as wheel:
        files |= {name: wheel.read(name) for name in wheel.namelist()}
    assert not [name for name in files if "instructor/" in name]

    def squeezed(text):
        return re.sub(r'\\n|[\s",\\]', "", text)

    everything = squeezed(b"".join(files.values()).decode(errors="replace"))
    assert squeezed("".join(lesson(solved=False)["cells"][0]["source"])) in everything
    for chapter in COURSE.chapters():
        solved = lesson(chapter.id)
        for exercise in chapter.exercises():
            secrets = ["".join(solved["cells"][position(solved, exercise.id)]["source"])]
            secrets += [specimen.source for specimen in read_specimens(chapter, exercise)[:3]]
            assert not [s for s in secrets if squeezed(s) in everything], exercise.id


def test_a_students_day_from_a_folder_inside_the_course(folder):
    def run(*arguments):
        return bootcamp(*arguments, cwd=ch09(folder).folder).stdout

    assert "not started" in run("progress")
    save(lesson(), ch09(folder).notebook)
    assert "not checked yet" in run("progress")
    assert "ch09: 2/2" in run("check", "9")
    assert "1 of 1 chapters done" in run("progress")
    assert "Every chapter is done" in run("start")
    assert "All is well" in run("doctor")

    mine = ch09(folder).notebook.read_bytes()
    assert "kept as" in run("reset", "ch09")
    assert ch09(folder).notebook.read_bytes() == ch09(folder).starter.read_bytes()
    assert [p.read_bytes() for p in ch09(folder).folder.glob(".backups/*")] == [mine]


def test_watch_checks_each_save_and_outlasts_a_broken_file(folder):
    command = [sys.executable, "-m", "bootcamp", "check", "ch09", "--watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as watcher:
        try:
            lines = (line for line in watcher.stdout if line.strip() and line[0] != "-")
            assert json.loads(next(lines))["score"] == 0
            ch09(folder).notebook.write_bytes(b"")
            assert "is empty" in next(lines)
            save(lesson(), ch09(folder).notebook)
            assert json.loads(next(lines))["score"] == 2
        finally:
            watcher.kill()


def test_doctor_names_a_wrong_interpreter_a_stale_lesson_and_missing_widgets(folder, monkeypatch):
    (folder / ".venv").mkdir()
    ch09(folder).starter.write_text("{}", encoding="utf-8")
    monkeypatch.setitem(sys.modules, "jupyterlab_widgets", None)
    python, widgets, stale = ailments(find_course(folder), [ch09(folder)])
    assert "not the course's Python" in python.problem
    assert "widgets" in widgets.problem
    assert "bootcamp init ." in stale.fix


def test_running_init_again_adds_and_corrects_but_keeps_all_work(folder):
    chapter = ch09(folder)
    old, mine = lesson(solved=False), lesson()
    for document in (old, mine):
        document["cells"][0] |= {"id": "ch09-old", "source": "A tpyo."}
    mine["cells"].insert(5, code("my_note = 1"))
    save(old, chapter.starter)
    save(mine, chapter.notebook)
    with (folder / "pyproject.toml").open("a", encoding="utf-8") as settings:
        settings.write('weights = {"ch09-e2" = 5}\n')

    said = bootcamp("init", folder, "--chapters", "ch08", "ch10").stdout

    assert "ch08: added\nch09: updated, with your answers" in said
    expected = lesson()
    expected["cells"].insert(5, code("my_note = 1"))
    assert parsed(chapter.notebook.read_bytes()).sources() == parsed(as_bytes(expected)).sources()
    assert [p.read_bytes() for p in chapter.folder.glob(".backups/*")] == [as_bytes(mine)]
    assert find_course(folder).settings.weights == {"ch09-e2": 5}


def parsed(content):
    return parse_notebook(content, Limits())


def test_init_leaves_another_project_alone(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[project]\n", encoding="utf-8")
    assert bootcamp("init", tmp_path).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["pyproject.toml"]


def test_a_new_chapter_on_another_subject_is_audited_checked_and_handed_out(folder, tmp_path):
    assert bootcamp("new", "ch20-medians", cwd=folder).returncode == 0
    assert "ch20-e1: clean" in bootcamp("audit", "ch20", cwd=folder).stdout
    assert bootcamp("new", "ch20", cwd=folder).returncode == 2

    assert "ch20: added" in bootcamp("init", tmp_path / "b", "--chapters", "20", cwd=folder).stdout
    assert not list(tmp_path.glob("b/**/instructor"))
    assert "not attempted" in bootcamp("check", "ch20", cwd=tmp_path / "b").stdout


def test_class_folders_pin_packages_as_the_kit_does():
    project = tomllib.loads((kit.ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert project["tool"]["uv"]["exclude-newer"] == kit.TESTED_UNTIL


def test_a_deleted_notebook_comes_with_the_way_back(folder):
    ch09(folder).notebook.unlink()
    for command in (["check", "ch09"], ["submit", "ch09", "--github", "student-1"]):
        assert "bootcamp reset ch09" in bootcamp(*command, cwd=folder).stderr


def test_the_manuals_placeholder_is_not_taken_for_a_name(folder):
    done = bootcamp("submit", "ch09", "--github", "YOUR-NAME", cwd=folder)
    assert "your own GitHub user name" in done.stderr
    assert not (folder / "submissions").exists()


def test_a_chapter_may_be_named_by_its_own_notebook_but_not_by_a_copy(folder, monkeypatch):
    monkeypatch.chdir(ch09(folder).folder)
    course = find_course()
    assert course.chapter("notebook.ipynb").id == course.chapter(".").id == "ch09"
    with pytest.raises(InputError, match="There is no chapter"):
        course.chapter("notebook-Copy1.ipynb")


@pytest.mark.parametrize(
    ("name", "command", "said"),
    [
        ("ch09-e22", ["export"], "has no 'ch09-e22'. Did you mean"),
        ("ch9-e2", ["report"], "has no 'ch9-e2'"),
        ("redact", ["collect", "."], "has no 'redact'. Use: ch09-e2"),
        ("ch10-e1", ["export"], "There is no gradebook"),  # its chapter may be added later
    ],
)
def test_a_misspelt_weight_stops_the_marking(folder, name, command, said):
    with (folder / "pyproject.toml").open("a", encoding="utf-8") as settings:
        settings.write(f"weights.{name} = 3\n")
    assert said in bootcamp(*command, cwd=folder).stderr


def test_progress_counts_passes_made_in_the_notebook(folder, monkeypatch):
    monkeypatch.chdir(ch09(folder).folder)
    save(lesson(), ch09(folder).notebook)
    with fresh_shell() as shell:
        shown = {"".join(c["source"]): run_cell(shell, c, draw=False) for c in lesson()["cells"]}
        assert "2/2 done, checked in the notebook" in bootcamp("progress", cwd=folder).stdout
        run_cell(shell, 'check("ch09-e2", lambda event: event)')
    assert "1/2 so far" in bootcamp("progress", cwd=folder).stdout
    assert "not attempted" not in shown['review("ch09")']


def test_the_folder_has_the_students_manual_and_its_links_lead_somewhere(folder):
    pages = [folder / "README.md", *folder.glob("docs/*.md"), *folder.glob("sessions/*/README.md")]
    assert folder / "docs/students.md" in pages
    for page in pages:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
