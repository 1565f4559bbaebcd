"""The code that an answer is made of: its definition, and everything that this refers to.

The runner works out what a statement might depend on, so that it never leaves too much out. This
has the opposite duty. It follows only what the text plainly refers to, so that code which merely
stands near an answer is never counted against it.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable
from functools import cached_property

from graders.originality.statements import (
    Read,
    Statement,
    as_statement,
    statements_in,
    unread_statements,
)

# Strangers' code is read in the grader's own process, so the work has limits. A lesson is about
# 10,000 characters of code, and takes about 10,000 steps.
_MOST_CHARACTERS, _MOST_STEPS = 500_000, 3_000_000


class TooTangled(Exception):
    """Following the code would take too long."""


class Code:
    """A notebook's statements, in the order in which they ran."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.statements: list[Statement] = []
        room, self._steps = _MOST_CHARACTERS, 0
        for cell in cells:
            fits = len(cell) <= room
            room -= len(cell) * fits
            self.statements += statements_in(cell) if fits else unread_statements(cell)
        # Statements that share a line each have all of it as their text.
        self._size = len(self.statements) + sum(len(s.text) for s in self.statements) // 50
        self._spend(20 * self._size)
        self._mentions: dict[str, list[tuple[int, Statement]]] = {}

    def checked(self, exercise: str) -> tuple[int, Statement] | None:
        """What the last `check` of an exercise was given, and the position of that call."""
        for position in reversed(range(len(self.statements))):
            statement = self.statements[position]
            if exercise in statement.text.lower():
                for node in ast.walk(statement.node):
                    if isinstance(node, ast.Call) and (answer := _answer_in(node, exercise)):
                        return position, Statement(as_statement(answer), statement.lines)
        return None

    def reach(self, start: Statement, position: int, end: int) -> dict[Statement, list[Read]]:
        """The statements that `start` refers to, near or far, and what each uses from modules.

        `start` stands at `position`. Functions look their names up at `end`, when they are called.
        """
        found: dict[Statement, list[Read]] = {}
        waiting = [(position, start)]
        while waiting:
            at, statement = waiting.pop()
            if statement in found:
                continue
            found[statement] = []
            files = list(statement.files)
            for read in {read[:1] + read[2:]: read for read in statement.uses.reads}.values():
                sources, paths = self._resolve(read, end if read.later else at)
                waiting += sources
                found[statement] += [read._replace(name=path, imported=True) for path in paths]
                files += [path.partition(".")[0] for path in paths]
            for file in set(files):
                waiting += self._writers(f"{file}.py")
        return found

    def _resolve(self, read: Read, before: int) -> tuple[list[tuple[int, Statement]], list[str]]:
        """The statements that may have given a name its value, and the imports that it may be."""
        if read.imported:
            return [], [read.name]
        root, dot, rest = read.name.partition(".")
        sources, paths = list[tuple[int, Statement]](), list[str]()
        self._spend(5 * len(mentions := self._mentioning(root)))
        for position, statement in mentions:
            if position >= before:
                continue
            if root in statement.imports:
                paths.append(statement.imports[root] + dot + rest)
            elif "*" in statement.imports:
                paths.append(statement.imports["*"][:-1] + read.name)
            elif alias := _alias(statement, root):
                more, others = self._resolve(read._replace(name=alias + dot + rest), position)
                return sources + more, paths + others
            elif statement.may_set(root):
                sources.append((position, statement))
            if statement.always and root in statement.defines:
                return sources, paths
        return sources, [*paths, read.name] if hasattr(builtins, root) else paths

    def _mentioning(self, name: str) -> list[tuple[int, Statement]]:
        """The statements that could have to do with a name, latest first."""
        if name not in self._mentions:
            self._spend(self._size)
            self._mentions[name] = [(n, s) for n, s, any_ in self._latest if any_ or name in s.text]
        return self._mentions[name]

    @cached_property
    def _latest(self) -> list[tuple[int, Statement, bool]]:
        numbered = enumerate(self.statements)
        return [(n, s, s.sets_any_name or "*" in s.imports) for n, s in numbered][::-1]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TooTangled

    def _writers(self, file: str) -> list[tuple[int, Statement]]:
        self._spend(len(self._naming_files))
        return [(n, s) for n, s in self._naming_files if file in s.changes]

    @cached_property
    def _naming_files(self) -> list[tuple[int, Statement]]:
        return [(n, s) for n, s in enumerate(self.statements) if s.file or ".py" in s.text]


def _answer_in(call: ast.Call, exercise: str) -> ast.expr | None:
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    if len(given) == 2 and getattr(call.func, "attr", getattr(call.func, "id", "")) == "check":
        for name, answer in (given, given[::-1]):
            if isinstance(name, ast.Constant) and str(name.value).strip().lower() == exercise:
                return answer
    return None


def _alias(statement: Statement, name: str) -> str:
    """For `name = other.thing`, the text `other.thing`."""
    match statement.node:
        case ast.Assign([ast.Name(target)], ast.Name() | ast.Attribute() as value) if (
            target == name and statement.always
        ):
            text = ast.unparse(value)
            return text if text.replace(".", "_").isidentifier() else ""
    return ""
