"""Recognising the kit's functions in an answer, whatever their names, comments or layout.

Code is reduced to its shape: a list of its constructs, with every variable made alike. A function
counts as copied when nearly all of its shape occurs in the answer, in a few long runs. Two people
can write a short function in the same way, so that alone is not enough.
"""

from __future__ import annotations

import ast
import builtins
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any

from graders.answers.refusal import forbidden_functions, name_of
from graders.rules import Exercise

RELEASED_SHAPES = Path(__file__).with_name("released.json")

# Lengths are in constructs. A line of code has about ten.
_RUN = 6  # the fewest in a row that count as a match
_BY_CHANCE = 12  # what any two answers to the same task may share
_IDENTICAL = 30  # enough, in one whole function that differs only in its names
_UNBROKEN = 40  # enough, if it is one whole function in one run
_ALL_IDENTICAL = 48  # enough, in several whole functions: a one-line helper has few spellings
_ALL_NEAR = 60  # enough, if it is nearly all of several functions
_VERY_LONG = 100  # enough, if it is most of one function
_BEYOND_MOST = 20  # a shorter function needs most of it and this many more
_NEARLY_ALL, _MOST = 0.85, 0.6
_SHORTEST_PHRASE = 30
_BUILTINS = frozenset(vars(builtins))
_SILENT = (ast.Load, ast.Store, ast.Del, ast.Import, ast.ImportFrom, ast.Pass, ast.arguments)
_LETTERS: dict[str, str] = {}


@dataclass(frozen=True)
class Shape:
    """A piece of code as its constructs, its docstrings and messages, and the names in it."""

    name: str
    constructs: Sequence[str]
    phrases: Sequence[str] = ()
    names: Sequence[str] = ()

    @cached_property
    def text(self) -> str:
        """One letter for each construct, so that `str.find` does the searching."""
        return "".join([_LETTERS.setdefault(c, chr(256 + len(_LETTERS))) for c in self.constructs])

    @cached_property
    def as_function(self) -> str:
        """The text of a function that has this body and nothing else."""
        return Shape("", ["def", *self.constructs, "end"]).text

    @cached_property
    def runs(self) -> frozenset[str]:
        text = self.text
        return frozenset([text[n : n + _RUN] for n in range(len(text) - _RUN + 1)])


@dataclass(frozen=True, slots=True)
class Match:
    """How many of an original's constructs occur in runs in an answer, and the `rest` of that."""

    original: Shape
    count: int
    rest: str

    @classmethod
    def between(cls, original: Shape, answer: str) -> Match:
        wanted, count, start = original.text, 0, 0
        while (end := start + _RUN) <= len(wanted):
            if wanted[start:end] not in answer:
                start += 1
                continue
            while end < len(wanted) and wanted[start : end + 1] in answer:
                end += 1
            answer = answer.replace(wanted[start:end], " ", 1)
            count, start = count + end - start, end
        return cls(original, count, answer)

    @property
    def share(self) -> float:
        return self.count / len(self.original.text)

    def __str__(self) -> str:
        return f"{self.original.name} ({self.count} of its {len(self.original.text)} parts)"


def shape_of(node: ast.AST, name: str = "") -> Shape:
    constructs, phrases, names = list[str](), list[str](), list[str]()
    _reduce(node, constructs, phrases, names)
    return Shape(name, constructs, phrases, list(dict.fromkeys(names)))


def copied(answer: Sequence[Shape], originals: Iterable[Shape]) -> str:
    """Which originals the answer copies, and how much of each. Empty if there is too little."""
    text = " ".join(part.text for part in answer)
    runs = frozenset[str]().union(*(part.runs for part in answer))
    alike = [shape for shape in originals if 3 * len(shape.runs & runs) >= len(shape.runs) > 0]
    alike.sort(key=lambda shape: -len(shape.runs & runs))
    for shape in alike:
        if shown := _one_copied(Match.between(shape, text), answer, text):
            return shown
    # Several short functions can add up. Each part of the answer is counted only once.
    identical, near = [], []
    for shape in alike:
        match = Match.between(shape, text)
        if match.share >= _NEARLY_ALL:
            identical += [match] * (shape.as_function in text)
            near += [match] * (match.count > _BY_CHANCE)
            text = match.rest
    for matches, enough in (identical, _ALL_IDENTICAL), (near, _ALL_NEAR):
        if len(matches) > 1 and sum(match.count for match in matches) >= enough:
            return " and ".join(map(str, matches[:3]))
    return ""


def _one_copied(match: Match, answer: Sequence[Shape], text: str) -> str:
    original, count = match.original, match.count
    if match.share < _MOST or count <= _BY_CHANCE:
        return ""
    if said := {p for part in answer for p in part.phrases}.intersection(original.phrases):
        return f'{match}, with its words "{min(said)[:80]}"'
    enough = (
        (count >= _IDENTICAL and original.as_function in text)
        or (count >= _UNBROKEN and original.text in text)
        or count >= min(_MOST * len(original.text) + _BEYOND_MOST, _VERY_LONG)
    )
    return str(match) if enough else ""


def originals(exercise: Exercise) -> list[Shape]:
    """The kit's ways of doing an exercise, today's and those of earlier releases."""
    shapes = {tuple(shape.constructs): shape for shape in _released(exercise.id)}
    return list((shapes | {tuple(s.constructs): s for s in current_shapes(exercise)}).values())


def current_shapes(exercise: Exercise) -> Iterator[Shape]:
    """What the exercise forbids, the helpers beside that, and the helpers of its own rules."""
    forbidden = forbidden_functions(map(name_of, exercise.forbids))
    waiting = [(function.__module__, function.__qualname__) for function in forbidden]
    for module, name in list(waiting):  # a class's properties do not refuse, but can be copied
        if owner := name.rpartition(".")[0]:
            waiting += [(module, n) for n in _definitions(module) if n.startswith(f"{owner}.")]
    tests = [rule.test for rule in exercise.rules if rule.seeded]
    if contract := exercise.contract:
        helpers = [f for f in (contract.reference, contract.require) if isinstance(f, FunctionType)]
        waiting += [(helper.__module__, helper.__qualname__) for helper in helpers]
    rules = {test.__qualname__ for test in tests}
    for module in {test.__module__ for test in tests}:
        waiting += [(module, name) for name in _definitions(module) if name not in rules]
    seen = set()
    while waiting:
        module, name = place = waiting.pop()
        if place not in seen and name in _definitions(module):
            seen.add(place)
            yield (shape := _shape_in(module, name))
            waiting += _helpers(module, shape)


def _helpers(module: str, shape: Shape) -> Iterator[tuple[str, str]]:
    """The functions that a shape names in its own module, or in its own file of the rules."""
    for name in shape.names:
        helper = vars(sys.modules[module]).get(name)
        if isinstance(helper, FunctionType) and (
            helper.__module__ == module or helper.__module__.startswith("graders.checks.")
        ):
            yield helper.__module__, helper.__qualname__


@cache
def _shape_in(module: str, name: str) -> Shape:
    body = ast.Module(_definitions(module)[name].body, [])
    return shape_of(body, f"{module}.{name}")


@lru_cache(maxsize=64)
def _definitions(module: str) -> dict[str, ast.FunctionDef]:
    """A module's functions and methods. The standard library's are not the kit's."""
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    if not file.endswith(".py") or module.partition(".")[0] in sys.stdlib_module_names:
        return {}
    found = {}
    for node in ast.parse(Path(file).read_bytes()).body:
        if isinstance(node, ast.FunctionDef):
            found[node.name] = node
        elif isinstance(node, ast.ClassDef):
            found |= {f"{node.name}.{m.name}": m for m in node.body if type(m) is ast.FunctionDef}
    return found


def _released(exercise: str) -> list[Shape]:
    stored = _released_file()
    return [
        Shape(f"{name} of release 0.1", constructs.split(" "), phrases)
        for name in stored["exercises"].get(exercise, ())
        for constructs, phrases in [stored["functions"][name]]
    ]


@cache
def _released_file() -> dict[str, dict[str, Any]]:
    return json.loads(RELEASED_SHAPES.read_bytes())  # type: ignore[no-any-return]


def _reduce(node: ast.AST, out: list[str], phrases: list[str], names: list[str]) -> None:
    """Left out is what a copier changes first: names, types, messages and checks of the input."""
    parts: Iterable[ast.AST] = ()
    match node:
        case ast.Name(name):
            out.append(name if name in _BUILTINS else "v")
            names.extend([name] * (name not in _BUILTINS))
        case ast.Expr(ast.Constant(str(text))):
            phrases.extend([" ".join(text.split())] * (len(text) >= _SHORTEST_PHRASE))
        case ast.Constant(value):
            if isinstance(value, str) and len(value) >= _SHORTEST_PHRASE:
                phrases.append(value)
            out.append("text" if isinstance(value, str) and " " in value else repr(value)[:30])
        case ast.Attribute(value, key) | ast.Subscript(value, ast.Constant(str(key))):
            out.append("._" if key.startswith("_") or " " in key else f".{key}")
            parts = [value]
        case ast.Tuple([_, _, *_] as items) | ast.List([_, _, *_] as items) | ast.Set(items) if all(
            type(item) is ast.Constant for item in items
        ):
            out.append("v")  # a table of constants, whether it is named or written out
        case ast.If(_, [ast.Raise()], []):
            _reduce(node.body[0], [], phrases, [])
        case ast.JoinedStr(pieces):
            out.append("text")
            for piece in pieces:
                _reduce(piece, [], phrases, [])
        case ast.FunctionDef(body=body):
            out.append("def")
            for statement in body:
                _reduce(statement, out, phrases, names)
            out.append("end")
        case ast.AnnAssign(target, _, value):
            out.extend(["Assign"] * bool(value))
            parts = [target, value] if value else []
        case ast.keyword(key, value):
            if key != "strict":
                out.append(f"{key}=")
                parts = [value]
        case ast.Expr() | ast.Module():
            parts = ast.iter_child_nodes(node)
        case _ if not isinstance(node, _SILENT):
            out.append(type(node).__name__)
            parts = ast.iter_child_nodes(node)
    for part in parts:
        _reduce(part, out, phrases, names)
