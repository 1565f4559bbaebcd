"""What one statement may read and change, as far as its own text shows.

Every guess errs towards "it may". `dependencies.py` joins the statements of a notebook.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import graders
from graders.runner.values import (
    COMPREHENSIONS,
    MAKE_OBJECTS,
    Kind,
    is_new,
    is_plain_function,
    kind_of,
    new_levels,
    only_looks,
)

# Traits travel among the names that code uses. No variable can be spelled like one.
CHANGES = "<changes a value in place>"
OUTSIDE = "<may act outside the notebook's variables>"
UNSURE = "<may use any variable>"
STIRS = "<may draw random numbers or set options>"
LAZY = "<may make an iterator, or another object with state>"
YIELDS = "<calls a generator function>"
HISTORY = "<reads the results of earlier cells>"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CHANGING_METHODS = _words(
    """add append appendleft clear difference_update discard extend extendleft insert
    intersection_update move_to_end pop popitem popleft remove reverse rotate setdefault sort
    subtract symmetric_difference_update update __setitem__ __delitem__ __setattr__ __iadd__"""
)
_LENDING_METHODS = _words("copy get items values")
STIRRING = re.compile(r"random|seed|sample|rvs|shuffle|plot|hist|option|^set|register")
_WRITES_A_FILE = re.compile(r"save|write|dump$|mkdir|touch$|to_(csv|json|parquet|pickle|sql)")
_SEES_VARIABLES = _words(
    """__builtins__ __globals__ __import__ _getframe currentframe eval exec f_globals f_locals
    get_ipython get_type_hints getattr_static globals locals modules"""
)
_EARLIER_RESULTS = re.compile(r"_{1,3}|_\d+|_oh|Out")
_MAGICS_AROUND_CODE = _words("capture pinfo pinfo2 time timeit")
_MAGICS_WITHOUT_VARIABLES = _words(
    "autoreload cd config env getoutput load_ext ls matplotlib mkdir pip pwd system writefile"
)


@dataclass(slots=True)
class Effects:
    """The names in a statement, or in a function or class inside one.

    `uses` are read as it runs, and `later` by the functions that it makes. `values` are those of
    both that are not merely called. `changed` pairs a name with how deep inside its value
    something is changed; the name is empty where the value has none, as with an argument.
    `dotted` names have an attribute read, and `patched` ones have one set. `filled` containers
    are given a value that something else may hold. `checks` are exercises' ids.
    """

    binds: dict[str, list[ast.AST | None]] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)
    later: set[str] = field(default_factory=set)
    values: set[str] = field(default_factory=set)
    dotted: set[str] = field(default_factory=set)
    changed: set[tuple[str, int]] = field(default_factory=set)
    patched: set[str] = field(default_factory=set)
    filled: set[str] = field(default_factory=set)
    declared_global: set[str] = field(default_factory=set)
    checks: set[str] = field(default_factory=set)
    kinds: dict[str, Kind] = field(default_factory=dict)
    new_levels: dict[str, int] = field(default_factory=dict)
    only_defines: bool = False
    surely_binds: bool = False
    only_looks: bool = False


def effects_of(nodes: Sequence[ast.stmt]) -> Effects:
    """The effects of statements that stand at the top level of a cell."""
    found = _Reader().read(nodes)
    found.kinds = {name: max(map(kind_of, values)) for name, values in found.binds.items()}
    found.new_levels = {name: new_levels(values) for name, values in found.binds.items()}
    found.only_defines = all(map(is_plain_function, nodes))
    literal = all(isinstance(node, ast.Assign) for node in nodes) and not found.uses
    found.surely_binds = found.only_defines or (literal and len(nodes) == 1)
    found.only_looks = all(map(only_looks, nodes))
    if any(_EARLIER_RESULTS.fullmatch(n) for n in (found.uses | found.later) - found.binds.keys()):
        found.uses |= {UNSURE, HISTORY}
    found.binds = {name: [] for name in found.binds}  # syntax trees are too large to keep
    return found


class _Reader(ast.NodeVisitor):
    """Reads one scope. Each function, class and comprehension inside gets a reader of its own."""

    def __init__(self) -> None:
        self.found = Effects()
        self.not_local: set[str] = set()

    def read(self, nodes: Iterable[ast.AST | None]) -> Effects:
        for node in filter(None, nodes):
            self.visit(node)
        return self.found

    def bind(self, name: str, value: ast.AST | None = None) -> None:
        self.found.binds.setdefault(name, []).append(value)

    def change(self, container: ast.expr, stored: Sequence[ast.expr] = ()) -> None:
        name, depth = _root(container)
        self.found.changed.add((name, depth))
        if not depth and not all(map(is_new, stored)):
            self.found.filled.add(name)

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.bind(node.id)
        if not isinstance(node.ctx, ast.Store):
            self.use(node.id)
            self.found.values.add(node.id)

    def use(self, name: str) -> None:
        self.found.uses |= {name, UNSURE} if name in _SEES_VARIABLES else {name}
        self.found.uses |= {LAZY} if name in MAKE_OBJECTS else set()

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        for target in node.targets:
            self.assign(target, node.value if len(node.targets) == 1 else node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self.read([node.annotation, node.value])
        if node.value:
            self.assign(node.target, node.value)

    def assign(self, target: ast.expr, value: ast.AST) -> None:
        if isinstance(target, ast.Name):
            self.bind(target.id, value)
        elif isinstance(target, ast.Subscript) and isinstance(value, ast.expr):
            self.change(target.value, [value])
            self.read([target.value, target.slice])
        elif isinstance(target, ast.Tuple) and _same_length(target, value):
            for part, its_value in zip(target.elts, getattr(value, "elts", ()), strict=True):
                self.assign(part, its_value)
        else:
            self.visit(target)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(node.value)
        if not (isinstance(node.op, ast.Add | ast.Sub) and isinstance(node.value, ast.Constant)):
            self.change(node.target, [node.value])
        if isinstance(node.target, ast.Name):
            self.bind(node.target.id, node)
            self.use(node.target.id)
        else:
            self.assign(node.target, ast.Constant(0))

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.change(node.value, [node])
        self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        self.attribute(node, [node])
        if node.attr in _CHANGING_METHODS:  # whoever is given `rows.append` may call it
            self.found.later.add(CHANGES)
        self.visit(node.value)

    def attribute(self, node: ast.Attribute, stored: Sequence[ast.expr]) -> None:
        self.found.dotted.add(getattr(node.value, "id", ""))
        if not isinstance(node.ctx, ast.Load):
            self.found.patched.add(_root(node)[0])
        if not isinstance(node.ctx, ast.Load) or node.attr in _CHANGING_METHODS:
            self.change(node.value, stored)
        if node.attr in _SEES_VARIABLES:
            self.found.uses.add(UNSURE)
        if STIRRING.search(node.attr) and node.attr != "setdefault":
            self.found.uses.add(STIRS)
        if _WRITES_A_FILE.match(node.attr):
            self.found.uses.add(OUTSIDE)

    def visit_Call(self, node: ast.Call) -> None:
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
                return self.magic(method, [getattr(each, "value", None) for each in arguments])
            case ast.Call(ast.Name("dir" | "vars"), []):
                self.found.uses.add(UNSURE)
            case ast.Call(ast.Attribute(_, "query"), [text, *_]) if "@" in ast.dump(text):
                self.found.uses.add(UNSURE)  # pandas looks such names up among the variables
            case ast.Call(ast.Call(ast.Name("getattr"), [subject, *_])):
                self.change(subject, [node])
            case ast.Call(ast.Name("getattr"), [subject, ast.Constant(name), *_]) if (
                name in _CHANGING_METHODS
            ):
                self.found.dotted.add(_root(subject)[0])
                self.found.later.add(CHANGES)
            case ast.Call(ast.Name("getattr" | "hasattr" | "vars"), [subject, *_]):
                self.found.dotted.add(_root(subject)[0])
            case ast.Call(ast.Name("setattr" | "delattr"), [subject, *_]):
                self.attribute(ast.Attribute(subject, "", ast.Store()), [node])
            case ast.Call(ast.Name("check"), [ast.Constant(str(exercise)), *_]):
                self.found.checks.add(exercise.strip().lower())
        self.callee(node)
        self.read([*node.args, *node.keywords])

    def callee(self, call: ast.Call) -> None:
        node, lends = call.func, False
        while isinstance(node, ast.Attribute):
            self.attribute(node, call.args[-1:] + [keyword.value for keyword in call.keywords])
            lends |= node.attr in _LENDING_METHODS or node.attr in _CHANGING_METHODS
            node = node.value
        if isinstance(node, ast.Name) and not lends:
            self.use(node.id)
        else:
            self.visit(node)

    def magic(self, method: str, texts: list[object]) -> None:
        """IPython has rewritten `%name line` or `!line` as a call with these arguments."""
        name, line, body = [*([] if "magic" in method else [method]), *texts, "", "", ""][:3]
        if name in _MAGICS_WITHOUT_VARIABLES and not re.search("[${]", str(line)):
            self.found.uses.add(OUTSIDE)
            return
        try:
            code = ast.parse(f"{line} = get_output()" if name == "capture" and line else str(line))
            self.read([code, ast.parse(str(body))])
        except (SyntaxError, ValueError):
            name = ""
        if name not in _MAGICS_AROUND_CODE:
            self.found.uses.add(UNSURE)

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self.imported(alias.asname or top, alias.name if alias.asname else top, alias.name)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            path = f"{'.' * node.level}{node.module}.{alias.name}"
            self.imported(alias.asname or alias.name, path, path)
            if alias.name == "*" or alias.name in _SEES_VARIABLES:
                self.found.uses.add(UNSURE)

    def imported(self, name: str, path: str, loaded: str) -> None:
        self.bind(name, ast.alias(path))
        self.found.imports[name] = path
        self.found.modules.add(loaded)

    def visit_Try(self, node: ast.Try) -> None:
        """Skip the `except` of the lesson's `from graders import ...`, which cannot fail here."""
        match node.body:
            case [ast.ImportFrom("graders", names)] if all(
                n.name in graders.__all__ for n in names
            ):
                self.read([*node.body, *node.orelse, *node.finalbody])
            case _:
                self.generic_visit(node)

    def visit_Global(self, node: ast.Global) -> None:
        self.found.declared_global.update(node.names)
        self.not_local.update(node.names)

    def visit_Nonlocal(self, node: ast.Nonlocal) -> None:
        self.found.filled.update(node.names)
        self.found.changed.add(("", 0))
        self.not_local.update(node.names)

    def generic_visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            return self.function(node)
        if isinstance(node, ast.GeneratorExp | ast.Yield | ast.YieldFrom):
            self.found.uses.add(LAZY if isinstance(node, ast.GeneratorExp) else YIELDS)
        if isinstance(node, COMPREHENSIONS):
            return self.comprehension(node)
        if isinstance(node, ast.ExceptHandler | ast.pattern):
            for name in filter(None, [getattr(node, "name", ""), getattr(node, "rest", "")]):
                self.bind(name)
        super().generic_visit(node)

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        inner, given = _Reader(), node.args
        for parameter in (*given.posonlyargs, *given.args, *given.kwonlyargs):
            inner.bind(parameter.arg)
        for parameter in filter(None, (given.vararg, given.kwarg)):
            inner.bind(parameter.arg)
        self.visit(given)
        if isinstance(node, ast.Lambda):
            inner.visit(node.body)
        else:
            self.read([*node.decorator_list, node.returns, *getattr(node, "type_params", ())])
            self.bind(node.name, node)
            inner.read(node.body)
        self.absorb(inner, inner.found.binds.keys() - inner.not_local, deferred=True)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.read([*node.decorator_list, *node.bases, *node.keywords])
        self.bind(node.name, node)
        (inner := _Reader()).read(node.body)
        self.absorb(inner, set(), deferred=False)

    def comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        first, *others = node.generators
        self.visit(first.iter)
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        (inner := _Reader()).read([first.target, *first.ifs, *others, *parts])
        targets = _Reader().read(loop.target for loop in node.generators).binds.keys()
        for name in inner.found.binds.keys() - targets:  # `:=` binds outside
            self.bind(name)
        self.absorb(inner, set(targets), deferred=isinstance(node, ast.GeneratorExp))

    def absorb(self, reader: _Reader, local: set[str], deferred: bool) -> None:
        """Take from an inner scope all that reaches outside it."""
        inner, found = reader.found, self.found
        changed = {
            ("", 0) if name in local else (name, depth)
            for name, depth in inner.changed
            if name not in local or depth >= _private_levels(inner, name)
        }
        used = (inner.uses - local) | inner.declared_global
        found.later |= (inner.later - local) | (used if deferred else set())
        found.uses |= set() if deferred else used
        found.later |= {CHANGES} if changed and deferred else set()
        found.uses |= {UNSURE} if inner.patched & inner.imports.keys() else set()
        found.changed |= changed
        for part in ("values", "dotted", "patched", "filled"):
            getattr(found, part).update(getattr(inner, part) - local)
        for part in ("modules", "declared_global", "checks"):
            getattr(found, part).update(getattr(inner, part))


def _private_levels(scope: Effects, name: str) -> int:
    return min(new_levels(scope.binds[name]), 1 if name in scope.filled else 2)


def _root(node: ast.expr) -> tuple[str, int]:
    """The name at the start of `name.a[1].b()`, and the number of steps taken from it."""
    depth = 0
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        depth += not isinstance(node, ast.Call) or isinstance(node.func, ast.Name)
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else "", depth


def _same_length(target: ast.Tuple, value: ast.AST) -> bool:
    if not isinstance(value, ast.Tuple) or len(target.elts) != len(value.elts):
        return False
    return not any(isinstance(part, ast.Starred) for part in (*target.elts, *value.elts))
