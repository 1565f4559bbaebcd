"""One clean parent that loads a kernel once, then forks it for each notebook. Linux only.

It reads one JSON request to a line, and answers in kind. When the grader goes, however it goes,
the pipe closes, and the kernel and its files go too.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from graders.runner.kernel.startup import prepare_kernel, settle_memory, take_pipes
from graders.runner.sandbox import libc

assert sys.platform == "linux"


class ForkServer:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.kernel = prepare_kernel(str(root))
        self.running: tuple[int, Path] | None = None

    def warm(self, cells: list[str]) -> dict[str, Any]:
        """Run a starter's cells here, so that every fork finds their imports and caches ready."""
        with chdir(self.root):
            self.kernel.rehearse(cells)
        return {}

    def start(self, confinement: dict[str, Any] | None) -> dict[str, Any]:
        from graders.runner.kernel.forked import fork_kernel

        self.end()
        folder = Path(tempfile.mkdtemp(dir=self.root))
        settle_memory()
        try:
            started = fork_kernel(self.kernel, folder, confinement)
        except OSError as error:
            return {"refused": str(error)}
        self.running = started["pid"], folder
        return started

    def end(self) -> dict[str, Any]:
        if self.running:
            pid, folder = self.running
            self.running = None
            os.kill(pid, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                while True:
                    os.waitpid(-pid, 0)
            _remove(folder)
        return {}


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # folders made unreadable, or nested thousands deep
        subprocess.run(["chmod", "-R", "u+rwx", folder], check=False)
        subprocess.run(["rm", "-rf", folder], check=False)


def main() -> None:
    requests, replies = take_pipes()
    root = Path(tempfile.mkdtemp(prefix="bootcamp-"))
    os.environ.setdefault("HOME", str(root))
    libc.prctl(libc.SET_CHILD_SUBREAPER, 1)  # orphans come here, so that `end` can wait for them
    server = None
    try:
        server = ForkServer(root)
        for line in requests:
            action, arguments = json.loads(line)
            replies.write(json.dumps(getattr(server, action)(*arguments)).encode() + b"\n")
    except BrokenPipeError:
        pass
    finally:
        if server:
            server.end()
        _remove(root)
    os._exit(0)  # unloading pandas takes longer than grading a notebook


if __name__ == "__main__":
    main()
