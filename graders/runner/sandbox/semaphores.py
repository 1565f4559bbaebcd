"""Locks for `multiprocessing` in a kernel that cannot write to /dev/shm."""

import _multiprocessing
import ctypes
import mmap
import sys
from typing import Any

from graders.runner.sandbox import libc

assert sys.platform == "linux"

_ORIGINAL: Any = _multiprocessing.SemLock
_pages: list[mmap.mmap] = []


class _Unnamed:
    """The same semaphore, in memory that only this kernel and its forks share."""

    SEM_VALUE_MAX = _ORIGINAL.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        _pages.append(page := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        libc.call("sem_init", address, 1, value)
        return _ORIGINAL._rebuild(address, kind, maxvalue, None)


def keep_private() -> None:
    vars(_multiprocessing)["SemLock"] = _Unnamed
