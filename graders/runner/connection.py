"""The grader's end of the wire to one kernel. Nothing that comes down it is trusted."""

import asyncio
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import zmq

from graders.course.settings import Limits
from graders.lean import skip_unused_formats
from graders.runner.launchers import Started
from graders.runner.limits import GRACE_SECONDS, TICK_SECONDS, Clock, KernelLost, Watch
from graders.runner.wire import QuickSession

skip_unused_formats()

from nbclient import NotebookClient  # noqa: E402
from nbclient.exceptions import CellExecutionComplete  # noqa: E402
from nbformat import NotebookNode  # noqa: E402

_LARGEST_MESSAGE = 16 * 2**20
_TOO_BRIEF_FOR_HARM = 0.01


@dataclass(frozen=True, slots=True)
class CellReport:
    """What the kernel says of a cell: which exercises it checked, and how it failed."""

    handed: list[str]
    error: dict[str, Any] | None


class _Client(NotebookClient):
    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> None:
        """Outputs count for nothing, so none is kept."""
        if msg["msg_type"] == "status":
            raise CellExecutionComplete


class Connection:
    """Runs cells through nbclient, and sends requests about answers, all under a watch."""

    def __init__(self, kernel: Started, limits: Limits, notebook: Clock) -> None:
        self.limits = limits
        self.timed_out = False
        self.hit_backstop = False
        self._watch = Watch(kernel, limits, notebook)
        self._session = QuickSession(key=kernel.key.encode())
        self._shell = _connect(zmq.DEALER, kernel.addresses["shell"])
        self._iopub = _connect(zmq.SUB, kernel.addresses["iopub"])
        self._iopub.subscribe(b"")
        self._interrupt = _connect(zmq.PUSH, kernel.addresses["interrupt"])
        self._request = ""
        self._calls_before = self._calls_seen = self._calls_expected = 0
        self._lost: KernelLost | None = None
        self._reply: Any = None
        self._client = _Client(
            NotebookNode(cells=[None]),
            allow_errors=True,
            record_timing=False,
            on_cell_executed=self._keep_reply,
        )
        self._client.kc = SimpleNamespace(  # type: ignore[assignment]
            execute=self._send_code,
            is_alive=lambda: True,  # the watch knows sooner than nbclient would
            shell_channel=SimpleNamespace(get_msg=partial(self._receive, self._shell)),
            iopub_channel=SimpleNamespace(get_msg=self._receive_status),
        )

    def run_cell(self, source: str) -> CellReport:
        def run() -> CellReport:
            cell = NotebookNode(cell_type="code", source=source, metadata=NotebookNode())
            began = time.monotonic()
            _event_loop().run_until_complete(self._client.async_execute_cell(cell, 0))
            if time.monotonic() - began > _TOO_BRIEF_FOR_HARM:
                self._watch.look()  # or a limit broken since the last look falls on the next cell
            handed, error = self._reply["metadata"]["handed"], self._reply["metadata"].get("error")
            return CellReport([str(name) for name in handed], dict(error) if error else None)

        report: CellReport = self._guarded(run)
        return report

    def ask(self, kind: str, content: dict[str, Any], calls: int = 0) -> dict[str, Any]:
        """Send a request and wait for its reply. Each of `calls` calls gets its own allowance."""

        def exchange() -> dict[str, Any]:
            seconds = self.limits.call_seconds if calls else self.limits.cell_seconds
            self._send(kind, content, seconds, calls)
            return dict(self._receive(self._shell)["content"])

        reply: dict[str, Any] = self._guarded(exchange)
        return reply

    def current_call(self) -> int:
        """The position, in the last batch, of the call that started last."""
        return self._watch.calls_started() - self._calls_before - 1

    def close(self) -> None:
        for socket in (self._shell, self._iopub, self._interrupt):
            socket.close(linger=0)

    def _guarded(self, exchange: Callable[[], Any]) -> Any:
        try:
            return exchange()
        except KernelLost:
            raise
        except Exception:  # a kernel that sends nonsense is as good as dead
            raise KernelLost("crash") from None
        finally:
            if tasks := asyncio.all_tasks(loop := _event_loop()):
                for task in tasks:
                    task.cancel()
                loop.run_until_complete(asyncio.wait(tasks))

    def _keep_reply(self, execute_reply: Any, **_: Any) -> None:
        self._reply = execute_reply

    def _send_code(self, code: str, **options: Any) -> str:
        content = {"code": code, "allow_stdin": False, **options}
        return self._send("execute_request", content, self.limits.cell_seconds)

    def _send(self, kind: str, content: dict[str, Any], seconds: float, calls: int = 0) -> str:
        self.timed_out = False
        self._watch.clock = Clock(seconds)
        self._calls_expected, self._calls_seen = calls, -1
        self._calls_before = self._watch.calls_started() if calls else 0
        message = self._session.msg(kind, content)
        self._request = str(message["msg_id"])
        self._session.send(self._shell, message)
        return self._request

    def _receive_status(self, timeout: None = None) -> Any:
        """nbclient reads this channel in a task whose errors it drops, so keep them for it."""
        try:
            return self._receive(self._iopub)
        except Exception as error:
            self._lost = error if isinstance(error, KernelLost) else KernelLost("crash")
            return {"parent_header": {"msg_id": self._request}, "msg_type": "status"}

    def _receive(self, socket: zmq.Socket[bytes], timeout: None = None) -> Any:
        while not self._lost:
            if self._watch.due():
                self._enforce()
            try:
                _, frames = self._session.feed_identities(socket.recv_multipart())
            except zmq.Again:
                continue
            message = self._session.deserialize(frames)
            if message["parent_header"].get("msg_id") == self._request:
                return message
        raise self._lost

    def _enforce(self) -> None:
        self._watch.look()
        clock = self._watch.clock
        if self._calls_expected and not self.timed_out:
            position = min(self.current_call(), self._calls_expected)
            if position > self._calls_seen:
                self._calls_seen, self._watch.clock = position, Clock(clock.allowed)
                return
        if clock.expired:
            if self.timed_out:
                raise KernelLost("timeout")
            self.timed_out = True
            self.hit_backstop |= clock.hit_backstop
            self._watch.clock = Clock(GRACE_SECONDS)
            self._interrupt.send(self._request.encode())


def _connect(kind: int, address: str) -> zmq.Socket[bytes]:
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
    socket.setsockopt(zmq.MAXMSGSIZE, _LARGEST_MESSAGE)
    socket.setsockopt(zmq.RCVHWM, 2)
    socket.setsockopt(zmq.RCVTIMEO, int(TICK_SECONDS * 1000))
    socket.setsockopt(zmq.SNDTIMEO, 1000)
    socket.connect(address)
    return socket


def _event_loop() -> asyncio.AbstractEventLoop:
    """One for each thread, since a cluster's worker grades a notebook on each."""
    return _loop_of(threading.get_ident())


@cache
def _loop_of(thread: int) -> asyncio.AbstractEventLoop:
    return asyncio.SelectorEventLoop()
