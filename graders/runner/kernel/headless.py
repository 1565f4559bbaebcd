"""The IPython kernel of a headless run. It holds the answers, and calls them when asked."""

import _thread
import asyncio
import inspect
import logging
import os
import random
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from time import process_time
from typing import Any, ClassVar

import zmq
from ipykernel.ipkernel import IPythonKernel
from traitlets import Type
from traitlets.config import Config
from zmq.eventloop.zmqstream import ZMQStream

from graders import live
from graders.answers import calls
from graders.answers.errors import describe_error
from graders.answers.refusal import RULES_PACKAGE
from graders.runner.kernel.shell import CellNames, HeadlessShell
from graders.runner.wire import QuickSession

SOCKETS = {"shell": zmq.ROUTER, "iopub": zmq.XPUB, "interrupt": zmq.PULL}
_BACKGROUND_CPU_SECONDS = 3
_GLANCE_SECONDS = 0.05


class _NoThread:
    @property
    def parent_thread(self) -> threading.Thread:
        return threading.main_thread()

    def __bool__(self) -> bool:
        return False


class HeadlessKernel(IPythonKernel):
    """Made without sockets or threads, so that one can be prepared ahead of a fork."""

    shell_class = Type(HeadlessShell)
    compiler_class = Type(CellNames)  # type: ignore[assignment]
    msg_types: ClassVar[list[str]] = [*IPythonKernel.msg_types, "describe_request", "call_request"]  # type: ignore[misc]
    shell: Any
    session: Any
    # No subshells, so no thread to route to them; ipykernel still asks it which thread is main.
    _supports_kernel_subshells = False
    shell_channel_thread = _NoThread()

    def __init__(self, ipython_folder: str) -> None:
        settings = Config(
            HistoryManager={"enabled": False}, InteractiveShell={"ipython_dir": ipython_folder}
        )
        log = logging.Logger("kernel", logging.CRITICAL)
        super().__init__(config=settings, session=QuickSession(), log=log, _execute_sleep=0)
        self.answers: dict[str, tuple[Any, dict[str, Any]]] = {}
        self.news: dict[str, Any] = {"handed": []}
        self.working_on = b""
        self.progress = -1
        transformer = self.shell.input_transformer_manager
        transformer.transform_cell = cache(transformer.transform_cell)
        self.shell.events.register("post_run_cell", self._note_error)
        live.hand_over = self._take
        sys.modules[RULES_PACKAGE] = None  # type: ignore[assignment]
        sys.stdout, sys.stderr = calls.Discard(), calls.Discard()

    def rehearse(self, cells: list[str]) -> None:
        """Run trusted cells and forget their names, keeping the imports and caches they filled."""
        for source in cells:
            self.shell.run_cell(source, store_history=True)
        self.shell.reset()
        self.answers, self.news = {}, {"handed": []}

    def serve(self, sockets: Mapping[str, zmq.Socket[bytes]], key: str, progress: int) -> None:
        """Answer the grader until it ends this process. One byte in `progress` marks each call."""
        sys.path.insert(0, "")
        self.shell.db = {}  # `%cd` keeps a history, in a folder that confinement closes
        random.seed(0)  # so that an answer which draws at random gets one scorecard
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # ipykernel listens only during a request
        self.session.key, self.session.pid, self.progress = key.encode(), os.getpid(), progress
        self.iopub_socket = sockets["iopub"]
        self.iopub_socket.recv()  # the grader has subscribed, so no message will be lost
        threading.Thread(target=self._listen, args=[sockets["interrupt"]], daemon=True).start()
        loop = asyncio.SelectorEventLoop()
        asyncio.set_event_loop(loop)
        self.shell_stream = ZMQStream(sockets["shell"])
        self.start()
        while True:  # a cell may stop the loop
            loop.run_forever()

    def should_handle(self, stream: Any, msg: Any, idents: Any) -> bool:
        self.working_on = msg["header"]["msg_id"].encode()
        return True

    async def do_execute(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """How the cell went travels in the reply's metadata, where its size is bounded."""
        earlier = threading.enumerate()
        with suppress(Exception):  # ipykernel trips over an exception that cannot be printed
            await super().do_execute(*args, **kwargs)
        with suppress(KeyboardInterrupt, RuntimeError):  # some threads cannot be joined
            for thread in set(threading.enumerate()).difference(earlier):
                _wait_while_busy(thread)
        return {"status": "ok"}

    def do_shutdown(self, restart: bool) -> Any:
        """Colab's way to restart. Left alone, it would end the kernel during some later cell."""
        self.shell.ask_exit()

    def finish_metadata(self, parent: Any, metadata: Any, reply_content: Any) -> dict[str, Any]:
        news, self.news = self.news, {"handed": []}
        return news

    def describe_request(self, stream: Any, ident: Any, parent: Any) -> None:
        self.session.send(stream, "describe_reply", self._find(parent)[1], parent, ident=ident)

    def call_request(self, stream: Any, ident: Any, parent: Any) -> None:
        try:
            answer, request = self._find(parent)[0], parent["content"]
            outcomes = calls.call_each(answer, request, self._mark_call)
        except KeyboardInterrupt:
            outcomes = None
        self.session.send(stream, "call_reply", {"outcomes": outcomes}, parent, ident=ident)

    def _mark_call(self) -> None:
        with suppress(OSError):  # a full disk is not the answer's fault
            os.write(self.progress, b".")

    def _find(self, request: Any) -> tuple[Any, dict[str, Any]]:
        if "variable" not in (content := request["content"]):
            return self.answers.get(content["exercise"], (None, {"kind": "blank"}))
        answer = self.shell.user_ns.get(content["variable"], ...)
        return answer, _described(answer)

    def _take(self, exercise: str, answer: object) -> None:
        self.answers[exercise] = answer, _described(answer)
        if exercise not in self.news["handed"]:
            self.news["handed"].append(exercise)

    def _note_error(self, result: Any) -> None:
        if result and (error := result.error_before_exec or result.error_in_exec) is not None:
            self.news["error"] = describe_error(error)

    def _listen(self, interrupts: zmq.Socket[bytes]) -> None:
        """Interrupt without signals. Naming the request keeps a late one from hitting the next."""
        while True:
            if interrupts.recv() == self.working_on:
                _thread.interrupt_main()

    def _publish_execute_input(self, *args: Any) -> None:
        pass

    def _publish_status(self, status: str, channel: str, parent: Any = None) -> None:
        """nbclient waits for each cell's `idle`. Nobody reads the rest."""
        if status == "idle" and self.get_parent(channel)["msg_type"] == "execute_request":
            super()._publish_status(status, channel, parent)


def _described(answer: object) -> dict[str, Any]:
    """With where a function was defined, which tells it from another even after a restart."""
    return {**calls.describe(answer), "origin": _origin(answer) if callable(answer) else ""}


def _origin(function: Any) -> str:
    with suppress(Exception):  # looking inside an object runs its author's code
        function = inspect.unwrap(function.func if isinstance(function, partial) else function)
        code = getattr(function, "__code__", None) or function.__call__.__code__
        return f"{code.co_filename}:{code.co_firstlineno}"
    return ""


def _wait_while_busy(thread: threading.Thread) -> None:
    """A thread's work is part of the cell that started it, which takes the blame for its harm."""
    start = now = process_time()
    while thread.is_alive() and now - start < _BACKGROUND_CPU_SECONDS:
        thread.join(_GLANCE_SECONDS)
        before, now = now, process_time()
        if now - before < _GLANCE_SECONDS / 20:
            return
