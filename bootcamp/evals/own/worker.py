"""The process that an agent runs in. Unlike a thread, it can be ended whatever it is doing."""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

from bootcamp.errors import InputError
from bootcamp.evals.evals import Answer
from bootcamp.evals.own.trials import Examiner
from bootcamp.models import METER

READY = "ready"


class Briefing(NamedTuple):
    """What every worker starts from. `total` and `lock` make one spending cap for them all."""

    agent: str
    condition: str
    constants: list[Answer]
    total: Any
    lock: Any


def serve(pipe: Any, briefing: Briefing) -> None:
    """Send `READY` and then each task's result, or an `InputError` that ends the whole run."""
    _detach()
    METER.share(briefing.total, briefing.lock)
    try:
        examiner = Examiner(briefing.agent, briefing.condition, briefing.constants)
        pipe.send(READY)
        while (task := pipe.recv()) is not None:
            try:
                result = examiner.run(task)
            finally:
                _require_funds()
            pipe.send(result)
    except InputError as error:
        pipe.send(error)
    except (EOFError, BrokenPipeError):
        pass  # the command is gone, so nobody is waiting


def descendants(pid: int) -> list[psutil.Process]:
    """The processes that this one started, and theirs."""
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _require_funds() -> None:
    """Asked of the meter, since an agent may catch `CapReached` and give a poor answer instead."""
    if METER.refusals:
        raise InputError(
            f"The model's spending cap stopped the run, with ${METER.spent:.4f} spent or set "
            "aside. Raise cap, or resume for a fresh allowance."
        )


def _detach() -> None:
    """Keep all that the agent prints out of the report, and leave Ctrl-C to the command."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        kill(descendants(os.getpid()))
        os._exit(1)
