"""Starting and ending kernels. This loads fast, so a kernel can start while the grader imports."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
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
_SAFE_TO_PRELOAD = frozenset(
    """IPython.display asyncio copy csv datetime decimal difflib fractions
    graders.runner.kernel.shell hashlib heapq hmac ipywidgets logging matplotlib.pyplot numpy
    numpy.random pandas pprint scipy.special scipy.stats sqlite3 statistics string
    textwrap""".split()
)
_CANNOT_CONFINE = (
    "Notebooks cannot be confined here: {}. Run this on Linux 6.1 or later with Landlock and "
    "libseccomp, or with the GitHub Actions workflow. If you trust every notebook with all that "
    "you can read and change, pass --no-sandbox."
)
_DID_NOT_START = "The kernel did not start. Check the disk's free space, then run `uv sync`."


class CannotStart(InputError):
    """No working kernel can be had on this machine, whatever the notebook."""


@dataclass(frozen=True, slots=True)
class Started:
    """A running kernel. `folder` holds its `scratch` folder and its progress file."""

    pid: int
    channel: socket.socket
    folder: Path
    leads_group: bool


class Launcher(Protocol):
    """A source of fresh kernels, one at a time."""

    confined: bool

    def preload(self, modules: Iterable[str]) -> None:
        """Get ready for another kernel, which may want these modules."""

    def prepare(self, name: str, statements: list[str]) -> bool:
        """Run trusted statements once, and say whether kernels can start from their results."""

    def start(self, limits: Limits, prepared: str = "") -> Started: ...

    def end(self) -> None:
        """End the current kernel, with its children and its files."""

    def close(self) -> None: ...


def new_launcher(*, confined: bool = False, disposable: bool = False) -> Launcher:
    """Fork where that is safe, and spawn elsewhere or when BOOTCAMP_KERNEL=spawn."""
    if sys.platform == "linux" and (confined or os.environ.get("BOOTCAMP_KERNEL") != "spawn"):
        return ForkLauncher(confined, disposable)
    if confined:
        raise CannotStart(_CANNOT_CONFINE.format("this is not Linux"))
    return SpawnLauncher()


class ForkLauncher:
    """Talks to `kernel/forkserver.py`."""

    def __init__(self, confined: bool, disposable: bool = False) -> None:
        self.confined, self._disposable = confined, disposable
        self._preloaded: set[str] = set()
        environment = dict(os.environ)
        if confined:
            path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
            environment = {n: os.environ[n] for n in _SAFE_TO_PASS_ON if n in os.environ}
            environment |= {"PATH": path, "LANG": "C.UTF-8"}
        self._socket, theirs = socket.socketpair()
        with theirs:
            # In its own session, it outlives a signal to the grader's group and can clean up.
            options = {"stdin": theirs, "stdout": subprocess.DEVNULL, "start_new_session": True}
            self._server = _python("forkserver", [], environment, **options)

    def preload(self, modules: Iterable[str]) -> None:
        if new := [name for name in modules if name not in self._preloaded and _is_safe(name)]:
            self._preloaded.update(new)
            self._tell("preload", new)

    def prepare(self, name: str, statements: list[str]) -> bool:
        return bool(self._ask("prepare", name, statements)[0]["prepared"])

    def start(self, limits: Limits, prepared: str = "") -> Started:
        confinement = _confinement(limits, self._disposable) if self.confined else None
        said, descriptors = self._ask("start", confinement, prepared)
        if descriptors:
            said |= _greeting(channel := socket.socket(fileno=descriptors[0]))
        if "refused" in said:
            advice = _CANNOT_CONFINE if self.confined else "The kernel did not start: {}."
            raise CannotStart(advice.format(said["refused"]))
        return Started(said["pid"], channel, Path(said["folder"]), leads_group=True)

    def end(self) -> None:
        self._tell("end")

    def close(self) -> None:
        self._socket.close()
        self._server.wait()

    def _tell(self, action: str, *arguments: Any) -> None:
        with suppress(ConnectionError):
            self._socket.sendall(json.dumps([action, arguments]).encode() + b"\n")

    def _ask(self, action: str, *arguments: Any) -> tuple[dict[str, Any], list[int]]:
        self._tell(action, *arguments)
        if sys.platform == "linux":
            with suppress(ConnectionError):
                said, descriptors, _, _ = socket.recv_fds(self._socket, 2**16, 1)
                if said:
                    return json.loads(said), descriptors
        raise CannotStart(_DID_NOT_START)


class SpawnLauncher:
    """Starts `kernel/spawned.py` afresh each time. All that it can do ahead is to start early."""

    confined = False

    def __init__(self) -> None:
        self._waiting: _Spawned | None = _Spawned()
        self._running: _Spawned | None = None

    def preload(self, modules: Iterable[str]) -> None:
        self._waiting = self._waiting or _Spawned()

    def prepare(self, name: str, statements: list[str]) -> bool:
        return False

    def start(self, limits: Limits, prepared: str = "") -> Started:
        self.end()
        self._running, self._waiting = self._waiting or _Spawned(), None
        return self._running.started()

    def end(self) -> None:
        if self._running:
            self._running.stack.close()
            self._running = None

    def close(self) -> None:
        self.end()
        self._running, self._waiting = self._waiting, None
        self.end()


class _Spawned:
    def __init__(self) -> None:
        import tempfile

        self.stack = stack = ExitStack()
        folder = tempfile.TemporaryDirectory(prefix="bootcamp-", ignore_cleanup_errors=True)
        self._folder = Path(stack.enter_context(folder)).resolve()
        (scratch := self._folder / "scratch").mkdir()
        # One pair carries messages. The other closes when the grader goes, and ends the kernel.
        ends = [stack.enter_context(end) for _ in range(2) for end in socket.socketpair()]
        self._channel, self._theirs = ends[0], ends[1::2]
        descriptors = [end.fileno() for end in self._theirs]
        self._process = _python(
            "spawned",
            [str(self._folder), *map(str, descriptors)],
            dict(os.environ),
            cwd=scratch,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=() if sys.platform == "win32" else descriptors,
        )
        stack.callback(self._kill)

    def started(self) -> Started:
        assert self._process.stdin and self._process.stdout
        if sys.platform == "win32" and (pid := self._process.stdout.readline()):
            for end in self._theirs:
                self._process.stdin.write(end.share(int(pid)).hex().encode() + b"\n")
            self._process.stdin.flush()
            self._process.stdout.readline()  # it has taken them, so ours can be closed
        for end in self._theirs:
            end.close()
        return Started(_greeting(self._channel)["pid"], self._channel, self._folder, False)

    def _kill(self) -> None:
        from graders.runner.usage import kill_family

        kill_family(self._process.pid)
        self._process.communicate()


def _python(
    module: str, arguments: list[str], environment: dict[str, str], **options: Any
) -> subprocess.Popen[bytes]:
    # -P: a student's own random.py in the current folder must not shadow the library's.
    command = [sys.executable, "-P", "-m", f"graders.runner.kernel.{module}", *arguments]
    # The kernel must load this copy of the kit, even if another is installed.
    if "-packages" not in (home := Path(__file__).parents[2]).name:
        path = filter(None, [str(home), environment.get("PYTHONPATH")])
        environment = environment | {"PYTHONPATH": os.pathsep.join(path)}
    return subprocess.Popen(command, env=environment | _PINNED, **options)


def _greeting(channel: socket.socket) -> dict[str, Any]:
    """A kernel's first message. It has run nothing of a student's yet, so this is trusted."""
    with suppress(ConnectionError), channel.makefile("rb") as stream:
        if size := int.from_bytes(stream.read(4)):
            return dict(json.loads(stream.read(size)))
    raise CannotStart(_DID_NOT_START)


def _is_safe(module: str) -> bool:
    """Whether the parent may preload this module. It is unconfined, and a kernel chose the name."""
    parts = module.split(".")
    in_the_library = parts[0] == "bootcamp" and {"cli", "material", "__main__"}.isdisjoint(parts)
    return module in _SAFE_TO_PRELOAD or (in_the_library and all(map(str.isidentifier, parts)))


def _confinement(limits: Limits, disposable: bool) -> dict[str, Any]:
    from graders.runner.sandbox.readable import readable

    return {
        "readable": readable()[0],
        "listable": readable()[1],
        "memory": int(limits.memory_mb * 2**20),
        "disk": int(limits.disk_mb * 2**20),
        "disposable": disposable,
        # Lets a new kernel behave as an old one would. Confinement holds at every version.
        "newest_abi": int(os.environ.get("BOOTCAMP_LANDLOCK_ABI", 99)),
    }
