"""Mutants: copies of a right answer, each with one small mistake (see `slips.py`) in it."""

import ast
import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from graders.authoring import slips


@dataclass(frozen=True, slots=True)
class Program:
    """An answer as top-level statements that need nothing else to run.

    `given` holds the statements that the starter supplies. Those are not mutated.
    """

    name: str
    statements: tuple[str, ...]
    given: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Mutant:
    """A program, with the statement at `position` replaced by `rewritten`."""

    original: Program
    position: int
    rewritten: str

    @property
    def statements(self) -> tuple[str, ...]:
        before = self.original.statements
        return (*before[: self.position], self.rewritten, *before[self.position + 1 :])

    def __str__(self) -> str:
        before = self.original.statements[self.position].splitlines()
        changes = difflib.unified_diff(before, self.rewritten.splitlines(), n=0, lineterm="")
        lines = [line for line in list(changes)[2:] if not line.startswith("@@")]
        return "\n".join([f"in {self.original.name}", *lines])


@dataclass(frozen=True, slots=True)
class _Nearby:
    """A statement's names and tests, for slips that use one of them in the wrong place."""

    mix_ups: dict[str, list[str]]
    special_cases: list[str]


def statements_of(source: str) -> list[str]:
    """Top-level statements in a standard layout, without docstrings or comments."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and len(node.body) > 1:
            del node.body[0]
    return [ast.unparse(statement) for statement in tree.body]


def needed_for(variable: str, statements: Sequence[str]) -> tuple[str, ...]:
    """Only the statements that `variable` depends on, in order."""
    nodes = [ast.parse(statement).body[0] for statement in statements]
    live = {n: node for n, node in enumerate(nodes) if not _replaced(node, nodes[n + 1 :])}
    sets = {n: _names_set(node) for n, node in live.items()}
    wanted, kept = {variable, "*"}, set[int]()
    while more := [n for n in live if n not in kept and sets[n] & wanted]:
        kept.update(more)
        wanted.update(*(_globals_read(live[n]) for n in more))
    return tuple(statements[n] for n in sorted(kept))


def mutants_of(programs: Iterable[Program]) -> Iterator[Mutant]:
    """Every distinct mutant. A statement that several programs share is mutated in the first."""
    mutated: set[str] = set()
    for program in programs:
        for position, statement in enumerate(program.statements):
            if statement in mutated or statement in program.given:
                continue
            mutated.add(statement)
            for rewritten in dict.fromkeys(_rewrites(statement)):
                if rewritten != statement:
                    yield Mutant(program, position, rewritten)


def _replaced(node: ast.stmt, later: Sequence[ast.stmt]) -> bool:
    """Whether this is a function that is defined again before anything could have used it."""
    if isinstance(node, ast.FunctionDef):
        for other in later:
            if node.name in _globals_read(other, now=True):
                return False
            if isinstance(other, ast.FunctionDef) and other.name == node.name:
                return True
    return False


def _names_set(node: ast.AST) -> set[str]:
    """The top-level names that a statement binds, or whose values it may change."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            return {name}
        case ast.alias(name, alias):
            return {alias or name.partition(".")[0]}
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return {name}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return {name}
        case ast.comprehension() | ast.Lambda():
            return set()
    return set().union(*map(_names_set, ast.iter_child_nodes(node)))


def _globals_read(node: ast.AST, now: bool = False) -> set[str]:
    """The top-level names that a statement reads: at any time, or `now`, as it is run."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    parts = list(ast.iter_child_nodes(node))
    if now and isinstance(node, ast.FunctionDef):
        parts = [node.args, *node.decorator_list]
    read = set[str]().union(*(_globals_read(part, now) for part in parts))
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        defaults = _globals_read(node.args)
        own = {parameter.arg for parameter in node.args.args}
        if isinstance(node, ast.FunctionDef):
            own |= _assigned(node)
        return read - own | defaults
    for loop in getattr(node, "generators", ()):
        read -= _names_set(loop.target) - _globals_read(loop.iter)
    return read


def _assigned(tree: ast.AST) -> set[str]:
    """The variables that get a value anywhere inside, unless they are declared global."""
    nodes = list(ast.walk(tree))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return names.difference(*(node.names for node in nodes if isinstance(node, ast.Global)))


def _rewrites(statement: str) -> Iterator[str]:
    """The statement's text after each slip. The tree is changed in place, and then put back."""
    tree = ast.parse(statement)
    nearby = _Nearby(_mix_ups(tree), _special_cases(tree))
    loops = [node for node in ast.walk(tree) if isinstance(node, ast.For | ast.While)]
    looping = {id(inner) for loop in loops for inner in ast.walk(loop)}
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            if field in ("annotation", "returns", "msg") or isinstance(parent, ast.JoinedStr):
                continue
            for place, text in _changes(parent, field, value, nearby, id(parent) in looping):
                with suppress(SyntaxError):
                    setattr(parent, field, _changed(value, place, text))
                    yield ast.unparse(tree)
                setattr(parent, field, value)


def _changes(
    parent: ast.AST, field: str, value: Any, nearby: _Nearby, in_loop: bool
) -> list[tuple[slice, str]]:
    children = value if isinstance(value, list) else [value]
    if children and isinstance(children[0], ast.stmt):
        return list(slips.block_slips(children, in_loop))
    return [
        (slice(position, position + 1), text)
        for position, child in enumerate(children)
        if isinstance(child, ast.expr)
        for text in _expressions(parent, field, child, nearby)
    ]


def _expressions(parent: ast.AST, field: str, node: ast.expr, nearby: _Nearby) -> Iterator[str]:
    yield from slips.expression_slips(node)
    negated = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)
    if field in ("test", "ifs"):
        yield from slips.condition_slips(node)
    elif negated or isinstance(parent, ast.BoolOp):
        yield from (text for text in slips.condition_slips(node) if text not in ("True", "False"))
    elif field == "iter":
        yield from slips.loop_slips(node)
    elif isinstance(parent, ast.Return):
        yield from slips.result_slips(node)
    if isinstance(node, ast.Compare):  # a test that is made only in one case, or in all but one
        for case in nearby.special_cases:
            yield from (f"({ast.unparse(node)}) and {sign}({case})" for sign in ("", "not "))
    match parent, node:
        case ast.Call(ast.Attribute(ast.Name("re")), [first, *_]), ast.Constant(str(pattern)):
            yield from slips.pattern_slips(pattern) if node is first else ()
        case ast.Subscript(), ast.Constant(str()):
            yield from nearby.mix_ups.get(ast.unparse(node), ())
        case _, ast.Name(name, ast.Load()):
            yield from nearby.mix_ups.get(name, ())


def _changed(value: Any, place: slice, text: str) -> Any:
    if not isinstance(value, list):
        return ast.parse(text, mode="eval").body
    copy = list(value)
    is_block = isinstance(value[0], ast.stmt)
    copy[place] = ast.parse(text).body if is_block else [ast.parse(text, mode="eval").body]
    return copy


def _mix_ups(tree: ast.AST) -> dict[str, list[str]]:
    """What each name or key might be mistaken for: what it was made from, or its neighbour."""
    local = _assigned(tree) | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    others: dict[str, set[str]] = {}
    rows: list[list[str]] = []
    keys: dict[str, dict[str, None]] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], value):
                others.setdefault(name, set()).update(_globals_read(value) & local)
            case ast.Tuple(items, ast.Store()):
                rows.append([item.id for item in items if isinstance(item, ast.Name)])
            case ast.arguments():
                rows.append([parameter.arg for parameter in node.args])
            case ast.Subscript(holder, ast.Constant(str(key))):
                keys.setdefault(ast.unparse(holder), {})[repr(key)] = None
    for row in [*rows, *map(list, keys.values())]:
        for left, right in pairwise(row):
            others.setdefault(left, set()).add(right)
            others.setdefault(right, set()).add(left)
    return {name: sorted(found - {name}) for name, found in others.items()}


def _special_cases(tree: ast.AST) -> list[str]:
    """The tests for one kind of thing, such as `event["kind"] == "tool_call"`."""
    cases = []
    for node in ast.walk(tree):
        match node:
            case ast.Compare(_, [ast.Eq()], [ast.Constant(str())]):
                cases.append(ast.unparse(node))
    return list(dict.fromkeys(cases))
