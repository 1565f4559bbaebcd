"""Landlock decides which files a kernel can open. See the kernel's userspace-api/landlock page."""

import os
import stat
import struct
import sys
from collections.abc import Iterable

from graders.runner.sandbox import libc

assert sys.platform == "linux"

OLDEST_ABI = 2  # Linux 5.19: before it, a file could not move between a notebook's own folders
SIGNAL_SCOPE_ABI = 6

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_CHAR, _MAKE_SOCK, _MAKE_BLOCK, _TRUNCATE = 1 << 6, 1 << 9, 1 << 11, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS = 3


def abi() -> int:
    """The kernel's Landlock version, or 0 if it has none."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def ruleset(
    version: int, readable: Iterable[str], writable: Iterable[str], listable: Iterable[str] = ()
) -> int:
    """A descriptor for rules that allow these paths, with all that lies beneath them."""
    handled = (_TRUNCATE << 1 if version >= 3 else _TRUNCATE) - 1
    scoped = _SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS if version >= SIGNAL_SCOPE_ABI else 0
    attributes = struct.pack("QQQ", handled, 0, scoped)
    rules = libc.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path in readable:
        _allow(rules, path, _EXECUTE | _READ_FILE | _READ_DIR)
    for path in writable:
        _allow(rules, path, handled & ~(_MAKE_CHAR | _MAKE_SOCK | _MAKE_BLOCK))
    for path in listable:
        _allow(rules, path, _READ_DIR)
    return rules


def restrict(rules: int) -> None:
    """From now on, this process and its children can open nothing that the rules leave out."""
    libc.call("syscall", _RESTRICT_SELF, rules, 0)
    os.close(rules)


def _allow(rules: int, path: str, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
        rights &= _FILE_RIGHTS
    libc.call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)
