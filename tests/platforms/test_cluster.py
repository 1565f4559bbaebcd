"""`--scheduler`, on a real Dask scheduler and real worker processes on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from support.classroom import BOOTCAMP, RIGHT, WRONG, notebook, run_in, write_files
from support.hosted import linux_only

from bootcamp import kit
from bootcamp.errors import InputError
from graders.gradebook import store
from graders.gradebook.queries import read_attempts, read_scorecard
from graders.runner import cluster
from graders.runner.batch import Job

pytestmark = linux_only

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PEEK = "import pathlib; pathlib.Path({!r}).read_text()"


class Cluster:
    def __init__(self, folder, stack):
        self._folder, self._stack, self._count = folder, stack, 0
        self.scheduler = self._start("scheduler", folder, "--port", "0")
        self.address = self._wait_for(self.scheduler, "Scheduler at:").split()[-1]

    def worker(self, course, threads=1, **environment):
        options = ["--no-nanny", "--nthreads", str(threads), "--local-directory", self._folder]
        worker = self._start("worker", course, self.address, *options, **environment)
        self._wait_for(worker, "Registered to:")
        return worker

    def grade(self, chapters, jobs):
        return cluster.grade_on_cluster(jobs, chapters, scheduler=self.address, secret_seed=7)

    def _start(self, role, cwd, *options, **environment):
        self._count += 1
        log = self._folder / f"{role}-{self._count}.log"
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
        with log.open("wb") as file:
            process = subprocess.Popen(command, cwd=cwd, stderr=file, env=os.environ | environment)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        process.log = log
        return process

    def _wait_for(self, process, words):
        while process.poll() is None:
            for line in process.log.read_text(encoding="utf-8").splitlines():
                if words in line:
                    return line
            time.sleep(0.05)
        raise AssertionError(process.log.read_text(encoding="utf-8"))


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


def held(gradebook):
    with store.reading(gradebook) as book:
        return {a.sender.name: read_scorecard(book, a, {}) for a in read_attempts(book, {})}


def test_the_gradebook_equals_the_local_one_though_a_worker_is_killed(course, dask, tmp_path):
    elsewhere = tmp_path / "another machine"
    for part in ("bootcamp", "graders", "data"):
        shutil.copytree(kit.ROOT / part, elsewhere / "kit" / part)
    shutil.copytree(course.root, elsewhere / "course")
    dask.worker(elsewhere / "course", threads=2, PYTHONPATH=str(elsewhere / "kit"))
    doomed = dask.worker(course.root)
    pause = "import time; time.sleep(0.2)  # {}"
    files = {f"s{n}": notebook((RIGHT, WRONG)[n % 2], note=pause.format(n)) for n in range(12)}
    files["peeker"] = notebook(note=PEEK.format(str(course.root / "pyproject.toml")))
    files["other"] = notebook(chapter="ch72")
    write_files(course.root / "in", {f"{name}/a.ipynb": file for name, file in files.items()})

    command = [*BOOTCAMP, "collect", "in", "--scheduler", dask.address]
    with subprocess.Popen(command, cwd=course.root, stderr=subprocess.PIPE, text=True) as run:
        assert any(line.startswith("Graded 2 ") for line in run.stderr)
        doomed.kill()
        assert "Traceback" not in run.stderr.read()
    assert run.returncode == 0
    assert run_in(course.root, "collect", "in", "--gradebook", "local").returncode == 0

    graded = held(course.root / "gradebook.sqlite")
    assert graded == held(course.root / "local")
    assert [graded[f"s{n}"].score for n in range(12)] == [1, 0] * 6
    assert "PermissionError" in json.dumps(graded["peeker"].to_json())


def test_workers_that_differ_are_refused_and_an_empty_cluster_is_named(
    course, dask, tmp_path, monkeypatch
):
    chapter = course.chapter("ch71")
    odd = shutil.copytree(course.root, tmp_path / "odd")
    rules = (odd / "checks/ch71.py").read_text(encoding="utf-8")
    changed = rules.replace("2 * number", "number + 2")
    (odd / "checks/ch71.py").write_text(changed, encoding="utf-8")
    workers = [dask.worker(course.root)]

    def one_joins_late():
        workers.append(dask.worker(odd))
        workers[0].kill()
        yield Job("ada", chapter, notebook(WRONG))

    with pytest.raises(InputError, match=r"odd, is refused.*ch71 differ"):
        next(dask.grade([chapter], one_joins_late()))

    # Its files are now right, but it may have loaded the old ones.
    (odd / "checks/ch71.py").write_text(rules, encoding="utf-8")
    with pytest.raises(InputError, match="odd, is refused"):
        next(dask.grade([chapter], []))

    # Once the course's rules are the ones that it loaded, it is let in.
    for root in (course.root, odd):
        (root / "checks/ch71.py").write_text(changed, encoding="utf-8")
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 2)
    with pytest.raises(InputError, match="has no workers"):
        next(dask.grade([chapter], killing(workers[1], chapter)))
    with pytest.raises(InputError, match="has no workers"):
        next(dask.grade([chapter], []))


def killing(process, chapter):
    process.kill()
    yield Job("ada", chapter, notebook())


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "", "gopher://127.0.0.1:{}"])
def test_an_address_with_no_scheduler(address, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        address = address.format(deaf.getsockname()[1])
        with pytest.raises(InputError, match=r"No Dask scheduler|needs an address"):
            next(cluster.grade_on_cluster([], [], scheduler=address, secret_seed=1))
