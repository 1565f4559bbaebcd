"""An exception as plain data that reads the same on every run and every machine."""

import builtins
import linecache
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from traceback import walk_tb
from types import FrameType

MAX_ERROR_CHARACTERS = 300


def describe_error(error: BaseException) -> dict[str, str]:
    """An exception's type and message, and what helps to explain it.

    That is the name, module or file that was `missing`, the notebook's `line` that raised it, a
    built-in that the notebook had `hidden`, and whether it wanted something `beyond_reach` of a
    confined kernel.
    """
    missing = None
    if isinstance(error, NameError | ImportError):
        missing = error.name
    elif isinstance(error, FileNotFoundError):
        missing = error.filename
    described = {
        "raised": "AssertionError" if isinstance(error, AssertionError) else type(error).__name__,
        "message": _portable(_message(error), error),
        "missing": _portable(str(missing or ""), error),
    }
    if isinstance(error, PermissionError) or _is_absolute(getattr(error, "filename", None), error):
        described["beyond_reach"] = "yes"
    own = [
        at for at in walk_tb(error.__traceback__) if at[0].f_globals.get("__name__") == "__main__"
    ]
    if own and not isinstance(error, RecursionError):
        frame, number = own[-1]
        line = linecache.getline(frame.f_code.co_filename, number or 0)
        described["line"] = _portable(line.strip(), error)
        described["hidden"] = _hidden_builtin(frame) if isinstance(error, TypeError) else ""
    return described


def _is_absolute(path: object, error: BaseException) -> bool:
    """On any system, since the notebook may have been written on another."""
    return isinstance(error, OSError) and isinstance(path, str) and bool(PureWindowsPath(path).root)


def _message(error: BaseException) -> str:
    if isinstance(error, RecursionError):  # where the stack runs out depends on who is calling
        return "maximum recursion depth exceeded"
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        return ""


def _hidden_builtin(frame: FrameType) -> str:
    for name in frame.f_code.co_names:
        if callable(vars(builtins).get(name)) and not callable(frame.f_globals.get(name, len)):
            return name
    return ""


def _portable(text: str, error: BaseException) -> str:
    """Short, and without the folders that this run happens to be in."""
    shorter: dict[str, str] = {}
    named = error.path if isinstance(error, ImportError) else None
    named = error.filename if isinstance(error, OSError) else named
    if isinstance(named, str) and Path(named).is_absolute():
        shorter[named] = Path(named).name or named
    with suppress(OSError):
        if (here := Path.cwd()) != here.parent:
            shorter[str(here)] = "."
    text = text[: 2 * MAX_ERROR_CHARACTERS].encode(errors="replace").decode()
    for path, short in shorter.items():
        # A quoted Windows path has its backslashes doubled.
        text = text.replace(path, short).replace(repr(path)[1:-1], short)
    return text[:MAX_ERROR_CHARACTERS]
