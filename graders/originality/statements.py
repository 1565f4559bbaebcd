"""A cell's top-level statements, each with the names that it sets and the names that it reads."""

from __future__ import annotations

import ast
import builtins
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

TOO_BIG = "too_big_to_read"

_ADDING = {"add", "append", "extend", "insert", "setdefault", "update", "register"}
_ALTERING = {"setattr", "delattr", "setitem", "update", "pop", "clear", "patch", "object", "reload"}
_SCOPES = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_LOOPS = {ast.For, ast.While, *_SCOPES}
_BRANCHING = (ast.If, ast.IfExp, ast.Try, ast.Assert, ast.BoolOp)
_MAY_SET_ANY_NAME = re.compile(
    r"\b(exec|eval|globals|locals|vars|user_ns|__main__|run_cell|ex|run_line_magic\(.run)\b"
)
_FILE_NAME = re.compile(r"\b(\w+)\.py\b")


class Read(NamedTuple):
    """A use of a name, such as `np.mean`.

    `later` means that it is in a function. `aside` means that it may do none of an answer's work:
    it is under an `if` or a `try` there, or it is a single call that is made as the cell runs.
    `imported` means that the name is already a module's path. `literal` is the first argument, if
    it is called with plain text.
    """

    name: str
    line: int
    later: bool = False
    aside: bool = False
    imported: bool = False
    literal: str = ""


@dataclass(eq=False)
class Statement:
    """One top-level statement. It `always` runs, unless it is inside an `if`, `try` or `with`."""

    node: ast.stmt
    lines: Sequence[str]
    always: bool = True
    file: str = ""

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines[self.node.lineno - 1 : self.node.end_lineno])

    @cached_property
    def imports(self) -> dict[str, str]:
        return _imports(self.node)

    @cached_property
    def defines(self) -> set[str]:
        """The names that it gives a new value."""
        match self.node:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                return {name}
            case ast.Assign(targets):
                return {target.id for target in targets if isinstance(target, ast.Name)}
        return set(self.imports)

    @cached_property
    def changes(self) -> set[str]:
        """The names whose values it may replace or add to, and `name.py` for a file it names."""
        names = {f"{self.file}.py"} if self.file else set()
        if isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return names | (self.uses.declared if "global " in self.text else set())
        if isinstance(self.node, ast.Import | ast.ImportFrom):
            return names
        return names | self.uses.written | {f"{file}.py" for file in self.files}

    @cached_property
    def files(self) -> list[str]:
        """The modules whose files it names."""
        return _FILE_NAME.findall(self.text) if ".py" in self.text else []

    @cached_property
    def sets_any_name(self) -> bool:
        """Whether it runs text as code, or writes to the notebook's variables as a dict."""
        if not _MAY_SET_ANY_NAME.search(self.text) or isinstance(self.node, ast.FunctionDef):
            return False
        uses = self.uses
        called = {read.name for read in uses.reads} | uses.methods
        runs_a_file = "run" in uses.texts and "run_line_magic" in called
        writes = uses.alters and bool(called & {"globals", "locals", "vars", "user_ns"})
        return runs_a_file or writes or bool(called & {"exec", "run_cell", "ex"})

    @cached_property
    def uses(self) -> Uses:
        uses = Uses()
        uses.visit(self.node, later=False, aside=False)
        return uses

    def may_set(self, name: str) -> bool:
        if name in self.defines or name in self.changes:
            return True
        if not self.sets_any_name or hasattr(builtins, name):
            return False
        # Text that is written out in full can set only the names that are in it.
        written_out = [read.literal for read in self.uses.reads if read.name == "exec"]
        return (
            not (written_out and all(written_out))
            or re.search(rf"\b{name}\b|\*", self.text) is not None
        )

    def quote(self, line: int) -> str:
        return self.lines[line - 1].strip()[:160]


@dataclass
class Uses:
    """What is in a statement. `alters` means that it sets or removes a part of some object."""

    reads: list[Read] = field(default_factory=list)
    written: set[str] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)
    texts: list[str] = field(default_factory=list)
    alters: bool = False
    _loops: bool = False
    _bound: set[str] = field(default_factory=set)
    _imported: dict[str, str] = field(default_factory=dict)

    def visit(self, node: ast.AST, later: bool, aside: bool, literal: str = "") -> None:
        kind = type(node)
        self._loops |= kind in _LOOPS
        if kind is ast.Constant:
            if isinstance(text := node.value, str):  # type: ignore[attr-defined]
                self.texts.append(text)
        elif kind is ast.Name or kind is ast.Attribute or kind is ast.Subscript:
            self._visit_name(node, later, aside, literal)  # type: ignore[arg-type]
        elif isinstance(node, ast.Call):
            self._visit_call(node, later, aside)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, *_SCOPES)):
            self._visit_scope(node, later, aside)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self._imported |= _imports(node)
        elif isinstance(node, ast.Global):
            self.declared.update(node.names)
        else:
            if isinstance(node, ast.ExceptHandler | ast.ClassDef | ast.MatchAs) and node.name:
                self._bound.add(node.name)
            aside = aside or (later and kind in _BRANCHING)
            for child in _parts(node):
                self.visit(child, later, aside)

    def _visit_name(
        self, node: ast.Name | ast.Attribute | ast.Subscript, later: bool, aside: bool, text: str
    ) -> None:
        stored = type(node.ctx) is not ast.Load
        if stored and isinstance(node, ast.Name):
            self._bound.add(node.id)
            if not later:
                self.written.add(node.id)
            return
        self.alters |= stored
        root: ast.expr = node
        path: list[str] = []
        if isinstance(root, ast.Subscript):
            self.visit(root.slice, later, aside)
            own_name = getattr(root.slice, "id", "") == "__name__"
            text = "__name__" if own_name else getattr(root.slice, "value", "")
            root = root.value
        while isinstance(root, ast.Attribute):
            path.insert(0, root.attr)
            root = root.value
        self.methods.update(path)
        if not isinstance(root, ast.Name):
            return self.visit(root, later, aside)
        if not later and (stored or (path and path[-1] in _ADDING)):
            self.written.add(root.id)
        name = ".".join([self._imported.get(root.id, root.id), *path])
        literal = text if isinstance(text, str) else ""
        self.reads.append(Read(name, node.lineno, later, aside, root.id in self._imported, literal))

    def _visit_call(self, node: ast.Call, later: bool, aside: bool) -> None:
        first = node.args[0] if node.args else None
        literal = first.value if isinstance(first, ast.Constant) else ""
        once = not later and not self._loops
        self.visit(node.func, later, aside or once, literal if isinstance(literal, str) else "")
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        self.alters |= name.strip("_") in _ALTERING
        for argument in [*node.args, *(keyword.value for keyword in node.keywords)]:
            self.visit(argument, later, aside)

    def _visit_scope(self, node: ast.AST, later: bool, aside: bool) -> None:
        """A function or a comprehension, whose own variables are not the notebook's."""
        outside, own = [], set()
        if isinstance(node, _SCOPES):
            outside = [node.generators[0].iter]
            inside = [part for part in _parts(node) if part is not node.generators[0]]
            inside += [node.generators[0].target, *node.generators[0].ifs]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            given = node.args
            every = [*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg]
            own = {parameter.arg for parameter in every if parameter}
            outside = [*given.defaults, *filter(None, given.kw_defaults)]
            outside += getattr(node, "decorator_list", ())
            inside = [node.body] if isinstance(node, ast.Lambda) else list(node.body)
            self._bound.add(getattr(node, "name", ""))
        for part in outside:
            self.visit(part, later, aside)
        start, around, written = len(self.reads), self._bound, set(self.written)
        self._bound = own
        for child in inside:
            self.visit(child, later or not isinstance(node, _SCOPES), aside)
        own -= self.declared
        self._bound, self.written = around, written | (self.written - own)
        self.reads[start:] = [r for r in self.reads[start:] if r.imported or _root(r) not in own]


def statement_for(expression: str) -> Statement:
    return Statement(ast.parse(expression).body[0], [expression])


def as_statement(node: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Expr(node), node)


def _root(read: Read) -> str:
    return read.name.partition(".")[0]


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """A node's children, without annotations, which do no work."""
    for name in node._fields:
        value = getattr(node, name, None)
        if name not in ("annotation", "returns", "ctx"):
            for part in value if type(value) is list else (value,):
                if isinstance(part, ast.AST):
                    yield part


def _imports(node: ast.AST) -> dict[str, str]:
    if isinstance(node, ast.ImportFrom):
        return {name.asname or name.name: f"{node.module}.{name.name}" for name in node.names}
    if isinstance(node, ast.Import):
        tops = {name: name.name.partition(".")[0] for name in node.names}
        return {n.asname or top: n.name if n.asname else top for n, top in tops.items()}
    return {}


@lru_cache(maxsize=1024)
def statements_in(cell: str, file: str = "") -> tuple[Statement, ...]:
    """A cell that is not Python never ran, and has none. `file` names a module that it writes."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(cell).body
    except (SyntaxError, ValueError):
        return ()
    except (MemoryError, RecursionError):
        return unread_statements(cell)
    return tuple(_flattened(body, re.split(r"\r\n?|\n", cell), not file, file))


def unread_statements(cell: str) -> tuple[Statement, ...]:
    """Stand-in statements for a cell too big to parse: each function is imported from `TOO_BIG`."""
    names = re.findall(r"^def (\w+)", cell, re.MULTILINE)
    lines = [f"from {TOO_BIG} import {name}" for name in dict.fromkeys(names)]
    return statements_in("\n".join(lines[:1000]))


def _flattened(
    body: Iterable[ast.stmt], lines: Sequence[str], always: bool, file: str
) -> Iterator[Statement]:
    for node in body:
        match node:
            case ast.If() | ast.Try() | ast.With():
                for part in _parts(node):
                    if isinstance(part, ast.expr):
                        yield Statement(as_statement(part), lines, False, file)
                    elif isinstance(part, ast.withitem):
                        target = [part.optional_vars] if part.optional_vars else []
                        entered = ast.Assign(target, part.context_expr)
                        yield Statement(
                            ast.copy_location(entered, part.context_expr), lines, False, file
                        )
                    else:
                        inner = part.body if isinstance(part, ast.ExceptHandler) else [part]
                        yield from _flattened(inner, lines, False, file)  # type: ignore[arg-type]
            case ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_cell_magic"),
                    [ast.Constant(magic), ast.Constant(str(line)), ast.Constant(str(code))],
                )
            ) if magic in ("time", "capture", "writefile"):
                written = _FILE_NAME.search(line) if magic == "writefile" else None
                if written or magic != "writefile":
                    yield from statements_in(code, written[1] if written else "")
            case _:
                yield Statement(node, lines, always, file)
