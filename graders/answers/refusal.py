"""Make the kit's own solutions raise an error while a student's answer runs.

The code inside each function is swapped, so it also fails under any other name it was given.
A cell can undo this, which is why `graders.originality` reads the notebook afterwards.
"""

import importlib
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, reduce
from types import CodeType, FunctionType, ModuleType
from typing import Any

RULES_PACKAGE = "graders.checks"
REFUSAL = "the kit's own version is switched off while your answer is checked; write your own"


def name_of(target: Any) -> str:
    """A function, class or module as a name that another process can look up."""
    if isinstance(target, ModuleType):
        return target.__name__
    return f"{target.__module__}:{target.__qualname__}"


def forbidden_functions(names: Iterable[str]) -> list[FunctionType]:
    """Every function and method in what is named."""
    return [function for name in names for function in _functions_named(name)]


@contextmanager
def refusing(names: Iterable[str]) -> Iterator[None]:
    """Inside the block, what is named raises when called, and so do the rules' own helpers."""
    originals = {f: f.__code__ for f in _functions(tuple(names), len(sys.modules))}
    try:
        for function, code in originals.items():
            yields = bool(code.co_flags & inspect.CO_GENERATOR)
            function.__code__ = _refusal(len(code.co_freevars), yields)
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code


@lru_cache(maxsize=64)
def _functions(names: tuple[str, ...], modules_loaded: int) -> list[FunctionType]:
    """The functions to switch off. `modules_loaded` renews the cache after each import."""
    return forbidden_functions([*names, RULES_PACKAGE])


def _functions_named(name: str) -> Iterator[FunctionType]:
    module_name, _, attribute = name.partition(":")
    if name != RULES_PACKAGE:
        importlib.import_module(module_name)
    if attribute:
        yield from _functions_in(reduce(getattr, attribute.split("."), sys.modules[module_name]))
        return
    # Reading every module's name is slow in a fork, which must copy each page that it touches.
    is_package = hasattr(sys.modules.get(name), "__path__")
    for loaded in list(sys.modules) if is_package else sys.modules.keys() & {name}:
        if loaded == name or loaded.startswith(f"{name}."):
            yield from _functions_of(sys.modules[loaded], loaded)


def _functions_of(module: ModuleType, name: str) -> list[FunctionType]:
    members = list(getattr(module, "__dict__", {}).values())
    own = [member for member in members if getattr(member, "__module__", None) == name]
    return [function for member in own for function in _functions_in(member)]


def _functions_in(target: Any) -> Iterator[FunctionType]:
    for member in list(vars(target).values()) if isinstance(target, type) else [target]:
        function = inspect.unwrap(member)
        # A dataclass holds some of the standard library's functions, which other classes share.
        if isinstance(function, FunctionType) and function.__module__ == target.__module__:
            yield function


@cache
def _refusal(free_variables: int, yields: bool) -> CodeType:
    """Code that raises. Python insists that it match the original's closure and kind."""
    cells = "".join(f"cell{number}, " for number in range(free_variables))
    scope: dict[str, Any] = {}
    exec(
        f"def enclose({cells}):\n"
        f"    def refuse(*args, **kwargs):\n"
        f"        raise RuntimeError({REFUSAL!r})\n"
        f"        {'yield' if yields else 'return'} ({cells})\n"
        f"    return refuse.__code__",
        scope,
    )
    code: CodeType = scope["enclose"](*range(free_variables))
    return code
