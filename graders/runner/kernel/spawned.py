"""A kernel as a new process. It needs neither fork nor signals, so it works on Windows."""

import gc
import os
import socket
import sys
import tempfile
import threading
from pathlib import Path

from graders.runner.kernel.kernel import PROGRESS_FILE, Kernel, silence


def main(folder: Path, descriptors: list[str]) -> None:
    channel, lifeline = _sockets(descriptors)
    silence()
    tempfile.tempdir = str(folder / "scratch")
    threading.Thread(target=_end_with_the_grader, args=[lifeline], daemon=True).start()
    gc.set_threshold(50_000)
    Kernel().serve(channel, str(folder), os.open(folder / PROGRESS_FILE, os.O_RDWR | os.O_CREAT))


def _sockets(descriptors: list[str]) -> list[socket.socket]:
    if sys.platform != "win32":
        return [socket.socket(fileno=int(descriptor)) for descriptor in descriptors]
    # A socket is shared with one process id, and a virtual environment's launcher has another.
    print(os.getpid(), flush=True)
    shared = [socket.fromshare(bytes.fromhex(input())) for _ in descriptors]
    print("taken", flush=True)
    return shared


def _end_with_the_grader(lifeline: socket.socket) -> None:
    try:
        lifeline.recv(1)
    finally:
        from graders.runner.usage import kill_family

        kill_family(os.getpid())


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), sys.argv[2:])
    except BaseException:
        sys.excepthook(*sys.exc_info())
    os._exit(1)  # a notebook's threads must not keep a broken kernel alive
