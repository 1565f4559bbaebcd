"""Loading a chapter's rules, or saying in one line what their author has to mend."""

import importlib
import re
import sys
import traceback
from pathlib import Path

from bootcamp.errors import InputError
from graders import checks
from graders.rules import Exercise


def load_exercises(chapter: str, own_checks: Path) -> list[Exercise]:
    """Every exercise that the chapter's module defines, in the order of their ids."""
    if own_checks.is_dir() and str(own_checks) not in checks.__path__:
        # First, so that a chapter which the kit adds later never takes over an author's own.
        checks.__path__.insert(0, str(own_checks))
    name = f"{checks.__name__}.{chapter}"
    # Bytecode is matched to its source by size and whole seconds, so it can miss a correction.
    was_uncached = sys.dont_write_bytecode
    sys.dont_write_bytecode |= own_checks.is_dir()
    try:
        module = importlib.import_module(name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == name:
            raise InputError(f"{chapter} has no rules: checks/{chapter}.py is missing.") from None
        raise InputError(f"The rules of {chapter} do not load. {_slip(error)}") from error
    finally:
        sys.dont_write_bytecode = was_uncached
    found: dict[str, Exercise] = {}
    for member in vars(module).values():
        if not isinstance(member, Exercise):
            continue
        if not re.fullmatch(rf"{chapter}-e\d+", member.id):
            raise InputError(f"{module.__file__}: the id {member.id!r} should read '{chapter}-eN'.")
        if found.setdefault(member.id, member) is not member:
            raise InputError(f"{module.__file__}: two exercises have the id {member.id!r}.")
    return sorted(found.values(), key=lambda exercise: (len(exercise.id), exercise.id))


def _slip(error: Exception) -> str:
    """The error, placed at the last line of a rules file that led to it."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if any(map(Path(f.filename).is_relative_to, checks.__path__))]
    place = (theirs or frames)[-1]
    return f"{place.filename}, line {place.lineno}: {type(error).__name__}: {error}"
