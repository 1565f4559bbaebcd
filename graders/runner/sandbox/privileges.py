"""Giving up root's powers, and setting the limits that root would have been exempt from."""

import ctypes
import os
import resource
import struct
import sys
from pathlib import Path

from graders.runner.sandbox import libc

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


def drop(keep_file_access: bool = True) -> None:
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


def set_limits(memory_bytes: int, disk_bytes: int) -> None:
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
