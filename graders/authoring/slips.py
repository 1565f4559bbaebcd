"""The ordinary slips that people make in code, as rewrites of one expression or a few statements.

Nothing here knows the type of a value. A rewrite that makes no sense raises when it runs, and
the first rule rejects it.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import TypeVar

_T = TypeVar("_T")

_COMPARISONS: dict[type[ast.cmpop], tuple[type[ast.cmpop], ...]] = {
    ast.Lt: (ast.LtE, ast.Gt, ast.NotEq),
    ast.LtE: (ast.Lt, ast.GtE, ast.Eq),
    ast.Gt: (ast.GtE, ast.Lt, ast.NotEq),
    ast.GtE: (ast.Gt, ast.LtE, ast.Eq),
    ast.Eq: (ast.LtE, ast.GtE),
    ast.NotEq: (ast.Lt, ast.Gt),
}
_ARITHMETIC: dict[type[ast.operator], tuple[str, ...]] = {
    ast.Add: ("-",),
    ast.Sub: ("+",),
    ast.Mult: ("/", "+"),
    ast.Div: ("//", "*"),
    ast.FloorDiv: ("/",),
    ast.Mod: ("//",),
    ast.Pow: ("*",),
    ast.BitOr: ("&", "^"),
    ast.BitAnd: ("|",),
}
_TWINS = [
    pair.split("/")
    for pair in (
        "min/max any/all floor/ceil find/rfind partition/rpartition search/match match/fullmatch "
        "startswith/endswith mean/median stdev/pstdev variance/pvariance comb/perm "
        "union/intersection issubset/issuperset bisect_left/bisect_right zip/zip_longest"
    ).split()
]
_WRAPPERS = {"abs", "round", "sorted", "reversed", "set", "list", "dict", "int", "deepcopy"}
_TIDYING = {"lower", "upper", "casefold", "strip", "lstrip", "rstrip", "copy"}
_PATTERN_PARTS = re.compile(r"\(\?<?[=!][^()]*\)|\(\?i\)|\\b|[$^](?![^\[]*\])|(?<=[\]=)])[+*?]")


def expression_slips(node: ast.expr) -> Iterator[str]:
    """Other expressions that someone might have written in this one's place."""
    match node:
        case ast.Compare():
            yield from _comparison_slips(node)
        case ast.BoolOp(op, values):
            yield ast.unparse(
                ast.BoolOp(ast.Or() if isinstance(op, ast.And) else ast.And(), values)
            )
            for rest in _without_each(values):
                yield ast.unparse(ast.BoolOp(op, rest))
        case ast.BinOp(left, op, right):
            a, b = _code(left), _code(right)
            yield from (f"{a} {sign} {b}" for sign in _ARITHMETIC.get(type(op), ()))
            yield from (a, b)
            if isinstance(op, ast.Sub):
                yield from (f"{b} - {a}", f"abs({a} - {b})", f"max({a} - {b}, 0)")
            if isinstance(op, ast.Div):
                yield from (f"{b} / {a}", f"round({a} / {b}, 2)", f"round({a} / {b}, 1)")
        case ast.UnaryOp(_, operand):
            yield _code(operand)
        case ast.Constant(bool(value)):
            yield repr(not value)
        case ast.Constant(int(value)):
            yield from (repr(value + 1), repr(value - 1))
        case ast.Constant(float(value)):
            yield from (repr(value + 1), repr(round(value)))
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
            yield from (ast.unparse(type(node)(rest, ast.Load())) for rest in _without_each(items))
        case ast.Set(items):
            yield from (ast.unparse(ast.Set(rest)) for rest in _without_each(items))
        case ast.Dict(keys, values):
            for pairs in _without_each(list(zip(keys, values, strict=True))):
                yield ast.unparse(ast.Dict([k for k, _ in pairs], [v for _, v in pairs]))
        case ast.Subscript(value, index, ast.Load()):
            yield from (f"{_code(value)}[{other}]" for other in _index_slips(index))
        case ast.ListComp(item, loops):
            yield f"list({ast.unparse(ast.SetComp(item, loops))})"
        case ast.SetComp(item, loops):
            yield ast.unparse(ast.ListComp(item, loops))
        case ast.DictComp():
            yield f"{{k: v for k, v in {_code(node)}.items() if v}}"
        case ast.Call():
            yield from _call_slips(node)


def condition_slips(node: ast.expr) -> Iterator[str]:
    """A condition made constant, negated, or changed from a test of truth to `is not None`."""
    yield from ("True", "False", f"not {_code(node)}")
    if isinstance(node, ast.Name | ast.Subscript | ast.Attribute | ast.Call):
        yield f"{_code(node)} is not None"


def loop_slips(node: ast.expr) -> Iterator[str]:
    """What a loop might run over instead: fewer turns, another order, or no repeats."""
    yield from (f"list({_code(node)})[{part}]" for part in (":1", ":2", "1:", ":-1", "-1:", "::-1"))
    yield f"dict.fromkeys({_code(node)})"


def result_slips(node: ast.expr) -> Iterator[str]:
    """A result that is rounded, reordered, cut short, or that mixes up None, 0 and empty."""
    code = _code(node)
    if isinstance(node, ast.Constant):
        yield from ("None", "0", "[]")
    elif not isinstance(node, ast.Compare | ast.Dict | ast.Tuple):
        yield from (f"round({code}, 2)", f"abs({code})", f"{code} or None", f"{code} or 0")
        yield from (f"sorted({code})", f"{code}[::-1]", f"{code}[:1]")
        yield f"list(dict.fromkeys({code}))"


def pattern_slips(pattern: str) -> Iterator[str]:
    """A regular expression with one guard or repeat missing, or one count off by one."""
    for part in _PATTERN_PARTS.finditer(pattern):
        yield repr(pattern[: part.start()] + pattern[part.end() :])
    for count in re.finditer(r"(?<=\{)\d+", pattern):
        for other in (int(count[0]) - 1, int(count[0]) + 1):
            yield repr(f"{pattern[: count.start()]}{other}{pattern[count.end() :]}")


def block_slips(block: Sequence[ast.stmt], in_loop: bool) -> Iterator[tuple[slice, str]]:
    """Which statements of a block to replace, and with what."""
    for position, statement in enumerate(block):
        for other in _statement_slips(statement, in_loop):
            yield slice(position, position + 1), other
        if position:
            for other in _pair_slips(block[position - 1], statement):
                yield slice(position - 1, position + 1), other


def _comparison_slips(node: ast.Compare) -> Iterator[str]:
    for position, op in enumerate(node.ops):
        for other in _COMPARISONS.get(type(op), ()):
            ops = [*node.ops[:position], other(), *node.ops[position + 1 :]]
            yield ast.unparse(ast.Compare(node.left, ops, node.comparators))
    if len(node.ops) > 1:
        yield ast.unparse(ast.Compare(node.left, node.ops[:-1], node.comparators[:-1]))
        yield ast.unparse(ast.Compare(node.comparators[0], node.ops[1:], node.comparators[1:]))
        return
    op, sides = node.ops[0], (node.left, node.comparators[0])
    a, b = map(_code, sides)
    negated = "not " * isinstance(op, ast.NotIn | ast.IsNot | ast.NotEq)
    if isinstance(op, ast.Is | ast.IsNot):
        yield f"{negated}(not {a})" if b in ("(None)", "(False)") else f"{negated}({a} == {b})"
    elif isinstance(op, ast.In | ast.NotIn):
        yield from (f"{negated}bool({b}.get({a}))", f"{negated}({b}.get({a}) is not None)")
        yield from (f"{negated}({a} in list({b})[{part}])" for part in (":1", "-1:"))
        yield f"{negated}({a} in str({b}))"
    elif isinstance(op, ast.Eq | ast.NotEq) and not any(isinstance(s, ast.Constant) for s in sides):
        yield from (f"{negated}({f}({a}) == {f}({b}))" for f in ("set", "len", "str"))
        yield f"{negated}(({a} or None) == ({b} or None))"


def _index_slips(index: ast.expr) -> Iterator[str]:
    if isinstance(index, ast.Slice):
        lower, upper = (_code(end) if end else "" for end in (index.lower, index.upper))
        yield ":"
        if lower:
            yield from (f"{lower} + 1:{upper}", f"{lower} - 1:{upper}", f":abs({lower})")
        if upper:
            yield from (f"{lower}:{upper} + 1", f"{lower}:{upper} - 1", f"-{upper}:")
    elif (written := ast.unparse(index)) in ("0", "-1"):
        yield "-1" if written == "0" else "0"


def _call_slips(node: ast.Call) -> Iterator[str]:
    owner = f"{_code(node.func.value)}." if isinstance(node.func, ast.Attribute) else ""
    name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    given = [ast.unparse(part) for part in node.args]
    named = [ast.unparse(part) for part in node.keywords]

    def call(*arguments: str, to: str = name) -> str:
        return f"{owner}{to}({', '.join([*arguments, *named])})"

    for twins in _TWINS:
        if name in twins:
            yield call(*given, to=twins[twins[0] == name])
    for rest in _without_each(node.keywords):
        yield ast.unparse(ast.Call(node.func, node.args, rest))
    if len(given) == 2 and name not in ("min", "max", "get", "isinstance"):
        yield call(*given[::-1])
    if name in _TIDYING and owner:
        yield owner[:-1]
    if name in _WRAPPERS and given:
        yield given[0]
    match name, given:
        case "get", [key, *default]:
            yield f"{owner[:-1]}[{key}]"
            if default:
                yield from (call(key), f"{call(key)} or {default[0]}", default[0])
            else:
                yield from (f"{call(key)} or None", call(key, "0"))
        case "min" | "max" | "sorted", [items]:
            yield call(f"list({items})[::-1]")  # ties go the other way
            yield call(f"sorted({items}, key=str)")  # ties go by name
            if name != "sorted":
                yield from (f"list({items})[0]", f"list({items})[-1]")
        case "min" | "max", [_, _, *_]:
            for kept in _without_each(given):
                yield call(*kept) if len(kept) > 1 else kept[0]
        case "sort", []:
            yield f"({owner}reverse(), {call()})"
        case "len" | "sum" | "mean", [items]:
            yield call(f"set({items})")
            if name == "sum":
                yield f"max({items}, default=0)"
        case "round", [number, *_]:
            yield f"int({number})"
        case "count", [item]:
            yield f"int({item} in {owner[:-1]})"
        case "index", [item]:
            yield f"len({owner[:-1]}) - 1 - {owner[:-1]}[::-1].index({item})"
        case "pop", [] | ["0"]:
            yield call() if given else call("0")
        case "startswith" | "endswith", [text]:
            yield f"{text} in {owner[:-1]}"
        case "sub", _:
            yield call(*given, "count=1")
        case "replace", [_, _]:
            yield call(*given, "1")
        case "split", []:
            yield call("' '")
        case "range", [*start, stop] if len(start) < 2:
            yield from (call(*start, f"{stop} {sign} 1") for sign in "+-")
        case "enumerate", [items]:
            yield f"((list({items}).index(each), each) for each in {items})"


def _statement_slips(node: ast.stmt, in_loop: bool) -> Iterator[str]:
    if isinstance(node, ast.Expr | ast.AugAssign | ast.Assign | ast.Assert | ast.Return | ast.For):
        yield "pass"
    match node:
        case ast.Break():
            yield from ("continue", "pass")
        case ast.Continue():
            yield from ("break", "pass")
        case ast.AugAssign(target, op, value):
            yield f"{ast.unparse(target)} = {_code(value)}"
            for sign in _ARITHMETIC.get(type(op), ()):
                yield f"{ast.unparse(target)} {sign}= {_code(value)}"
        case ast.Assign([ast.Subscript(holder, key)], value) if not isinstance(key, ast.Slice):
            yield f"{_code(holder)}.setdefault({_code(key)}, {_code(value)})"
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("sorted"), [items], named)):
            options = ", ".join(map(ast.unparse, named))
            yield f"{name} = {_code(items)}\n{name}.sort({options})"  # sorts the caller's list
        case ast.Expr(ast.Call(ast.Attribute(holder, method), arguments)):
            yield from _collecting_slips(_code(holder), method, [*map(_code, arguments)])
        case ast.While(test, body):
            yield f"if {_code(test)}:\n{_block(body)}"
        case ast.If(test, body, orelse):
            if in_loop and not orelse:
                yield f"{ast.unparse(node)}\n    break"
                yield f"{ast.unparse(node)}\n    continue"
                yield f"{ast.unparse(node)}\nelse:\n    break"
            if orelse:  # `if` where `elif` was meant
                yield f"if {_code(test)}:\n{_block(body)}\n" + "\n".join(map(ast.unparse, orelse))
        case ast.Return() if in_loop:
            yield from ("continue", "break")
        case ast.FunctionDef(name, parameters, body, []):
            for parameter in parameters.args:  # 0 or empty, taken for a missing argument
                guard = f"    if not {parameter.arg}:\n        return None"
                yield f"def {name}({ast.unparse(parameters)}):\n{guard}\n{_block(body)}"
    if isinstance(node, ast.For | ast.If) and len(node.body) > 1 and not node.orelse:
        heading = ast.unparse(node).partition("\n")[0]  # its last line is not indented
        yield f"{heading}\n{_block(node.body[:-1])}\n{ast.unparse(node.body[-1])}"


def _collecting_slips(holder: str, method: str, arguments: list[str]) -> Iterator[str]:
    """Slips in filling a list, set or dict, such as keeping only the first item or the last."""
    call = f"{holder}.{method}({', '.join(arguments)})"
    if method == "setdefault" and len(arguments) == 2:
        yield f"{holder}[{arguments[0]}] = {arguments[1]}"
    if method in ("append", "add", "extend", "update") and len(arguments) == 1:
        yield f"{holder}.clear()\n{call}"
        yield f"if not {holder}:\n    {call}"
    if method == "append" and len(arguments) == 1:
        yield f"{holder}.insert(0, {arguments[0]})"
        yield f"if {arguments[0]} not in {holder}:\n    {call}"


def _pair_slips(first: ast.stmt, second: ast.stmt) -> Iterator[str]:
    if isinstance(first, ast.FunctionDef) or isinstance(second, ast.FunctionDef):
        return
    if not (isinstance(first, ast.Assign) and isinstance(second, ast.Assign)):
        yield f"{ast.unparse(second)}\n{ast.unparse(first)}"
    if isinstance(first, ast.For | ast.While | ast.If) and not first.orelse:
        too_deep = f"{ast.unparse(first)}\n{_block([second])}"
        yield too_deep
        if isinstance(second, ast.Return):
            yield f"{too_deep}\n{ast.unparse(second)}"
    if isinstance(first, ast.If) and isinstance(second, ast.If) and not first.orelse:
        yield f"{ast.unparse(first)}\nel{ast.unparse(second)}"
    if isinstance(first, ast.Assign) and isinstance(second, ast.For):  # starts afresh each turn
        heading, _, body = ast.unparse(second).partition("\n")
        yield f"{ast.unparse(first)}\n{heading}\n{_block([first])}\n{body}"


def _code(node: ast.expr) -> str:
    return f"({ast.unparse(node)})"


def _block(statements: Sequence[ast.stmt]) -> str:
    return indent("\n".join(map(ast.unparse, statements)), "    ")


def _without_each(items: Sequence[_T]) -> Iterator[list[_T]]:
    return ([*items[:position], *items[position + 1 :]] for position in range(len(items)))
