"""Running a notebook's cells in IPython, in this process, with every picture drawn."""

import sys
from contextlib import contextmanager

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from graders import live


@contextmanager
def fresh_shell():
    main = sys.modules["__main__"]
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.reset()
    live._last_checks.clear()  # as in a new kernel, whichever tests ran in this process before
    try:
        yield shell
    finally:
        InteractiveShell.clear_instance()
        sys.modules["__main__"] = main


def run_cell(shell, cell, draw=True):
    """What a cell printed and showed, as HTML where it has any. An error in it is raised here."""
    source = cell if isinstance(cell, str) else "".join(cell["source"])
    if not isinstance(cell, str) and cell["cell_type"] != "code":
        return ""
    # IPython reports a picture that fails to draw as a traceback, and goes on.
    failures = []
    shell.showtraceback = lambda *info, **_: failures.append(
        (info[0] if info else sys.exc_info())[1]
    )
    shell.display_formatter.active_types = ["text/html", "text/plain"] if draw else ["text/plain"]
    with capture_output() as captured:
        result = shell.run_cell(source)
    if error := result.error_before_exec or result.error_in_exec or next(iter(failures), None):
        error.add_note(f"In the cell:\n{source}")
        raise error
    shown = [o.data.get("text/html") or o.data.get("text/plain", "") for o in captured.outputs]
    return "\n".join([captured.stdout, *shown])
