"""A seccomp filter, compiled by the system's libseccomp, for all that Landlock does not guard."""

import ctypes
import errno
import fcntl
import os
import socket
import struct
import sys
import termios
from collections.abc import Iterable, Iterator
from functools import cache

from graders.runner.sandbox import libc, syscalls

assert sys.platform == "linux"

_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_DIFFERS, _EQUALS, _MASKED_EQUALS = 1, 4, 7
_OPTIMISE, _AS_BINARY_TREE = 8, 2
_TCGETS2 = 0x802C542A
_NEW_NAMESPACES = 0x7E020000

Condition = tuple[int, int, int, int]
"""Which argument, how to compare it, and two operands."""
Rule = tuple[int, str, tuple[Condition, ...]]


@cache
def main_filter() -> bytes:
    """The filter that every kernel shares. Compiling it takes milliseconds, so it is kept."""
    return _compile(_FAIL_WITH | errno.ENOSYS, _main_rules())


def signal_filter(pid: int) -> bytes:
    """Where Landlock cannot scope signals: a kernel may signal itself and no one else."""
    others = ((0, _DIFFERS, pid, 0),)
    return _compile(_ALLOW, [(_FAIL_WITH | errno.EPERM, n, others) for n in ("kill", "tgkill")])


def load(program: bytes) -> None:
    instructions = ctypes.create_string_buffer(program, len(program))
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    libc.prctl(libc.SET_SECCOMP, 2, header)


def _main_rules() -> Iterator[Rule]:
    for names, action in [
        ([*syscalls.ALLOWED, "kill", "tgkill"], _ALLOW),
        (syscalls.IGNORED, _FAIL_WITH),
        (syscalls.UNSUPPORTED, _FAIL_WITH | errno.EOPNOTSUPP),
        (syscalls.DENIED, _FAIL_WITH | errno.EACCES),
    ]:
        yield from ((action, name, ()) for name in names)
    # Opening read-only with O_TRUNC empties a file, which Landlock guards only from version 3.
    for name, flags in [("open", 1), ("openat", 2)]:
        yield _ALLOW, name, ((flags, _MASKED_EQUALS, os.O_TRUNC, 0),)
        for mode in (os.O_WRONLY, os.O_RDWR):
            yield _ALLOW, name, ((flags, _MASKED_EQUALS, os.O_ACCMODE, mode),)
    # A datagram pair could be aimed at a local service; a stream pair reaches only its twin.
    stream = (0, _EQUALS, socket.AF_UNIX, 0), (1, _MASKED_EQUALS, 0xF, socket.SOCK_STREAM)
    yield _ALLOW, "socketpair", stream
    yield _ALLOW, "clone", ((0, _MASKED_EQUALS, _NEW_NAMESPACES, 0),)
    yield from _only("prlimit64", 0, [0])
    yield from _only("prctl", 0, [libc.SET_NAME, libc.GET_NAME])
    # The commands left out include those that have the kernel signal another process.
    descriptors = [fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD]
    files = [fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW]
    yield from _only("fcntl", 1, descriptors + files)
    queries = [termios.TCGETS, _TCGETS2, termios.TIOCGWINSZ, termios.FIONREAD]
    yield from _only("ioctl", 1, [*queries, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO])


def _only(name: str, argument: int, values: Iterable[int]) -> Iterator[Rule]:
    return ((_ALLOW, name, ((argument, _EQUALS, value, 0),)) for value in values)


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def _compile(default: int, rules: Iterable[Rule]) -> bytes:
    library = _library()
    context = ctypes.c_void_p(library.seccomp_init(default))
    library.seccomp_attr_set(context, _OPTIMISE, _AS_BINARY_TREE)
    for action, name, conditions in rules:
        number = library.seccomp_syscall_resolve_name(name.encode())
        if number < 0:
            continue  # not a call on this architecture, or newer than the library
        packed = b"".join(struct.pack("IIQQ", *condition) for condition in conditions)
        if library.seccomp_rule_add_array(context, action, number, len(conditions), packed):
            raise OSError(f"libseccomp refused the rule for {name}")
    with os.fdopen(os.memfd_create("filter"), "rb") as exported:
        if library.seccomp_export_bpf(context, exported.fileno()):
            raise OSError("libseccomp could not compile the filter")
        library.seccomp_release(context)
        exported.seek(0)
        return exported.read()
