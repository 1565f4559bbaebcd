"""All the layers of confinement, in the order that they must go on."""

import _multiprocessing
import ctypes
import mmap
import os
import resource
import signal
import struct
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from graders.runner.sandbox import landlock, libc, seccomp

assert sys.platform == "linux"

NOBODY = 65534
_CAPABILITIES_V3 = struct.pack("Ii", 0x20080522, 0)
_KEEP_CAPABILITIES_ON_SETUID = 4
_RAISE_AMBIENT = 2
# Python may be installed under /root. These two get past file modes, but not past Landlock.
_FILE_CAPABILITIES = (1, 2)

_SPARE_TASKS = 256
_OPEN_FILES = 512
_SPARE_ADDRESS_SPACE = 6 * 2**30  # threads and libraries reserve far more than they use

_SEMAPHORE: Any = _multiprocessing.SemLock
_pages: list[mmap.mmap] = []


class Sandbox:
    """Made once in the parent, where a missing feature can be reported, and entered by each fork.

    Kernels have their folders inside `kernels`. `disposable` says that the machine holds one
    student's work and is then thrown away.
    """

    def __init__(
        self,
        kernels: Path,
        readable: list[str],
        listable: list[str],
        memory: int,
        disk: int,
        newest_abi: int,
        disposable: bool,
    ) -> None:
        self._readable, self._memory, self._disk = readable, memory, disk
        self._abi = min(landlock.abi(), newest_abi)
        self._ruleset = None
        if self._abi >= landlock.OLDEST_ABI:
            writable = [str(kernels), os.devnull]
            self._ruleset = landlock.ruleset(self._abi, readable, writable, listable)
        elif not (disposable and os.geteuid() == 0):
            raise OSError("this kernel has no Landlock, or one older than Linux 5.19's")
        self._filter = seccomp.main_filter()

    def enter(self, scratch: Path) -> None:
        """Confine this process for good. Other threads would stay free, so there must be none."""
        os.environ["HOME"] = str(scratch)
        vars(_multiprocessing)["SemLock"] = _PrivateSemaphore
        _set_limits(self._memory, self._disk)
        if self._ruleset is None:
            _guard_by_file_modes(self._readable, scratch)
        else:
            _drop_privileges()
            # Both must allow a file: the long list that all kernels share, and this one's own.
            landlock.restrict(landlock.ruleset(self._abi, ["/"], [str(scratch), os.devnull]))
            landlock.restrict(self._ruleset)
        libc.prctl(libc.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)  # a change of user clears it
        if self._abi < landlock.SIGNAL_SCOPE_ABI:
            seccomp.load(seccomp.signal_filter(os.getpid()))
        seccomp.load(self._filter)


class _PrivateSemaphore:
    """A lock for `multiprocessing` that needs no /dev/shm: only a kernel and its forks share it."""

    SEM_VALUE_MAX = _SEMAPHORE.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        _pages.append(page := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        libc.call("sem_init", address, 1, value)
        return _SEMAPHORE._rebuild(address, kind, maxvalue, None)


def _guard_by_file_modes(readable: Iterable[str], scratch: Path) -> None:
    """Without Landlock, become a user who owns nothing but the scratch folder.

    That user can still read whatever everybody may, and write to /tmp, so this is never enough
    where a class's work is kept.
    """
    for folder in scratch.parents[:3]:  # the kernel's own folder, and the fork server's two
        folder.chmod(0o711)
    os.chown(scratch, NOBODY, NOBODY)
    _drop_privileges(keep_file_access=False)
    if os.geteuid() != NOBODY:
        raise OSError("there is no Landlock, and no other user to become")
    # Otherwise an import would fail later, and the notebook would take the blame.
    for path in [*readable, str(scratch)]:
        if not os.access(path, os.R_OK):
            raise OSError(f"there is no Landlock, and an ordinary user cannot read {path}")


def _drop_privileges(keep_file_access: bool = True) -> None:
    sets = ctypes.create_string_buffer(24)
    libc.call("capget", _CAPABILITIES_V3, sets)
    permitted = struct.unpack("6I", sets.raw)[1]
    wanted = _FILE_CAPABILITIES if keep_file_access else ()
    kept = [bit for bit in wanted if permitted >> bit & 1 and os.geteuid() == 0]
    if os.geteuid() == 0 and _is_mapped(NOBODY):
        libc.prctl(libc.SET_SECUREBITS, _KEEP_CAPABILITIES_ON_SETUID)
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
        libc.prctl(libc.SET_DUMPABLE, 1)
    mask = sum(1 << bit for bit in kept)
    libc.call("capset", _CAPABILITIES_V3, struct.pack("6I", mask, mask, mask, 0, 0, 0))
    for bit in kept:
        libc.prctl(libc.AMBIENT_CAPABILITY, _RAISE_AMBIENT, bit)
    libc.prctl(libc.SET_NO_NEW_PRIVILEGES, 1)


def _set_limits(memory_bytes: int, disk_bytes: int) -> None:
    """Ceilings that hold between the grader's looks at what a kernel is using."""
    # The limit counts all of a user's tasks; the machine's count is a cheap bound on those.
    tasks = int(Path("/proc/loadavg").read_text(encoding="ascii").split()[3].partition("/")[2])
    for kind, ceiling in [
        (resource.RLIMIT_NPROC, tasks + _SPARE_TASKS),
        (resource.RLIMIT_AS, memory_bytes + _SPARE_ADDRESS_SPACE),
        (resource.RLIMIT_FSIZE, disk_bytes),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        hard = resource.getrlimit(kind)[1]
        lowest = ceiling if hard == resource.RLIM_INFINITY else min(ceiling, hard)
        resource.setrlimit(kind, (lowest, lowest))


def _is_mapped(user: int) -> bool:
    """In a container with one user id, root is an ordinary user outside, and limits apply."""
    ranges = Path("/proc/self/uid_map").read_text(encoding="ascii").splitlines()
    return any(int(first) <= user < int(first) + int(n) for first, _, n in map(str.split, ranges))
