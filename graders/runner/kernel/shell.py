"""IPython for a run that nobody watches: it renders nothing, and keeps no output."""

import builtins
import hashlib
import subprocess
import sys
from typing import Any

from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from traitlets import Type


class _NoFormats(DisplayFormatter):
    def format(self, *args: Any, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}


class _NoDisplays(DisplayPublisher):
    def publish(self, *args: Any, **kwargs: Any) -> None:
        pass

    clear_output = set_parent = publish


class _NoResults(DisplayHook):
    def __call__(self, result: Any = None) -> None:
        if result is not None:
            self.update_user_ns(result)  # keeps `_` working

    def set_parent(self, parent: Any) -> None:
        pass

    def quiet(self) -> bool:
        return False


class CellNames(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        """By content alone, so that a cell has the same name after a restart."""
        return f"<cell-{hashlib.sha256(raw_code.encode()).hexdigest()[:12]}>"


class HeadlessShell(ZMQInteractiveShell):
    """The shell of a Jupyter kernel, with its magics and top-level await."""

    displayhook_class = Type(_NoResults)  # type: ignore[assignment]
    display_pub_class = Type(_NoDisplays)  # type: ignore[assignment]

    def init_display_formatter(self) -> None:
        self.display_formatter = _NoFormats(parent=self)

    def init_virtualenv(self) -> None:
        """The kernel is the course's own interpreter, whichever environment is active."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Errors reach the grader as data; formatting them would only cost time."""

    showsyntaxerror = showtraceback

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {}

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib` asks for a window system's event loop, and there are no windows."""

    def ask_exit(self) -> None:
        raise SystemExit

    def system_piped(self, cmd: str) -> None:
        """`!command`, without the terminal that a confined kernel cannot open."""
        command = self.var_expand(cmd, depth=1)
        self.user_ns["_exit_code"] = subprocess.run(command, shell=True, check=False).returncode

    system = system_piped

    async def run_code(self, *args: Any, **kwargs: Any) -> Any:
        """Undo a cell's changes to the built-ins and streams that the kernel itself runs on."""
        names, streams = builtins.__dict__, (sys.stdout, sys.stderr)
        before = names.copy()
        try:
            return await super().run_code(*args, **kwargs)
        finally:
            names.update(before)
            sys.stdout, sys.stderr = streams
