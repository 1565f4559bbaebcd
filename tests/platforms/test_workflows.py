"""The workflows pass actionlint, and the steps of `collect` work against a local git remote."""

import os
import shutil
import subprocess

import pytest
import yaml
from support.classroom import WRONG, git, notebook, run_in, write_files, zipped
from support.hosted import lend_environment, linux_only

from bootcamp import kit
from graders.gradebook import store
from graders.gradebook.queries import read_attempts, read_scorecard
from graders.hosted.packages import write_actions

WORKFLOW = ".github/workflows/collect.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint(course, tmp_path):
    write_actions(course, tmp_path / "grading")
    workflows = [tmp_path / "grading" / WORKFLOW, *kit.ROOT.glob(".github/workflows/*.yml")]
    run = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert (run.returncode, run.stdout, len(workflows)) == (0, "", 2)


def run_job(remote, runner, visibility):
    """Each `run` step in a fresh clone, as GitHub orders them. Returns who failed, and the log."""
    git(remote, "clone", remote, runner)
    steps = yaml.safe_load((runner / WORKFLOW).read_bytes())["jobs"]["collect"]["steps"]
    failed, log, collected = [], "", False
    for step in steps:
        if "run" in step and (collected if "if" in step else not failed):
            assert "${{" not in step["run"]
            environment = os.environ | dict.fromkeys(step.get("env", ()), visibility)
            command = ["bash", "-e", "-c", step["run"]]
            run = subprocess.run(command, cwd=runner, env=environment, capture_output=True)
            collected |= step.get("id") == "collect"
            log += (run.stdout + run.stderr).decode()
            failed += [step["name"]] if run.returncode else []
    return failed, log


@linux_only
def test_collect_runs_only_in_private_and_keeps_its_gradebook(course, tmp_path):
    mine, remote = tmp_path / "grading", tmp_path / "remote.git"
    git(tmp_path, "init", "--bare", remote)
    git(tmp_path, "clone", remote, mine)
    assert run_in(course.root, "package", "actions", mine).returncode == 0
    lend_environment(mine)

    def push(files):
        write_files(mine / "inbox", files)
        git(mine, "add", "--all")
        git(mine, "commit", "--message", "Add hand-ins")
        git(mine, "push", "--set-upstream", "origin", "HEAD")

    def pull():
        git(mine, "pull")
        with store.reading(mine / "gradebook.sqlite") as book:
            cards = {a.sender.name: read_scorecard(book, a, {}) for a in read_attempts(book, {})}
            return book.secret_seed, {name: card.score for name, card in cards.items()}

    push({"week 1.zip": zipped({"lovelace_11_21_a.ipynb": notebook()})})
    for visibility in ("public", "internal", ""):
        failed, _ = run_job(remote, tmp_path / f"runner-{visibility}", visibility)
        assert failed == ["Refuse a repository that is not private"]

    failed, log = run_job(remote, tmp_path / "first", "private")
    assert not failed and "lovelace" not in log
    seed, marks = pull()
    assert marks == {"lovelace": 1}

    push({"grace/a.ipynb": notebook(WRONG), "damaged.zip": b"PK"})
    assert run_job(remote, tmp_path / "second", "private")[0] == ["Collect"]
    assert pull() == (seed, {"lovelace": 1, "grace": 0})
    assert "damaged" in (mine / "last-run.txt").read_text(encoding="utf-8")
