"""Running the audit on every core, and recovering from mutants that hang or fill the memory."""

import multiprocessing
import os
import signal
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import wait
from threading import Event
from typing import Any

import psutil

from bootcamp.errors import InputError
from graders.answers.calls import Discard
from graders.authoring.audit import Audit, MutantAudit, audit
from graders.authoring.holes import Fate, Trial, describe_holes
from graders.cores import usable_cores
from graders.course.chapters import Chapter

_SEEDS_WORTH_A_PROCESS = 25
_MUTANT_CPU_SECONDS, _MUTANT_BYTES = 5, 300_000_000
_SPAWN = multiprocessing.get_context("spawn")


def audit_specimens(chapters: Sequence[Chapter], seeds: int, only: str = "") -> Iterator[Audit]:
    """Each exercise's audit, in order, over seeds 0 to `seeds` - 1. `only` names one exercise."""
    cores = usable_cores()
    size = max(_SEEDS_WORTH_A_PROCESS, -(-seeds // cores))
    shares = [range(start, min(start + size, seeds)) for start in range(0, seeds, size)]
    with ProcessPoolExecutor(cores, mp_context=_SPAWN) as pool:
        try:
            work = [
                [pool.submit(audit, chapter, share, only) for share in shares]
                for chapter in chapters
            ]
            for parts in work:
                for audits in zip(*(part.result() for part in parts), strict=True):
                    # Reversed, so that a fault keeps the evidence of its lowest seed.
                    faults = {f: seen for a in reversed(audits) for f, seen in a.faults.items()}
                    yield replace(audits[0], faults=faults)
        finally:
            pool.shutdown(cancel_futures=True)


def audit_mutants(
    chapters: Sequence[Chapter], most: int | None = None, only: str = ""
) -> Iterator[MutantAudit]:
    """What became of each function exercise's mutants, or of a sample of `most` of them."""
    # The workers inherit this. Without it, a mutant that depends on a set's order comes and goes.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    stopping = Event()
    with ThreadPoolExecutor(usable_cores()) as pool:
        try:
            work = [
                pool.submit(_supervise, chapter, exercise.id, most, stopping)
                for chapter in chapters
                for exercise in chapter.exercises()
                if exercise.parameters and only in ("", exercise.id)
            ]
            yield from (part.result() for part in work)
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)


def _supervise(chapter: Chapter, exercise: str, most: int | None, stopping: Event) -> MutantAudit:
    """Try the mutants in another process. When one gets stuck, start again just after it."""
    report, fates = MutantAudit(exercise), list[Fate]()
    stuck_at: int | None = None
    while True:
        receiver, sender = _SPAWN.Pipe(duplex=False)
        position = _SPAWN.RawValue("i", -1)
        task = (chapter, exercise, most, len(fates), stuck_at, position, sender)
        worker = _SPAWN.Process(target=_try_mutants, args=task, daemon=True)
        worker.start()
        sender.close()
        began = False
        try:
            for message in _messages(receiver, psutil.Process(worker.pid), stopping):
                if isinstance(message, InputError):
                    raise message
                if message is None:
                    faults = report.faults | dict(describe_holes(fates))
                    return replace(report, fates=tuple(fates), faults=faults)
                if isinstance(message, MutantAudit):
                    report, began = message, True
                else:
                    fates.append(message)
        finally:
            worker.kill()
            worker.join()
            receiver.close()
        if not began or stopping.is_set():
            fault = "a specimen or the contract crashed, hung or filled the memory"
            return replace(report, faults={fault: ""})
        stuck_at = position.value


def _messages(receiver: Any, worker: psutil.Process, stopping: Event) -> Iterator[Any]:
    """What the worker sends, until it dies or spends too much on one mutant.

    Time is CPU time, so that a busy machine changes no result.
    """
    seconds, since = 60 * _MUTANT_CPU_SECONDS, None  # setting up runs every specimen
    with suppress(EOFError, OSError, psutil.Error):
        while not stopping.is_set():
            if wait([receiver], timeout=0.05):
                yield receiver.recv()
                seconds, since = _MUTANT_CPU_SECONDS, None
                continue
            used = sum(worker.cpu_times()[:2])
            since = used if since is None else since
            if used - since > seconds or worker.memory_info().rss > _MUTANT_BYTES:
                return


def _try_mutants(
    chapter: Chapter,
    name: str,
    most: int | None,
    done: int,
    stuck_at: int | None,
    position: Any,
    sender: Any,
) -> None:
    """Send the report so far, then the fate of each mutant after the first `done`, then None."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the supervisor's to handle
    warnings.simplefilter("ignore")
    try:
        exercise = chapter.exercise(name)
        if not exercise.contract:
            fault = "it declares no inputs, so nothing was mutated"
            fix = "After its last rule, call `set_contract(Contract(...))` on the exercise."
            sender.send(MutantAudit(name, faults={fault: fix}))
            sender.send(None)
            return
        with redirect_stdout(Discard()):
            watch = partial(setattr, position, "value")
            trial = Trial(chapter, exercise, exercise.contract, most, watch)
            faults = trial.faults()
            mutants = [] if faults else trial.mutants()
            sender.send(MutantAudit(name, trial.input_count, (), tuple(trial.unnoticed), faults))
            for number, mutant in enumerate(mutants[done:]):
                if number == 0 and stuck_at is not None:
                    sender.send(trial.fate_if_stuck(mutant, stuck_at))
                else:
                    sender.send(trial.fate(mutant))
        sender.send(None)
    except InputError as error:
        sender.send(error)
