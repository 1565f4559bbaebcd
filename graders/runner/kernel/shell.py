"""IPython, for the statements that use its magics. It renders nothing and keeps no history.

Only its public interface is used, so any version from 7.34 on will do.
"""

import builtins
import subprocess
import tempfile
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class HeadlessShell(InteractiveShell):
    hidden_error: BaseException | None = None

    def init_virtualenv(self) -> None:
        """The kernel is the course's own interpreter, whichever environment is active."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Errors reach the grader as data; formatting them would only cost time."""

    showsyntaxerror = showtraceback

    def enable_gui(self, gui: Any = None) -> None:
        """There are no windows."""

    def enable_matplotlib(self, gui: Any = None) -> tuple[Any, str]:
        """`%matplotlib` has nothing to do, since no figure is shown."""
        return gui, "agg"

    def ask_exit(self) -> None:
        raise SystemExit

    def system_piped(self, cmd: str) -> None:
        """`!command`, without the terminal that a confined kernel cannot open."""
        command = self.var_expand(cmd, depth=1)
        self.user_ns["_exit_code"] = subprocess.run(command, shell=True, check=False).returncode

    system = system_piped

    def note_error(self, result: Any) -> None:
        if result:
            self.hidden_error = result.error_before_exec or result.error_in_exec

    def raise_what_a_magic_hid(self) -> None:
        """`%%capture` runs its cell through the shell, which shows an error and goes on."""
        error, self.hidden_error = self.hidden_error, None
        if error:
            raise error


def start_shell(module: ModuleType) -> HeadlessShell:
    """A shell over a notebook's variables, which it leaves as they are."""
    variables, display = dict(vars(module)), vars(builtins)["display"]
    shell = HeadlessShell.instance(
        config=Config(HistoryManager={"enabled": False}),
        ipython_dir=tempfile.mkdtemp(prefix=".ipython"),
        user_module=module,
    )
    formatter: Any = shell.display_formatter
    formatter.active_types = []
    formatter.ipython_display_formatter.enabled = formatter.mimebundle_formatter.enabled = False
    shell.events.register("post_run_cell", shell.note_error)
    vars(module).update(variables)
    vars(builtins).update(display=display, get_ipython=shell.get_ipython)
    return shell
