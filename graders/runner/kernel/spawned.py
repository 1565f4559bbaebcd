"""A kernel as a new process, over loopback TCP. It needs neither fork nor signals."""

import json
import os
import secrets
import sys
import threading
from pathlib import Path

from graders.runner.kernel.startup import prepare_kernel, settle_memory, take_pipes


def main(folder: Path, grader: int) -> None:
    _, replies = take_pipes()
    kernel = prepare_kernel(str(folder))
    import zmq

    from graders.runner.kernel.headless import SOCKETS

    threading.Thread(target=_end_with, args=[grader], daemon=True).start()
    context = zmq.Context()
    sockets = {name: context.socket(kind) for name, kind in SOCKETS.items()}
    addresses = {
        name: f"tcp://127.0.0.1:{socket.bind_to_random_port('tcp://127.0.0.1')}"
        for name, socket in sockets.items()
    }
    key = secrets.token_hex(16)
    progress = os.open(folder / "progress", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    started = {"pid": os.getpid(), "addresses": addresses, "key": key, "folder": str(folder)}
    replies.write(json.dumps(started).encode() + b"\n")
    replies.close()
    settle_memory()
    kernel.serve(sockets, key, progress)


def _end_with(grader: int) -> None:
    import psutil

    from graders.runner.usage import kill_family

    try:
        process = psutil.Process(grader)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            threading.Event().wait(0.5)
    finally:
        kill_family(os.getpid())


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
