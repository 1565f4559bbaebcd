"""Holding a kernel to its limits.

Time is CPU time, so that a busy machine changes no verdict. A wider backstop on the wall clock
catches code that waits for ever.
"""

import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from graders.course.settings import Limits
from graders.runner import usage
from graders.runner.launchers import Started

TICK_SECONDS = 0.05
BACKSTOP_FACTOR = 3
GRACE_SECONDS = 0.7
# Time spent queueing for a core is the machine's doing, so little of it counts to the backstop.
_QUEUEING_WEIGHT = 0.2


class KernelLost(Exception):
    """The kernel died, went deaf or broke a limit. `kind` names which, as a scorecard does."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind


@dataclass(slots=True)
class Clock:
    """What one cell, one call or one whole notebook has used of its allowance."""

    allowed: float
    cpu: float = 0
    waited: float = 0

    @property
    def hit_backstop(self) -> bool:
        return self.waited > BACKSTOP_FACTOR * self.allowed

    @property
    def expired(self) -> bool:
        return self.cpu > self.allowed or self.hit_backstop


class Watch:
    """Looks at one kernel now and then, and charges what it used to the running clocks."""

    def __init__(self, kernel: Started, limits: Limits, notebook: Clock) -> None:
        self._kernel, self._limits, self._notebook = kernel, limits, notebook
        self._process = psutil.Process(kernel.pid)
        self._progress = Path(kernel.folder, "progress")
        self._looked = time.monotonic()
        self._cpu = usage.cpu_seconds(self._process)
        self._grader = psutil.Process()
        self._grader_memory = self._grader.memory_info().rss
        self.clock = Clock(limits.cell_seconds)

    def calls_started(self) -> int:
        return self._progress.stat().st_size

    def due(self) -> bool:
        return time.monotonic() - self._looked >= TICK_SECONDS

    def look(self) -> None:
        """Update the clocks, and raise `KernelLost` if the kernel cannot be allowed to go on."""
        try:
            status = self._process.status()
        except psutil.Error:
            raise KernelLost("crash") from None
        if status == psutil.STATUS_ZOMBIE:
            raise KernelLost("crash")
        members = usage.family(self._kernel.pid, self._kernel.leads_group)
        if len(members) > self._limits.processes:
            raise KernelLost("processes")
        memory, disk = self._limits.memory_mb * 2**20, self._limits.disk_mb * 2**20
        used = usage.measure(members, memory)
        # What a kernel pushes into the grader's sockets is the kernel's memory too.
        if used.memory_bytes + self._grader.memory_info().rss - self._grader_memory > memory:
            raise KernelLost("memory")
        if max(used.written_bytes, usage.folder_bytes(Path(self._kernel.folder), disk)) > disk:
            raise KernelLost("disk")
        self._charge(used.cpu_seconds, queueing=psutil.LINUX and status == psutil.STATUS_RUNNING)

    def _charge(self, cpu: float, queueing: bool) -> None:
        now = time.monotonic()
        # A long gap between looks means that the grader itself was paused, or the laptop shut.
        waited = min(now - self._looked, 1) * (_QUEUEING_WEIGHT if queueing else 1)
        for clock in (self.clock, self._notebook):
            clock.cpu += max(0, cpu - self._cpu)
            clock.waited += waited
        self._looked, self._cpu = now, cpu
