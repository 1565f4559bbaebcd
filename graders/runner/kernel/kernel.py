"""The kernel of a headless run: it runs statements, holds the answers, and calls them when asked.

It is plain Python, so that it starts at once. IPython is loaded when a statement asks for it.
Each message is its length in four bytes and then its body. Requests come from the grader and are
marshalled. Replies are JSON, because the grader cannot trust them.
"""

import __future__

import ast
import builtins
import getpass
import inspect
import json
import linecache
import marshal
import mmap
import os
import random
import socket
import sys
import threading
import zlib
from contextlib import suppress
from functools import partial
from time import process_time
from traceback import walk_stack
from types import CodeType, ModuleType
from typing import Any

from graders import live
from graders.answers import calls
from graders.answers.errors import describe_error
from graders.answers.refusal import RULES_PACKAGE

PROGRESS_FILE = "progress"
"""Beside the scratch folder. It holds how many calls of the present batch have started."""

_BACKGROUND_CPU_SECONDS = 3
_GLANCE_SECONDS = 0.05
_NEEDS_A_RUNNING_LOOP = ("create_task", "ensure_future", "get_running_loop")
_encode = json.JSONEncoder().encode  # made now, since a notebook may replace `json.dumps`
_REAL_MAIN = sys.modules["__main__"]  # kept alive while a notebook has its name


class StdinNotImplementedError(NotImplementedError):
    """Jupyter's name for it."""


class Kernel:
    """One notebook's variables and answers."""

    def __init__(self) -> None:
        self.module = ModuleType("__main__")
        self.variables = vars(self.module)
        self.variables |= {"__builtins__": builtins, "In": [""], "Out": {}, "_": ""}
        self._answers: dict[str, tuple[Any, dict[str, Any]]] = {}
        self._news: dict[str, Any] = {}
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._last_result: object = ""
        self._shell: Any = None
        self._loop: Any = None
        self._written: set[str] = set()
        self._progress = memoryview(bytearray(4)).cast("I")

    def take_over(self) -> None:
        """Make this process look to a cell as Jupyter's does, but with nobody watching."""
        sys.modules["__main__"] = self.module
        sys.stdout, sys.stderr = calls.Discard(), calls.Discard()
        vars(builtins).update(display=_show_nothing, input=_refuse_input)
        getpass.getpass = _refuse_input
        live.hand_over = self._take
        sys.modules[RULES_PACKAGE] = None  # type: ignore[assignment]

    def serve(self, channel: socket.socket, folder: str, progress: int) -> None:
        """Answer the grader until it ends this process. `progress` is the open progress file."""
        self.take_over()
        os.write(progress, bytes(4))
        self._progress = memoryview(mmap.mmap(progress, 4)).cast("I")
        sys.path.insert(0, "")
        sys.addaudithook(partial(self._watch_files, folder))
        random.seed(0)  # so that an answer which draws at random gets one scorecard
        requests, pid, get_pid = channel.makefile("rb"), os.getpid(), os.getpid
        reply(channel, {"pid": pid})
        while size := int.from_bytes(requests.read(4)):
            action, request = marshal.loads(requests.read(size))
            modules = len(sys.modules)
            news = getattr(self, action)(**request)
            if get_pid() != pid:  # a cell has forked, and only the original may answer
                os._exit(0)
            if len(sys.modules) > modules:
                news["loaded"] = list(sys.modules)[modules:]
            news, self._news = self._news | news, {}
            reply(channel, news)

    def run(self, source: str, unread: bool = False, count: int = 0) -> dict[str, Any]:
        """Run a statement. If it ends the notebook's `count`th code cell, keep its result."""
        if unread or "get_ipython" in source or "IPython.core" in source:
            self._start_ipython()
        threads = threading.enumerate()
        before, failure = (names := vars(builtins)).copy(), None
        try:
            self._execute(self._shell.transform_cell(source) if unread else source, count)
            if self._shell:
                self._shell.raise_what_a_magic_hid()
        except BaseException as error:
            failure = error
        names.update(before)  # the kernel itself runs on these
        if count or failure is not None:  # at the end of a cell
            sys.stdout, sys.stderr = calls.Discard(), calls.Discard()
        for thread in threading.enumerate():
            if thread not in threads:
                _wait_while_busy(thread)
        return {} if failure is None else {"error": describe_error(failure)}

    def describe(self, where: dict[str, str]) -> dict[str, Any]:
        return {"described": self._find(where)[1]}

    def call(self, where: dict[str, str], request: dict[str, Any]) -> dict[str, Any]:
        outcomes = calls.call_each(self._find(where)[0], request, self._count_call)
        self._progress[0] = 0
        return {"outcomes": outcomes}

    def _execute(self, source: str, count: int) -> None:
        # Named by its text alone, so that a function has the same origin after a restart.
        name = f"<cell-{zlib.crc32(source.encode()):08x}>"
        linecache.cache[name] = len(source), None, f"{source}\n".splitlines(keepends=True), name
        if "asyncio" in source:
            self._event_loop()
        code = None
        if count:
            with suppress(SyntaxError):
                code = compile(source, name, "eval", self._flags, dont_inherit=True)
        code = code or compile(source, name, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        self._keep_result(self._evaluate(code), count)

    def _evaluate(self, code: CodeType) -> object:
        awaits = code.co_flags & inspect.CO_COROUTINE
        if not awaits and not any(word in code.co_names for word in _NEEDS_A_RUNNING_LOOP):
            return eval(code, self.variables)

        async def in_the_loop() -> object:
            result = eval(code, self.variables)
            return await result if awaits else result

        return self._event_loop().run_until_complete(in_the_loop())

    def _event_loop(self) -> Any:
        import asyncio

        if not self._loop or self._loop.is_closed():
            self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        return self._loop

    def _keep_result(self, result: object, count: int) -> None:
        """As `_`, `_7` and `Out[7]`. A notebook's own `_` is left alone."""
        if result is not None:
            if self.variables.get("_") is self._last_result:
                self.variables["_"] = self._last_result = result
            self.variables[f"_{count}"] = result
            with suppress(Exception):
                self.variables["Out"][count] = result

    def _start_ipython(self) -> None:
        if not self._shell:
            from graders.runner.kernel.shell import start_shell

            self._shell = start_shell(self.module)

    def _count_call(self) -> None:
        self._progress[0] += 1

    def _find(self, where: dict[str, str]) -> tuple[Any, dict[str, Any]]:
        if "variable" not in where:
            return self._answers.get(where["exercise"], (None, {"kind": "blank"}))
        answer = self.variables.get(where["variable"], ...)
        return answer, _described(answer)

    def _take(self, exercise: str, answer: object) -> None:
        self._answers[exercise] = answer, _described(answer)
        self._news.setdefault("handed", {})[exercise] = True

    def _watch_files(self, folder: str, event: str, arguments: tuple[Any, ...]) -> None:
        """Say when code looks for a file here that a statement left out might have written."""
        if event not in ("open", "sqlite3.connect", "os.listdir", "os.scandir"):
            return
        path = "." if arguments[0] is None else str(arguments[0])
        hidden = f"{os.sep}." in path.removeprefix(folder)  # such as a library's cache
        elsewhere = os.path.isabs(path) and not path.startswith(folder)  # noqa: PTH117
        if hidden or elsewhere or path.isdigit() or path == ":memory:":
            return
        if event == "open" and arguments[2] & (os.O_TRUNC | os.O_EXCL):
            self._written.add(path)
        elif path not in self._written and not path.startswith("<") and not _is_an_import():
            self._news["read_a_file"] = True


def reply(channel: socket.socket, content: dict[str, Any]) -> None:
    body = _encode(content).encode()
    channel.sendall(len(body).to_bytes(4) + body)


def silence() -> None:
    """Point the standard streams at the null device. Errors before this call reach the user."""
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    os.close(null)


def _is_an_import() -> bool:
    """Whether a module is being imported, for which Python looks in the current folder."""
    return any(
        "<frozen importlib" in frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe())
    )


def _show_nothing(*things: object, **options: object) -> None:
    pass


def _refuse_input(*prompt: object, **options: object) -> str:
    raise StdinNotImplementedError("input was asked for, but there is no keyboard")


def _described(answer: object) -> dict[str, Any]:
    """Describe an answer. A function's `origin`, where it was defined, outlasts a restart."""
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
    with suppress(RuntimeError):  # some threads cannot be joined
        while thread.is_alive() and now - start < _BACKGROUND_CPU_SECONDS:
            thread.join(_GLANCE_SECONDS)
            before, now = now, process_time()
            if now - before < _GLANCE_SECONDS / 20:
                return
