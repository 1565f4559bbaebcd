"""A class folder, hand-ins and a gradebook, all written by the first release's own code."""

import json
import os
import subprocess
import sys

import pytest
from support import released
from support.classroom import run_in, write_files, zipped

SETTINGS = """
[tool.bootcamp.deadlines]
timezone = "Europe/London"
percent_per_day = 10
ch09 = {due}
[tool.bootcamp.written]
ch09-exit-ticket = {worth}
"""
QUICKLY = ("--no-sandbox", "--jobs=1")


def first_release(folder, *arguments):
    command = [sys.executable, "-P", "-m", "bootcamp", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(released.tree())}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def exported(text):
    return {row["student"]: row for row in json.loads(text)}


@pytest.mark.skipif(sys.platform != "linux", reason="the first release ran only there")
def test_it_all_opens_and_the_first_command_says_what_changes(tmp_path):
    folder = tmp_path / "course"
    first_release(tmp_path, "init", folder, "--chapters", "ch09")
    project = (folder / "pyproject.toml").read_text(encoding="utf-8")
    (notebook,) = folder.glob("sessions/*/notebook.ipynb")
    empty, right = notebook.read_bytes(), json.dumps(released.lesson("ch09")).encode()
    notebook.write_bytes(right)
    first_release(folder, "submit", "ch09", "--github", "honest")
    stamped = json.loads((folder / "submissions/honest/ch09.ipynb").read_bytes())
    stamped["metadata"]["bootcamp"]["receipt"]["submitted_at"] = "2025-03-28T09:00:00+00:00"
    files = {
        "submissions/honest/ch09.ipynb": json.dumps(stamped).encode(),
        "submissions/ada/Ada_2027_3_26.ipynb": empty,
        "submissions/bo/Bo_2027_3_25.ipynb": right,
        "canvas.zip": zipped(
            {"cruzcy_13_90001_a.ipynb": right, "dunndi_LATE_14_90002_a.ipynb": right}
        ),
        "pyproject.toml": (project + SETTINGS.format(due="2025-03-26", worth=0)).encode(),
        "roster.csv": b"name,github,canvas id\nHonest,honest,\nAda,ada,\nBo,bo,\nCy,,13\nDee,,\n",
    }
    write_files(folder, files)
    first_release(folder, "collect", "submissions", "canvas.zip", "--roster=roster.csv", *QUICKLY)
    first_release(folder, "roster", "--link", "dunndi", "Dee")
    first_release(
        folder, "mark", "Cy", "ch09", "--question=exit-ticket", "--points=-0.5", "--comment=Thin."
    )
    first_release(folder, "mark", "Dee", "ch09", "--score=1.25", "--reason=Appeal")
    first_release(folder, "extend", "Honest", "ch09", "--until=2025-03-27")
    before = exported(first_release(folder, "export", "--format=json"))
    assert [before[name]["score"] for name in ("Ada", "Bo", "Cy", "Dee", "Honest")] == [
        2,
        None,
        1.5,
        1.25,
        1.8,
    ]

    first = run_in(folder, "export", "--format=json")
    after = exported(first.stdout)
    assert {name: after[name] == row for name, row in before.items()} == {
        **{"Ada": False, "Bo": False, "Cy": True, "Dee": True, "Honest": True}
    }
    assert (after["Ada"]["score"], after["Bo"]["status"], len(after)) == (0, "open", 5)
    _, ada, bo = first.stderr.strip().splitlines()
    assert "Ada ch09: was 2/2, is 0/2. bo/Bo_2027_3_25.ipynb is not theirs." in ada
    assert "Bo ch09: was blank, is held." in bo and "It has no receipt" in bo
    assert run_in(folder, "export").stderr == "" and "Appeal" in run_in(folder, "mark").stdout

    assert run_in(folder, "settle", "--all", "--on-time").returncode == 0
    again = run_in(folder, "collect", "submissions", "canvas.zip", *QUICKLY)
    assert again.returncode == 0 and "changed" not in again.stdout
    rows = exported(run_in(folder, "export", "--format=json").stdout)
    assert [row["score"] for row in rows.values()] == [0, 2, 1.5, 1.25, 1.8]
