"""The system calls that a confined kernel may make. Any other fails as if it did not exist.

The filter is compiled by the system's libseccomp, and covers all that Landlock does not.
"""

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

from graders.runner.sandbox import libc

assert sys.platform == "linux"

_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_DIFFERS, _EQUALS, _MASKED_EQUALS = 1, 4, 7
_OPTIMISE, _AS_BINARY_TREE = 8, 2
_TCGETS2 = 0x802C542A
_NEW_NAMESPACES = 0x7E020000

# fmt: off
_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile
    copy_file_range close close_range dup dup2 dup3 pipe pipe2 creat ftruncate fsync fdatasync flock
    fadvise64 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 link linkat symlink symlinkat mknod mknodat umask

    brk mmap munmap mremap mprotect madvise msync mincore membarrier

    fork vfork execve execveat exit exit_group wait4 waitid futex set_robust_list
    set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min getpriority getcpu

    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    restart_syscall pause alarm setitimer getitimer timer_create timer_settime timer_delete
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times

    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 sendto recvfrom recvmsg shutdown getsockname
    getpeername getsockopt setsockopt

    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp
    getpgid getsid getrlimit setrlimit getrusage getrandom uname sysinfo
""".split()

# Landlock does not guard a file's mode or times, and a new session would outlive the kernel. But
# shutil and subprocess make these calls in passing, so they succeed and do nothing.
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
    setsid setpgid sched_setscheduler sched_setparam
""".split()

# Callers know what to do when a file system lacks these. One fallocate could fill a disk at once.
_UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr
    fsetxattr
""".split()

# Truncating by name is not guarded before Landlock 3.
_DENIED = "socket connect bind listen ptrace truncate".split()
# fmt: on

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
        ([*_ALLOWED, "kill", "tgkill"], _ALLOW),
        (_IGNORED, _FAIL_WITH),
        (_UNSUPPORTED, _FAIL_WITH | errno.EOPNOTSUPP),
        (_DENIED, _FAIL_WITH | errno.EACCES),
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
