"""The kit as it is built and installed elsewhere. `BOOTCAMP_INSTALL=1` asks for the slow part."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from support.classroom import git, write_files
from support.hosted import slow_install
from support.notebooks import as_bytes, lesson, save

from bootcamp import kit
from graders.authoring.wheel import pack_kit

pytestmark = pytest.mark.skipif(
    not (shutil.which("uv") and (kit.ROOT / ".git").exists()), reason="needs uv and a git checkout"
)

CHAPTER = "sessions/ch09-trace-and-evaluate"
PRIVATE = b"a learner's " + b"own work"


def uv(folder, *arguments, expect=0):
    """As in a new terminal, which knows nothing of this checkout's environment."""
    ours = ("VIRTUAL_ENV", "PYTHONPATH", "UV_PYTHON", "UV_PROJECT_ENVIRONMENT")
    environment = {name: value for name, value in os.environ.items() if name not in ours}
    command = ["uv", *map(str, arguments)]
    run = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )
    assert expect in (None, run.returncode), run.stdout + run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A copy of the checkout that somebody has learned and taught in."""
    clone = tmp_path_factory.mktemp("clone")
    names = git(kit.ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(
        "\0"
    )
    write_files(clone, {n: (kit.ROOT / n).read_bytes() for n in names if (kit.ROOT / n).is_file()})
    beside = ["notebook.ipynb", "Untitled.ipynb", "answers.py", "runs/mine.jsonl"]
    beside += [".backups/notebook-1.ipynb", ".starter/.ipynb_checkpoints/notebook.ipynb"]
    around = ["submissions/ada/ch09.ipynb", "gradebook.sqlite", "marks.csv", "data/.env"]
    write_files(clone, dict.fromkeys([*(f"{CHAPTER}/{name}" for name in beside), *around], PRIVATE))
    git(clone, "init")
    git(clone, "add", "--all")
    git(clone, "commit", "--message", "Work through a chapter")
    return clone


@pytest.fixture(scope="module")
def built(clone, tmp_path_factory):
    """`uv build` alone makes an sdist and a wheel from that; `--wheel` makes one from the tree."""
    out = tmp_path_factory.mktemp("dist")
    uv(clone, "build", "--python", sys.executable, "--out-dir", out / "sdist")
    uv(clone, "build", "--python", sys.executable, "--wheel", "--out-dir", out / "tree")
    return out


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "dist-info" not in name}


def test_nothing_that_is_built_holds_an_instructors_file_or_a_learners(built):
    with tarfile.open(next(built.glob("sdist/*.tar.gz"))) as archive:
        sdist = {member.name: archive.extractfile(member).read() for member in archive}
    wheels = [contents(wheel) for wheel in built.glob("*/*.whl")]
    for files in (sdist, *wheels):
        assert not [name for name in files if "instructor/" in name or PRIVATE in files[name]]
        assert [name for name in files if name.endswith(f"{CHAPTER}/.starter/notebook.ipynb")]
    assert wheels[0] == wheels[1]
    assert wheels[0].keys() == contents(io.BytesIO(pack_kit().content)).keys()


@slow_install
@pytest.mark.parametrize("version", ["3.11", "3.13"])
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_from_init_to_collect(origin, version, clone, built, tmp_path):
    if not (python := uv(tmp_path, "python", "find", "--system", version, expect=None).strip()):
        pytest.skip(f"uv finds no Python {version}")
    source = next(built.glob("sdist/*.whl")) if origin == "wheel" else f"git+{clone.as_uri()}"
    folder = tmp_path / "cours d'été"
    tool = ["--python", python, "--exclude-newer", kit.TESTED_UNTIL, "--from", source]
    assert "ch09: added" in uv(tmp_path, "tool", "run", *tool, "bootcamp", "init", folder)

    def bootcamp(*arguments, expect=0):
        return uv(folder, "run", "--python", python, "bootcamp", *arguments, expect=expect)

    assert "ch09: 0/2" in bootcamp("check", "ch09", expect=1)
    where = "import sys, graders; print(sys.version.split()[0], graders.__file__)"
    said = uv(folder, "run", "python", "-X", "utf8", "-c", where)
    assert said.startswith(version) and str(folder.resolve() / ".venv") in said
    save(lesson(), folder / CHAPTER / "notebook.ipynb")
    assert "ch09: 2/2" in bootcamp("check", "ch09")
    bootcamp("submit", "ch09", "--github", "ada")

    confined = sys.platform == "linux"
    peeker = lesson()
    peeker["cells"].append({"cell_type": "code", "source": f"open({str(folder / 'README.md')!r})"})
    write_files(folder, {"submissions/peeker/ch09.ipynb": as_bytes(peeker)})
    bootcamp("collect", "submissions", *([] if confined else ["--no-sandbox"]))
    rows = {row["student"]: row for row in json.loads(bootcamp("export", "--format", "json"))}
    assert (rows["ada"]["score"], rows["ada"]["problems"], rows["peeker"]["score"]) == (2, [], 2)
    assert ("PermissionError" in str(rows["peeker"]["problems"])) == confined
