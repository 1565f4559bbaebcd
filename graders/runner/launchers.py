"""Starting and ending kernels. This loads fast, so a kernel can start while the grader imports."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from bootcamp.errors import InputError
from graders.course.settings import Limits

_PINNED = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    # Idle worker threads spin, which would count as the notebook's time.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",
}
_SAFE_TO_PASS_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONPATH", "TMPDIR")
_CANNOT_CONFINE = (
    "Notebooks cannot be confined here: {}. Run this on Linux 6.1 or later with Landlock and "
    "libseccomp, or with the GitHub Actions workflow. If you trust every notebook with all that "
    "you can read and change, pass --no-sandbox."
)


class CannotStart(InputError):
    """No kernel can be had on this machine, whatever the notebook."""


@dataclass(frozen=True, slots=True)
class Started:
    """A running kernel. `folder` holds its `scratch` folder and its `progress` file."""

    pid: int
    addresses: dict[str, str]
    key: str
    folder: str
    leads_group: bool = False


class Launcher(Protocol):
    """A source of fresh kernels, one at a time."""

    def warm(self, cells: list[str]) -> None:
        """Prepare for many notebooks that share these trusted cells."""

    def start(self, limits: Limits) -> Started: ...

    def end(self) -> None:
        """End the current kernel, with its children and its files."""

    def close(self) -> None: ...


def new_launcher(*, confined: bool = False, disposable: bool = False) -> Launcher:
    """Fork where that is safe, and spawn elsewhere or when BOOTCAMP_KERNEL=spawn."""
    linux = sys.platform.startswith("linux")
    if confined and not linux:
        raise CannotStart(_CANNOT_CONFINE.format("this is not Linux"))
    if confined or (linux and os.environ.get("BOOTCAMP_KERNEL") != "spawn"):
        return ForkLauncher(confined, disposable)
    return SpawnLauncher()


class ForkLauncher:
    def __init__(self, confined: bool, disposable: bool = False) -> None:
        self._confined, self._disposable = confined, disposable
        environment = dict(os.environ)
        if confined:
            path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
            environment = {n: os.environ[n] for n in _SAFE_TO_PASS_ON if n in os.environ}
            environment |= {"PATH": path, "LANG": "C.UTF-8"}
        # In its own session, it outlives a signal to the grader's group and can clean up.
        self._server = _python("forkserver", [], environment, start_new_session=True)

    def warm(self, cells: list[str]) -> None:
        if cells:
            self._ask("warm", cells)

    def start(self, limits: Limits) -> Started:
        confinement = _confinement(limits, self._disposable) if self._confined else None
        reply = self._ask("start", confinement)
        if "refused" in reply:
            advice = _CANNOT_CONFINE if self._confined else "The kernel did not start: {}."
            raise CannotStart(advice.format(reply["refused"]))
        return Started(**reply, leads_group=True)

    def end(self) -> None:
        self._ask("end")

    def close(self) -> None:
        self._server.communicate()

    def _ask(self, action: str, *arguments: Any) -> Any:
        assert self._server.stdin
        with suppress(BrokenPipeError):
            self._server.stdin.write(json.dumps([action, arguments]).encode() + b"\n")
            self._server.stdin.flush()
        return _reply(self._server)


class SpawnLauncher:
    def __init__(self) -> None:
        self._running: tuple[subprocess.Popen[bytes], tempfile.TemporaryDirectory[str]] | None = (
            None
        )
        self._used = False
        self._spawn()

    def warm(self, cells: list[str]) -> None:
        """A new process inherits nothing, so all that can be done is to start it early."""
        if not self._running:
            self._spawn()

    def start(self, limits: Limits) -> Started:
        if self._used:
            self.end()
        process = self._running[0] if self._running else self._spawn()
        self._used = True
        return Started(**_reply(process))

    def end(self) -> None:
        from graders.runner.usage import kill_family

        if self._running:
            process, folder = self._running
            self._running, self._used = None, False
            kill_family(process.pid)
            process.communicate()
            folder.cleanup()

    close = end

    def _spawn(self) -> subprocess.Popen[bytes]:
        folder = tempfile.TemporaryDirectory(prefix="bootcamp-", ignore_cleanup_errors=True)
        (scratch := Path(folder.name, "scratch")).mkdir()
        process = _python("spawned", [folder.name, str(os.getpid())], dict(os.environ), cwd=scratch)
        self._running = process, folder
        return process


def _python(
    module: str, arguments: list[str], environment: dict[str, str], **options: Any
) -> subprocess.Popen[bytes]:
    # -P: a student's own random.py in the current folder must not shadow the library's.
    command = [sys.executable, "-P", "-m", f"graders.runner.kernel.{module}", *arguments]
    # The kernel must load this copy of the kit, even if another is installed.
    if "-packages" not in (home := Path(__file__).parents[2]).name:
        path = filter(None, [str(home), environment.get("PYTHONPATH")])
        environment = environment | {"PYTHONPATH": os.pathsep.join(path)}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment | _PINNED, **options)


def _reply(process: subprocess.Popen[bytes]) -> Any:
    assert process.stdout
    if line := process.stdout.readline():
        return json.loads(line)
    raise CannotStart("The kernel did not start. Check the disk's free space, then run `uv sync`.")


def _confinement(limits: Limits, disposable: bool) -> dict[str, Any]:
    from graders.runner.sandbox.readable import readable

    return {
        "readable": [str(path) for path in readable()],
        "memory": int(limits.memory_mb * 2**20),
        "disk": int(limits.disk_mb * 2**20),
        "disposable": disposable,
        # Lets a new kernel behave as an old one would. Confinement holds at every version.
        "newest_abi": int(os.environ.get("BOOTCAMP_LANDLOCK_ABI", 99)),
    }
