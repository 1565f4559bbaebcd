"""A kernel as a fork of a warm parent, over Unix sockets, and confined if asked."""

import os
import secrets
import signal
import socket
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import zmq

from graders.runner.kernel.headless import SOCKETS, HeadlessKernel
from graders.runner.sandbox import confine, libc

assert sys.platform == "linux"

_READY = b"ready"


def fork_kernel(
    kernel: HeadlessKernel, folder: Path, confinement: dict[str, Any] | None
) -> dict[str, Any]:
    """Raises OSError unless the fork got as far as listening, so no notebook takes the blame."""
    sandbox = confine.Sandbox(**confinement) if confinement else None
    (scratch := folder / "scratch").mkdir()
    key = secrets.token_hex(16)
    addresses = {name: f"ipc://@bootcamp-{secrets.token_hex(12)}" for name in SOCKETS}
    report, reporter = os.pipe()
    if not (pid := os.fork()):
        try:
            _close_all_but(reporter)
            progress = os.open(folder / "progress", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
            sockets = _move_in(scratch, addresses, sandbox)
            os.write(reporter, _READY)
            os.close(reporter)
            kernel.serve(sockets, key, progress)
        except Exception as error:
            os.write(reporter, str(error).encode())
        finally:
            os._exit(1)
    os.close(reporter)
    with os.fdopen(report, "rb") as pipe:
        if (said := pipe.read()) != _READY:
            os.waitpid(pid, 0)
            raise OSError(said.decode() or "it ended before it was ready")
    return {"pid": pid, "addresses": addresses, "key": key, "folder": str(folder)}


def _move_in(
    scratch: Path, addresses: dict[str, str], sandbox: confine.Sandbox | None
) -> dict[str, zmq.Socket[bytes]]:
    os.setsid()
    os.chdir(scratch)
    tempfile.tempdir = os.environ["TMPDIR"] = str(scratch)
    libc.prctl(libc.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    # Listen first: a confined process cannot open a socket, and ZeroMQ's threads must be confined.
    listeners = {name: _listener(address) for name, address in addresses.items()}
    if sandbox:
        sandbox.enter(scratch)
    context = zmq.Context()
    sockets = {name: context.socket(kind) for name, kind in SOCKETS.items()}
    for name, listening in sockets.items():
        listening.setsockopt(zmq.USE_FD, listeners[name])
        listening.bind(addresses[name])
    return sockets


def _listener(address: str) -> int:
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address.replace("ipc://@", "\0"))
    listener.listen()
    return listener.detach()


def _close_all_but(kept: int) -> None:
    for low, high in pairwise([2, kept, os.sysconf("SC_OPEN_MAX")]):
        os.closerange(low + 1, high)
