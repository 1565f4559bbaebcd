"""What an expression's text shows of its value: whether it is new, and how it may change."""

from __future__ import annotations

import ast
from enum import IntEnum

_MAKE_NEW_VALUES = frozenset(
    """Counter OrderedDict copy deepcopy defaultdict deque dict findall float int join len list
    round set sorted split splitlines str sum""".split()
)
_ONLY_LOOK = frozenset("display help id isinstance len pprint print repr str type".split())
MAKE_OBJECTS = frozenset(
    "bytearray enumerate filter iter map object open reversed type zip".split()
)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Kind(IntEnum):
    """How easily a value can change."""

    CONSTANT = 0
    """Never: a number, a text, a pattern, or a function that keeps nothing between calls."""
    DATA = 1
    """Only by code that plainly changes it: lists, dicts and sets of constants."""
    COMPUTED = 2
    """Not known from the text. It is data if it was computed from data without any library."""
    OBJECT = 3
    """Whenever it is used."""


def new_levels(values: list[ast.AST | None]) -> int:
    """How many levels of containers nothing else holds: 1 for `list(rows)`, 2 for `{"a": []}`."""
    return all(map(is_new, values)) and 1 + all(map(_holds_new, values))


def is_new(value: ast.AST | None) -> bool:
    """Whether nothing else can hold this value yet, or it cannot change at all."""
    match value:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name in _MAKE_NEW_VALUES
        case ast.Assign(_, ast.Constant()) | ast.Subscript(_, ast.Slice()):
            return True
    made = (ast.List, ast.Dict, ast.Set, ast.Constant, ast.JoinedStr, ast.BinOp, ast.AugAssign)
    return isinstance(value, made + COMPREHENSIONS)


def _holds_new(value: ast.AST | None) -> bool:
    """Whether all that a new container starts with is new too."""
    match value:
        case ast.Dict(_, parts) | ast.List(parts):
            return all(map(is_new, parts))
        case ast.DictComp(_, part) | ast.ListComp(part):
            return is_new(part)
        case ast.Call(maker, [] | [ast.Name("list" | "set" | "dict" | "int" | "float")], []):
            return getattr(maker, "attr", "") != "copy"
    return False


def is_plain_function(node: ast.AST) -> bool:
    """Whether this is a `def` that calls nothing as it is made."""
    return (
        isinstance(node, ast.FunctionDef)
        and kind_of(node) == Kind.CONSTANT
        and not any(isinstance(part, ast.Call) for part in ast.walk(node.args))
    )


def only_looks(node: ast.AST) -> bool:
    """Whether the code only reads values, as `print(x)` does.

    Such code changes nothing, and whether it fails depends only on what `x` is.
    """
    match node:
        case ast.Name() | ast.Constant():
            return True
        case ast.Expr(part) | ast.Assign([ast.Name()], part) | ast.FormattedValue(part, _, None):
            return only_looks(part)
        case ast.Subscript(ast.Call() as text, ast.Slice(None, ast.Constant(), None)):
            return only_looks(text)
        case ast.Tuple(parts) | ast.JoinedStr(parts):
            return all(map(only_looks, parts))
        case ast.Call(ast.Name(name), parts, []):
            return name in _ONLY_LOOK and all(map(only_looks, parts))
    return False


def kind_of(value: ast.AST | None) -> Kind:
    """The kind of a value. Any name in it counts as constant: `dependencies.py` knows better."""
    if _holds_an_iterator(value):
        return Kind.OBJECT
    match value:
        case ast.Constant() | ast.Name() | ast.alias():
            return Kind.CONSTANT
        case ast.FunctionDef(decorator_list=[], args=given) | ast.Lambda(given):
            defaults = filter(None, [*given.defaults, *given.kw_defaults])
            return Kind.OBJECT if any(map(kind_of, defaults)) else Kind.CONSTANT
        case ast.List([]) | ast.Dict([]) | ast.Call(ast.Name("set"), []):
            return Kind.OBJECT  # made to be filled, by whatever it is handed to
        case ast.List() | ast.Dict() | ast.Set():
            return Kind.COMPUTED if _runs_code(value) else Kind.DATA
        case ast.Call(ast.Attribute(ast.Constant(str()), "split") | ast.Name("set"), parts, []):
            return max([Kind.DATA, *map(kind_of, parts)])
        case (
            ast.Tuple(parts)
            | ast.JoinedStr(parts)
            | ast.Call(ast.Attribute(ast.Name("re"), "compile"), parts, [])
            | ast.Call(ast.Name("frozenset" | "range"), parts, [])
        ):
            return max(map(kind_of, parts), default=Kind.CONSTANT)
        case ast.BinOp(left, _, right):
            return max(kind_of(left), kind_of(right))
        case ast.UnaryOp(_, part) | ast.FormattedValue(part) | ast.Attribute(part):
            return kind_of(part)
    return Kind.OBJECT if isinstance(value, ast.stmt) and not is_new(value) else Kind.COMPUTED


def _holds_an_iterator(value: ast.AST | None) -> bool:
    """Whether the value is an iterator or holds one. Merely reading an iterator uses it up."""
    match value:
        case ast.Call(ast.Name(name)):
            return name in MAKE_OBJECTS
        case ast.List(parts) | ast.Dict(_, parts):
            return any(map(_holds_an_iterator, parts))
        case ast.ListComp(part) | ast.DictComp(_, part):
            return _holds_an_iterator(part)
    return isinstance(value, ast.GeneratorExp)


def _runs_code(value: ast.AST) -> bool:
    return any(
        isinstance(part, (ast.Call, ast.Lambda, *COMPREHENSIONS)) for part in ast.walk(value)
    )
