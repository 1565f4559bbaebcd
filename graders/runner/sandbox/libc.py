"""The few Linux calls that Python's standard library lacks."""

import ctypes
import os
import sys
from typing import Any

assert sys.platform == "linux"

SET_PARENT_DEATH_SIGNAL, SET_DUMPABLE, SET_NAME, GET_NAME, SET_SECCOMP = 1, 4, 15, 16, 22
SET_SECUREBITS, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVILEGES, AMBIENT_CAPABILITY = 28, 36, 38, 47

_LIBC = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: Any) -> int:
    """Call a C function that returns -1 and sets errno when it fails."""
    # Variadic functions read whole registers, so a plain int must not go as a 32-bit one.
    widened = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_LIBC, function)(*widened)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result


def prctl(option: int, first: Any, second: Any = 0) -> None:
    call("prctl", option, first, second, 0, 0)
