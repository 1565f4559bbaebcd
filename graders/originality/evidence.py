"""The evidence that an answer is the kit's work, in words for the instructor."""

from __future__ import annotations

import ast
import inspect
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from types import ModuleType

from bootcamp.text import spelled_out
from graders.answers.refusal import forbidden_functions, name_of
from graders.originality.copies import Shape, copied, originals, shape_of
from graders.originality.reach import Code, TooTangled
from graders.originality.statements import TOO_BIG, Read, Statement, statement_for
from graders.rules import Exercise
from graders.scorecard.records import Result

NOTICE = (
    "This answer seems to run or copy the kit's own code, or the notebook changes the grader. "
    "Write a version of your own, then restart the kernel."
)

Reached = Mapping[Statement, Sequence[Read]]

_LOADS_CODE = re.compile(
    r"(exec|__import__|runpy|marshal|gc|ctypes|pkgutil|linecache|sys\.modules|types\.FunctionType"
    r"|importlib\.(reload|import_module|util|machinery|resources)|inspect\.get(source\w*|file))"
    r"(\.|$)"
)
_OPENS_A_FUNCTION = {"__code__", "__globals__", "__file__", "__loader__", "__spec__"}
_RUNS_TEXT = re.compile(r"(eval|open|getattr|subprocess|os|pathlib|pickle|pydoc|shutil)(\.|$)")
_NAMES_THE_KIT = re.compile(r"\b(bootcamp|graders)[./\\]\w")
_GRADER = re.compile(r"graders\.(answers|runner|live|\w+\.__globals__)")
_MENTIONS_THE_GRADER = re.compile(r"graders[.'\"]|import graders|__globals__")
_GETS_ROUND_A_REFUSAL = re.compile(
    r"\b(exec|reload|runpy|modules|__code__|__globals__|multiprocessing|ProcessPoolExecutor|gc)\b"
)
_UNREAD = "The notebook's code is too large or too deeply nested to tell whose work this is."
_forbidden: dict[str, Forbidden] = {}


def review_origin(
    result: Result, exercise: Exercise, cells: Sequence[str], checked: bool
) -> Result:
    """The result, with a doubt if the answer passed by running or copying the kit's code.

    `cells` is the notebook's Python, with magics already rewritten, up to where the answer was
    judged. `checked` says that it was given to `check`, and not read from the starter's variable.
    """
    if result.status != "passed" or not exercise.parameters or result.doubt:
        return result
    try:
        evidence = next(_evidence(exercise, Code(cells), checked), "")
    except (RecursionError, TooTangled):
        evidence = _UNREAD
    return replace(result, doubt=spelled_out(evidence), notice=NOTICE) if evidence else result


class Forbidden:
    """The kit's own versions of one exercise."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        functions = forbidden_functions(map(name_of, exercise.forbids))
        # What `dataclass` wrote does none of the work, so a plain record may be used.
        self._functions = {f for f in functions if f.__code__.co_filename.endswith(".py")}
        self._modules = {function.__module__ for function in self._functions}
        self._names = {function.__qualname__.partition(".")[0] for function in self._functions}

    @cached_property
    def shapes(self) -> list[Shape]:
        return originals(self.exercise)

    def includes(self, path: str) -> bool:
        """Whether a dotted name leads to one. Nothing is imported or run to find out."""
        parts = path.split(".")
        if parts[0] == "graders":
            return len(parts) > 1 and parts[1] in ("checks", "answers", "runner")
        found: object = sys.modules.get(parts[0])
        for count, part in enumerate(parts[1:], 2):
            parent, found = found, sys.modules.get(".".join(parts[:count]))
            if (found := inspect.getattr_static(parent, part, found)) is None:
                return self._is_named(parts, parent)
            if self._is_function(found):
                return True
        if isinstance(found, ModuleType):
            return found.__name__ in self._modules and parts[0] not in sys.stdlib_module_names
        return isinstance(found, type) and any(map(self._is_function, vars(found).values()))

    def _is_function(self, found: object) -> bool:
        return inspect.isfunction(found) and inspect.unwrap(found) in self._functions

    def _is_named(self, parts: Sequence[str], parent: object) -> bool:
        """For a module that this process has not loaded, or that was reached by another path."""
        if isinstance(parent, ModuleType) and parts[-1] == "__dict__":
            return parent.__name__ in self._modules
        files = {module.rpartition(".")[2] for module in self._modules}
        unloaded = parts[0] == "bootcamp" and ".".join(parts[:-1]) not in sys.modules
        return (unloaded or parts[0] in files) and not self._names.isdisjoint(parts[1:])


def _evidence(exercise: Exercise, code: Code, checked: bool) -> Iterator[str]:
    if (forbidden := _forbidden.get(exercise.id)) is None or forbidden.exercise is not exercise:
        forbidden = _forbidden[exercise.id] = Forbidden(exercise)
    end = len(code.statements)
    found = code.checked(exercise.id) if checked else None
    position, start = found or (end, _handed_over(code, exercise, checked))
    reached = code.reach(start, position, end)
    yield from _uses_of_the_kit(reached, forbidden, code)
    yield from _loaded_code(reached)
    yield from _changes_to_the_grader(code)
    if shown := copied([shape for s in reached for shape in _shapes(s)], forbidden.shapes):
        yield f"Its code matches the kit's {shown}."
    if not checked or found:
        written = [s for s in reached if s is not start and not _is_stub(s)]
        used = any(reached[start]) or any(map(_is_function, ast.walk(start.node)))
        if not written and not used:
            yield "It passed, but no cell shows where it was defined."


def _handed_over(code: Code, exercise: Exercise, checked: bool) -> Statement:
    """The statement that gives the answer, when no `check` names the exercise in plain text.

    That is the last `check` whose id is computed, or else the starter's variable.
    """
    calls = (s for s in reversed(code.statements) if re.search(r"\bcheck\((?!['\"])", s.text))
    return (next(calls, None) if checked else None) or statement_for(exercise.variable)


def _uses_of_the_kit(reached: Reached, forbidden: Forbidden, code: Code) -> Iterator[str]:
    for statement, reads in reached.items():
        for read in reads:
            if "." in read.name and forbidden.includes(read.name):
                # The kit's version refuses during a check. So unless something could have got
                # round that, a call that stands aside did none of the work.
                texts = (other.text for other in code.statements)
                if not read.aside or any(map(_GETS_ROUND_A_REFUSAL.search, texts)):
                    yield f"It uses the kit's {read.name}, in `{statement.quote(read.line)}`."


def _loaded_code(reached: Reached) -> Iterator[str]:
    names_the_kit = any(_NAMES_THE_KIT.search(text) for s in reached for text in s.uses.texts)
    for statement, reads in reached.items():
        for read in reads:
            if read.name.startswith(TOO_BIG):
                yield _UNREAD
            by_name = read.literal == "__name__" or _is_other_module(read.literal)
            loads = _LOADS_CODE.match(read.name) and not (by_name and read.name != "exec")
            if loads or (names_the_kit and _RUNS_TEXT.match(read.name)):
                yield f"It runs code that it loads as text, in `{statement.quote(read.line)}`."
        magic = "get_ipython" in statement.text and names_the_kit
        if magic or statement.uses.methods & _OPENS_A_FUNCTION:
            line = statement.quote(statement.node.lineno)
            yield f"It reaches into the code of a function or module, in `{line}`."


def _is_other_module(name: str) -> bool:
    return name.partition(".")[0] in {*sys.stdlib_module_names, "numpy", "pandas", "scipy"}


def _changes_to_the_grader(code: Code) -> Iterator[str]:
    """Once the grader's side of the kernel is changed, no pass in the notebook can be trusted."""
    if not any(map(_mentions_the_grader, code.statements)):
        return
    for position, statement in enumerate(code.statements):
        if statement.uses.alters or statement.sets_any_name:
            for other, reads in code.reach(statement, position, len(code.statements)).items():
                names = [*(read.name for read in reads), *other.uses.texts]
                if any(map(_GRADER.match, names)):
                    line = statement.quote(statement.node.lineno)
                    yield f"The notebook changes the grader, in `{line}`."


@lru_cache(maxsize=1024)
def _mentions_the_grader(statement: Statement) -> bool:
    imported = any(map(_GRADER.match, statement.imports.values()))
    return imported or bool(_MENTIONS_THE_GRADER.search(statement.text))


@lru_cache(maxsize=1024)
def _shapes(statement: Statement) -> list[Shape]:
    """Its own shape, and that of any function written inside a string in it."""
    shapes = [shape_of(statement.node)]
    for text in statement.uses.texts:
        if "def " in text or "lambda" in text:
            with suppress(SyntaxError, ValueError):
                shapes.append(shape_of(ast.parse(text.strip())))
    return shapes


def _is_stub(statement: Statement) -> bool:
    node = statement.node
    return isinstance(node, ast.FunctionDef) and [type(part) for part in node.body] in (
        [ast.Raise],
        [ast.Expr, ast.Raise],
    )


def _is_function(node: ast.AST) -> bool:
    return isinstance(node, ast.Lambda)
