"""A class folder installs from wheels alone, on every system, and the kit fits beside others."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.notebooks import COURSE

from bootcamp import kit
from graders.authoring.class_folder import init_course

pytestmark = pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")

SYSTEMS = ["windows", "aarch64-apple-darwin", "x86_64-apple-darwin", "linux"]
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    list(init_course(folder, ["ch09"], COURSE))
    return folder


def uv(folder, *arguments):
    environment = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "UV_PYTHON")}
    command = ["uv", *map(str, arguments), "--python", sys.executable]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_uv_can_choose_only_a_python_that_is_tried_here(folder):
    assert 'requires-python = ">=3.11,<3.15"' in (folder / "pyproject.toml").read_text("utf-8")


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_each_version_that_a_class_folder_locks_has_a_wheel(folder, system, python, tmp_path):
    """`uv run` locks before it knows the system, so it does not look for a version with a wheel."""
    uv(folder, "export", "--no-hashes", "--output-file", "locked.txt")
    target = ["--python-platform", system, "--python-version", python, "--target", tmp_path]
    uv(folder, "pip", "install", "--dry-run", "--only-binary", ":all:", *target, "-r", "locked.txt")


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_kit_alone_needs_no_compiler_on_the_newest_python(folder, system):
    assert "jupyterlab==" not in resolved(folder, "", "--python-platform", system, version="3.15")


def test_the_kit_installs_beside_inspect_ai(folder):
    assert re.search(r"^inspect.ai==", resolved(folder, "inspect_ai"), re.MULTILINE)


def test_the_kit_replaces_nothing_that_colab_holds(folder):
    assert "ipython==7.34.0" in resolved(
        folder, Path(__file__).with_name("colab.txt").read_text("utf-8"), version="3.13"
    )


def resolved(folder, beside, *options, version="3.12"):
    wheel = next(folder.glob("kit/*.whl"))
    (folder / "wanted.txt").write_text(f"bootcamp[search] @ {wheel.as_uri()}\n{beside}", "utf-8")
    options = [*options, "--python-version", version, "--exclude-newer", kit.TESTED_UNTIL]
    return uv(
        folder, "pip", "compile", "--no-sources", "wanted.txt", "--only-binary", ":all:", *options
    )
