"""One clean parent that forks a kernel for each notebook, confined if asked. Linux only.

It reads one JSON request to a line from a socket. When the grader goes, however it goes, the
socket closes, and the kernel and its files go too. It never runs a student's code.
"""

import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import chdir, suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graders.runner.kernel.kernel import PROGRESS_FILE, Kernel, reply, silence
from graders.runner.sandbox import libc

assert sys.platform == "linux"

if TYPE_CHECKING:
    from graders.runner.sandbox.confine import Sandbox


class ForkServer:
    def __init__(self, root: Path, grader: socket.socket) -> None:
        self._root, self._grader = root, grader
        self._kernels = root / "kernels"
        self._kernels.mkdir()
        self._prepared: dict[str, Kernel] = {}
        self._sandboxes: dict[str, Sandbox] = {}
        self._running: tuple[int, Path] | None = None

    def preload(self, modules: list[str]) -> None:
        """Import these here, so that no later kernel has to."""
        for name in modules:
            with suppress(Exception):
                importlib.import_module(name)

    def prepare(self, name: str, statements: list[str]) -> None:
        """Run a lesson's own statements here, so that kernels can start from their results."""
        kernel = Kernel()
        kernel.take_over()
        with tempfile.TemporaryDirectory(dir=self._root) as folder, chdir(folder):
            clean = not any(map(kernel.run, statements)) and not any(Path(folder).iterdir())
        if clean:
            self._prepared[name] = kernel
        self._answer({"prepared": clean})

    def start(self, confinement: dict[str, Any] | None, prepared: str) -> None:
        """Fork a kernel, and send the grader the socket that leads to it."""
        self.end()
        try:
            sandbox = self._sandbox(confinement) if confinement else None
            folder = Path(tempfile.mkdtemp(dir=self._kernels))
            ours, theirs = socket.socketpair()
            gc.freeze()  # or a fork would copy each page that its collector looks at
            pid = os.fork()
        except OSError as error:
            return self._answer({"refused": str(error)})
        if not pid:
            try:
                _become(self._prepared.get(prepared) or Kernel(), ours, folder, sandbox)
            finally:
                os._exit(1)
        self._running = pid, folder
        with ours, theirs:
            self._answer({"folder": str(folder)}, theirs.fileno())

    def end(self) -> None:
        if self._running:
            pid, folder = self._running
            self._running = None
            os.kill(pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                os.waitpid(pid, 0)
                while True:
                    os.waitpid(-pid, 0)
            _remove(folder)

    def _sandbox(self, confinement: dict[str, Any]) -> "Sandbox":
        from graders.runner.sandbox.confine import Sandbox

        if (key := repr(confinement)) not in self._sandboxes:
            self._sandboxes[key] = Sandbox(self._kernels, **confinement)
        return self._sandboxes[key]

    def _answer(self, content: dict[str, Any], *descriptors: int) -> None:
        socket.send_fds(self._grader, [json.dumps(content).encode()], descriptors)


def _become(
    kernel: Kernel, channel: socket.socket, folder: Path, sandbox: "Sandbox | None"
) -> None:
    """Turn this forked process into a kernel, confined if there is a sandbox.

    A failure in setting up is reported as a refusal, so that it is not blamed on a notebook.
    """
    try:
        most_files = os.sysconf("SC_OPEN_MAX")  # before confinement lowers it
        (scratch := folder / "scratch").mkdir()
        progress = os.open(folder / PROGRESS_FILE, os.O_RDWR | os.O_CREAT)
        os.setsid()
        os.chdir(scratch)
        tempfile.tempdir = os.environ["TMPDIR"] = str(scratch)
        libc.prctl(libc.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        if sandbox:
            sandbox.enter(scratch)
        kept = sorted([2, channel.fileno(), progress, most_files])
        for low, high in pairwise(kept):
            os.closerange(low + 1, high)
    except Exception as error:
        return reply(channel, {"refused": str(error)})
    gc.set_threshold(50_000)
    kernel.serve(channel, str(folder), progress)


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # folders made unreadable, or nested thousands deep
        import subprocess

        subprocess.run(["chmod", "-R", "u+rwx", folder], check=False)
        subprocess.run(["rm", "-rf", folder], check=False)


def main() -> None:
    grader = socket.socket(fileno=os.dup(0))
    root = Path(tempfile.mkdtemp(prefix="bootcamp-"))
    os.environ.setdefault("HOME", str(root))
    libc.prctl(libc.SET_CHILD_SUBREAPER, 1)  # orphans come here, so that `end` can wait for them
    gc.set_threshold(50_000)
    server = ForkServer(root, grader)
    silence()
    try:
        for line in grader.makefile("rb"):
            action, arguments = json.loads(line)
            getattr(server, action)(*arguments)
    finally:
        server.end()
        _remove(root)
        os._exit(0)  # unloading pandas takes longer than grading a notebook


if __name__ == "__main__":
    main()
