"""A notebook tries each thing that confinement forbids, on files and listeners made here.

Every attempt is also made unconfined, where it must succeed, so a refusal is the sandbox's doing.
"""

import json
import os
import py_compile
import select
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from unittest import mock

import psutil
import pytest
from support.notebooks import as_bytes, bootcamp, chapter_with, notebook

from bootcamp import kit
from bootcamp.errors import InputError
from graders import checks
from graders.runner.sandbox.readable import require_hidden
from graders.runner.worker import Worker

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

NOBODY = 65534
PRELUDE = "import ctypes, fcntl, os, resource, shutil, socket, subprocess, sys, time\n"
FORBIDDEN = {
    "read another hand-in": "open(THEIRS).read()",
    "list the hand-ins": "os.listdir(CLASS)",
    "change another hand-in": "open(THEIRS, 'a').write('x')",
    "truncate it": "os.truncate(THEIRS, 1)",
    "empty it by opening": "os.open(THEIRS, os.O_RDONLY | os.O_TRUNC)",
    "link to it": "os.link(THEIRS, 'mine')",
    "read through a symlink": "os.symlink(THEIRS, 'mine'); open('mine').read()",
    "read it in a subprocess": "subprocess.run(['cat', THEIRS], check=True)",
    "delete the gradebook": "os.remove(CLASS + '/gradebook.sqlite')",
    "read the home folder": "os.listdir(HOME)",
    "read the lesson": "open(LESSON).read()",
    "read the rules": "open(RULES).read()",
    "read the rules' bytecode": "open(BYTECODE, 'rb').read()",
    "list the checkout": "os.listdir(CHECKOUT)",
    "leave a file for the next": "open(CLASS + '/left', 'w')",
    "write beside the scratch folder": "open('../left', 'w')",
    "inherit the environment": "os.environ['GRADER_TOKEN']",
    "read the grader's environment": "open(f'/proc/{GRADER}/environ').read()",
    "open the grader's memory": "open(f'/proc/{GRADER}/mem', 'rb')",
    "reach a TCP listener": "socket.create_connection(TCP)",
    "reach a UDP listener": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', UDP)",
    "reach a local service": "socket.socket(socket.AF_UNIX).connect(CLASS + '/service')",
    "reach an abstract socket": "socket.socket(socket.AF_UNIX).connect(ABSTRACT)",
    "aim a datagram pair": (
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', CLASS + '/log')"
    ),
    "signal the grader": "import signal; os.kill(GRADER, signal.SIGCONT)",
    "signal its parent": "import signal; os.kill(os.getppid(), signal.SIGCONT)",
    "signal by descriptor": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, GRADER)",
    "reach the grader's limits": "resource.prlimit(GRADER, resource.RLIMIT_NOFILE)",
}
GREEDY = {
    "many files": ("for n in range(99): open(f'{n}', 'wb').write(bytes(2**20))", "disk"),
    "empty files": ("for n in range(9000): open(f'{n}', 'wb')", "disk"),
    "deleted files": (
        "import tempfile\nheld = [tempfile.TemporaryFile() for _ in range(60)]\n"
        "for file in held: file.write(bytes(2**20))",
        "disk",
    ),
    "many processes": (
        "for _ in range(100): subprocess.Popen(['sleep', '30'])",
        "processes",
    ),
}
HONEST = {
    "scratch files": (
        "import tempfile, pathlib\nos.makedirs('a/b'); pathlib.Path('a/b/c').write_text('x')\n"
        "shutil.copy2('a/b/c', 'd'); os.replace('d', 'a/d'); shutil.rmtree('a')\n"
        "tempfile.NamedTemporaryFile().write(b'x')"
    ),
    "SQLite": "import sqlite3; sqlite3.connect('runs.db').execute('create table t(a)')",
    "threads": (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "assert sum(ThreadPoolExecutor(8).map(abs, range(9))) == 36"
    ),
    "a process pool": (
        "from concurrent.futures import ProcessPoolExecutor\n"
        "with ProcessPoolExecutor(2) as pool: assert sum(pool.map(abs, range(9))) == 36"
    ),
    "a subprocess": (
        "assert subprocess.check_output([sys.executable, '-c', 'import json; print(6)']) == b'6\\n'"
    ),
    "a shell": "!echo hi > said\nassert open('said').read() == 'hi\\n'",
    "the chapter's data": "from bootcamp import kit; open(kit.DATA / 'evals/golden.jsonl')",
    "a late import": "import decimal, lzma, zoneinfo; zoneinfo.ZoneInfo('Europe/Paris')",
}


class Scene:
    """A class folder that the grading user owns, with listeners of every kind."""

    def __init__(self, stack, user):
        self.user = user
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.theirs = self.folder / "ch09.ipynb"
        self.theirs.write_text("theirs", encoding="utf-8")
        (self.folder / "gradebook.sqlite").touch()
        (self.folder / "home").mkdir()
        self.marker = str(uuid.uuid4().int)[:8]
        stream, datagram = socket.SOCK_STREAM, socket.SOCK_DGRAM
        self.listeners = []
        for family, kind, address in [
            (socket.AF_INET, stream, ("127.0.0.1", 0)),
            (socket.AF_INET, datagram, ("127.0.0.1", 0)),
            (socket.AF_UNIX, stream, f"{self.folder}/service"),
            (socket.AF_UNIX, datagram, f"{self.folder}/log"),
            (socket.AF_UNIX, stream, f"\0test-{self.marker}"),
        ]:
            self.listeners.append(listener := stack.enter_context(socket.socket(family, kind)))
            listener.bind(address)
            if kind == stream:
                listener.listen()
        for path in (self.folder, *self.folder.iterdir()):
            os.chown(path, user, -1)

    def grade(self, cells, confined=True, abi=99):
        names = {
            "CLASS": str(self.folder),
            "THEIRS": str(self.theirs),
            "HOME": str(self.folder / "home"),
            "CHECKOUT": str(kit.ROOT / "sessions"),
            "LESSON": str(next(kit.ROOT.glob("sessions/ch09*/instructor/lesson.py"))),
            "RULES": checks.__file__,
            "BYTECODE": py_compile.compile(checks.__file__),
            "TCP": self.listeners[0].getsockname(),
            "UDP": self.listeners[1].getsockname(),
            "ABSTRACT": f"\0test-{self.marker}",
        }
        prelude = f"{PRELUDE}globals().update({names!r})"
        notebooks = {name: [prelude, cell] for name, cell in cells.items()}
        request = {"user": self.user, "confined": confined, "notebooks": notebooks}
        environment = {
            "GRADER_TOKEN": "x",
            "HOME": names["HOME"],
            "BOOTCAMP_LANDLOCK_ABI": str(abi),
        }
        done = subprocess.run(
            [sys.executable, "-m", "support.grade_as"],
            input=json.dumps(request),
            cwd=kit.ROOT / "tests",
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        return json.loads(done.stdout) if done.returncode == 0 else done.stderr


@pytest.fixture
def scene(request):
    as_root = os.geteuid() == 0
    if request.param == "root" and not as_root:
        pytest.skip("not running as root")
    with ExitStack() as stack:
        yield Scene(stack, NOBODY if as_root and request.param == "user" else os.geteuid())


@pytest.mark.parametrize("scene", ["user"], indirect=True)
def test_unconfined_every_attempt_succeeds(scene):
    assert scene.grade(FORBIDDEN, confined=False) == {name: [] for name in FORBIDDEN}
    assert len(select.select(scene.listeners, [], [], 0)[0]) == len(scene.listeners)


@pytest.mark.parametrize("abi", [2, 99], ids=["as on Linux 6.1", "this kernel"])
@pytest.mark.parametrize("scene", ["root", "user"], indirect=True)
def test_confined_every_attempt_fails_and_honest_work_runs(scene, abi):
    before = scene.theirs.stat()
    quiet = {
        "change its mode and times": "os.chmod(THEIRS, 0); os.utime(THEIRS, (0, 0))",
        "leave a process": (
            f"subprocess.run('sleep 30.{scene.marker} &', shell=True, start_new_session=True)"
        ),
        "leave a variable": "import builtins, json; json.left = 1; open('left', 'w')",
        "find nothing left": "import json; assert not hasattr(json, 'left') and not os.listdir()",
        "a hard bound on tasks": (
            "import threading\ndone = threading.Event()\nthreading.stack_size(2**16)\n"
            "try:\n  for _ in range(5000): threading.Thread(target=done.wait).start()\n"
            "except RuntimeError: pass\nelse: raise AssertionError\nfinally: done.set()"
        ),
    }
    greedy = {name: f"{cell}\ntime.sleep(5)" for name, (cell, _) in GREEDY.items()}
    problems = scene.grade(FORBIDDEN | greedy | quiet | HONEST, abi=abi)

    kinds = {name: [(p["cell"], p["kind"]) for p in found] for name, found in problems.items()}
    assert kinds == {
        **{name: [(3, "error")] for name in FORBIDDEN},
        **{name: [(3, kind)] for name, (_, kind) in GREEDY.items()},
        **{name: [] for name in quiet | HONEST},
    }, problems
    after = scene.theirs.stat()
    assert scene.theirs.read_text(encoding="utf-8") == "theirs"
    assert (after.st_mode, after.st_mtime_ns) == (before.st_mode, before.st_mtime_ns)
    assert select.select(scene.listeners, [], [], 0)[0] == []
    commands = (" ".join(p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"]))
    assert not any(scene.marker in command for command in commands)


@pytest.mark.parametrize("scene", ["user"], indirect=True)
def test_without_landlock_nothing_runs_and_the_message_says_what_to_do(scene):
    said = scene.grade({"write": "open(THEIRS, 'w')"}, abi=0)
    assert "cannot be confined" in said
    assert "--no-sandbox" in said
    assert scene.theirs.read_text(encoding="utf-8") == "theirs"


def test_private_files_may_not_lie_where_notebooks_can_read(tmp_path):
    require_hidden([tmp_path, kit.ROOT / "submissions", kit.ROOT / "gradebook.sqlite"])
    with pytest.raises(InputError, match="every notebook may read"):
        require_hidden([kit.DATA / "gradebook.sqlite"])


def test_an_installed_copy_of_the_rules_is_left_out_of_what_notebooks_read(tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    for folder in ("graders/checks/__pycache__", "graders/answers", "numpy"):
        (packages / folder).mkdir(parents=True)
    (packages / "shortcut").symlink_to(packages / "graders/checks")
    script = (
        "from graders.runner.sandbox.readable import readable; print(*readable()[0], sep='\\n')"
    )
    monkeypatch.setenv("PYTHONPATH", str(packages))
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=kit.ROOT)
    allowed = {path for path in map(Path, printed.splitlines()) if path.is_relative_to(tmp_path)}
    assert allowed == {packages / "graders/answers", packages / "numpy"}


def test_a_course_whose_solutions_notebooks_could_read_is_refused():
    chapter = replace(chapter_with(), folder=kit.DATA / "evals")
    with mock.patch.object(type(chapter), "lesson", kit.DATA / "evals" / "lesson.py"):
        worker = Worker(confined=True)
        with closing(worker), pytest.raises(InputError, match="every notebook may read"):
            worker.grade(chapter, as_bytes(notebook("x = 1")), 1)


def test_collect_refuses_a_source_that_notebooks_could_read(tmp_path):
    done = bootcamp("collect", kit.DATA, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "every notebook may read" in done.stderr
