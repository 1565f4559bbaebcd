"""Measuring what a kernel and its children use, and holding them to the limits."""

import os
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from graders.course.settings import Limits

_BYTES_PER_ENTRY = 16_384  # an empty file still takes an inode, and time to delete


@dataclass(frozen=True, slots=True)
class Reading:
    """`mishap` names the limit that was broken, or is "crash". `runnable` means not waiting."""

    mishap: str
    cpu_seconds: float = 0
    runnable: bool = False


def take_reading(pid: int, folder: Path, leads_group: bool, limits: Limits) -> Reading:
    """One look at a kernel. `leads_group` says that its children stay in its process group."""
    try:
        status = psutil.Process(pid).status()
    except psutil.NoSuchProcess:
        return Reading("crash")
    if status == psutil.STATUS_ZOMBIE:
        return Reading("crash")
    members = family(pid, leads_group)
    if len(members) > limits.processes:
        return Reading("processes")
    memory, disk = limits.memory_mb * 2**20, limits.disk_mb * 2**20
    cpu, resident, written = _measure(members, memory)
    if resident > memory:
        return Reading("memory")
    if max(written, _folder_bytes(folder, disk)) > disk:
        return Reading("disk")
    return Reading("", cpu, psutil.LINUX and status == psutil.STATUS_RUNNING)


def family(pid: int, leads_group: bool = False) -> list[psutil.Process]:
    """A process and its descendants. A process group also holds those whose parents have gone."""
    members = []
    if sys.platform != "win32" and leads_group:
        for candidate in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(candidate) == pid:
                    members.append(psutil.Process(candidate))
        return members
    with suppress(psutil.Error):
        members = [*(leader := psutil.Process(pid)).children(recursive=True), leader]
    return members


def kill_family(pid: int) -> None:
    """The leader goes last, so a process can end its own family."""
    for process in family(pid):
        with suppress(psutil.Error):
            process.kill()


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return float(times.user + times.system + times.children_user + times.children_system)


def _measure(members: list[psutil.Process], memory_limit: float) -> tuple[float, int, int]:
    """CPU seconds, bytes of memory, and bytes written."""
    cpu, memory, written = 0.0, 0, 0
    for process in members:
        with suppress(psutil.Error), process.oneshot():
            cpu += _cpu_seconds(process)
            memory += process.memory_info().rss
            written += _written(process)
    if memory > memory_limit and len(members) > 1:
        memory = sum(map(_own_share, members))  # slower, but forks' shared pages count only once
    return cpu, memory, written


def _folder_bytes(folder: Path, limit: float) -> float:
    """A folder's size, counted no further than the limit. What cannot be listed is over it."""
    total, waiting = 0, [str(folder)]
    while waiting and total <= limit:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    details = entry.stat(follow_symlinks=False)
                    total += max(details.st_size, _BYTES_PER_ENTRY)
                    if stat.S_ISDIR(details.st_mode):
                        waiting.append(entry.path)
                    if total > limit:
                        break
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return float("inf")
    return total


def _own_share(process: psutil.Process) -> int:
    try:
        details = process.memory_full_info()
    except psutil.AccessDenied:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
    return int(getattr(details, "pss", details.uss))


def _written(process: psutil.Process) -> int:
    """Bytes that a look at the scratch folder could miss: files deleted while still open."""
    if sys.platform != "linux":
        return 0
    deleted = {}
    with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as descriptors:
        for descriptor in descriptors:
            with suppress(OSError):
                details = descriptor.stat()
                if stat.S_ISREG(details.st_mode) and not details.st_nlink:
                    deleted[details.st_ino] = details.st_size
    return max(sum(deleted.values()), process.io_counters().write_bytes)
