"""Finding the function that `module:function` or `path/to/file.py:function` names."""

import sys
from collections.abc import Callable
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError


def load_function(name: str) -> Callable[..., Any]:
    """Modules are looked for in the current folder first, as `python -m` does."""
    source, _, attribute = name.rpartition(":")
    if not (source and attribute):
        raise InputError(f"Name a function as module:function, like my_agent:answer, not {name!r}.")
    sys.path.insert(0, str(Path.cwd()))
    try:
        function = attrgetter(attribute)(_module(source))
    except BaseException as error:  # a script may call sys.exit as it is imported
        raise InputError(f"Cannot load {name}: {type(error).__name__}: {error}") from None
    if not callable(function):
        raise InputError(f"{name} is a {type(function).__name__}, not a function.")
    return function  # type: ignore[no-any-return]


def _module(source: str) -> Any:
    if not source.endswith(".py"):
        return import_module(source)
    path = Path(source).resolve(strict=True)
    sys.path.insert(0, str(path.parent))
    module = import_module(path.stem)
    if not path.samefile(module.__file__ or path.parent):
        raise ImportError(f"another module is already called {path.stem}. Rename the file.")
    return module
