"""The grader's end of the socket to one kernel. Nothing that comes down it is trusted.

Time is CPU time, so that a busy machine changes no verdict. A wider backstop on the wall clock
catches code that waits for ever.
"""

import json
import marshal
import sys
import time
from dataclasses import dataclass, field
from typing import Any

from graders.course.settings import Limits
from graders.runner.launchers import Started

BACKSTOP_FACTOR = 3
_TICK_SECONDS = 0.05
_TOO_BRIEF_FOR_HARM = 0.01
# Time spent queueing for a core is the machine's doing, so little of it counts to the backstop.
_QUEUEING_WEIGHT = 0.2
_LARGEST_MESSAGE = 16 * 2**20
_SHAPES = {"error": dict, "handed": dict, "loaded": list, "described": dict}


class KernelLost(Exception):
    """The kernel died, ran too long or broke a limit. `kind` names which, as a scorecard does."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind


@dataclass(slots=True)
class Allowance:
    """The seconds that one cell, one call or one whole notebook may use, and has used."""

    seconds: float
    cpu: float = 0
    waited: float = 0
    began: float = field(default_factory=time.monotonic)

    @property
    def used(self) -> float:
        return max(self.cpu, self.waited / BACKSTOP_FACTOR)

    @property
    def spent(self) -> bool:
        return self.used > self.seconds


class Connection:
    """Sends requests to a kernel, and looks at what it uses while waiting for each reply.

    `hit_backstop` says that it was stopped for waiting, which a busy machine may have caused.
    """

    def __init__(self, kernel: Started, limits: Limits, notebook: Allowance) -> None:
        self.hit_backstop = False
        self._kernel, self._limits, self._notebook = kernel, limits, notebook
        self._socket = kernel.channel
        self._socket.settimeout(_TICK_SECONDS)
        self._allowance = notebook
        self._looked = time.monotonic()
        self._cpu: float | None = None
        self._calls = self._calls_seen = 0

    def ask(
        self, action: str, request: dict[str, Any], allowance: Allowance, calls: int = 0
    ) -> dict[str, Any]:
        """The kernel's reply, or `KernelLost`.

        Once the first of `calls` calls has started, each gets a call's allowance in its place.
        """
        self._allowance, self._calls, self._calls_seen = allowance, calls, 0
        began = allowance.began if request.get("count") else time.monotonic()  # at a cell's end
        body = marshal.dumps((action, request))
        try:
            self._send(len(body).to_bytes(4) + body)
            reply = self._receive()
        except ConnectionError:
            raise KernelLost("crash") from None
        if action == "run" and time.monotonic() - began > _TOO_BRIEF_FOR_HARM:
            self._look()  # or a limit broken since the last look would fall on the next cell
        return reply

    def calls_started(self) -> int:
        """How many calls of the last batch had begun, by the kernel's account."""
        with (self._kernel.folder / "progress").open("rb") as file:
            return min(int.from_bytes(file.read(4), sys.byteorder), self._calls)

    def close(self) -> None:
        self._socket.close()

    def _send(self, message: bytes) -> None:
        rest = memoryview(message)
        while rest:
            self._enforce()
            try:
                rest = rest[self._socket.send(rest) :]
            except TimeoutError:
                continue

    def _receive(self) -> dict[str, Any]:
        message, size = bytearray(), 0
        while len(message) < 4 + size:
            try:
                if not (part := self._socket.recv(2**17)):
                    raise KernelLost("crash")
                message += part
                size = int.from_bytes(message[:4])
            except TimeoutError:
                pass
            if size > _LARGEST_MESSAGE:
                raise KernelLost("crash")
            self._enforce()
        return _read(message[4:])

    def _enforce(self) -> None:
        if time.monotonic() - self._looked < _TICK_SECONDS:
            return
        self._look()
        if self._calls and (started := self.calls_started()) > self._calls_seen:
            self._calls_seen, self._allowance = started, Allowance(self._limits.call_seconds)
        if self._allowance.spent or self._notebook.used > 2 * self._notebook.seconds:
            self.hit_backstop = self._allowance.cpu <= self._allowance.seconds
            raise KernelLost("timeout")

    def _look(self) -> None:
        """Charge what the kernel has used since the last look, and stop it at any other limit."""
        from graders.runner.usage import take_reading  # a quick notebook never needs psutil

        kernel = self._kernel
        reading = take_reading(kernel.pid, kernel.folder, kernel.leads_group, self._limits)
        if reading.mishap:
            raise KernelLost(reading.mishap)
        now = time.monotonic()
        # A long gap between looks means that the grader itself was paused, or the laptop shut.
        waited = min(now - self._looked, 1) * (_QUEUEING_WEIGHT if reading.runnable else 1)
        if self._cpu is None:  # what went on starting the kernel is not the notebook's
            self._cpu = max(0, reading.cpu_seconds - (now - self._looked))
        for allowance in (self._allowance, self._notebook):
            allowance.cpu += max(0, reading.cpu_seconds - self._cpu)
            allowance.waited += waited
        self._looked, self._cpu = now, reading.cpu_seconds


def _read(body: bytearray) -> dict[str, Any]:
    """A kernel that sends nonsense is as good as dead."""
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        raise KernelLost("crash") from None
    if not isinstance(reply, dict):
        raise KernelLost("crash")
    if any(not isinstance(reply.get(key, shape()), shape) for key, shape in _SHAPES.items()):
        raise KernelLost("crash")
    return reply
