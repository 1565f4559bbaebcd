"""Which statements of a notebook each statement, and each answer, depends on.

Using a value may change it, and may join it to every other value in the same statement. Only
constants, data that is written out in full, and the libraries listed here are known better.
docs/runner.md says what this takes on trust.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import graders
from graders.runner.effects import CHANGES, LAZY, OUTSIDE, STIRRING, STIRS, UNSURE, YIELDS
from graders.runner.statements import Statement
from graders.runner.values import Kind

CHECKS = "<hands an answer over>"
SHARED_STATE = "<a library's random numbers, options or figures>"
_LESSON_CHANGES = "<the lesson's code changes a value that it is given>"

KIT = "bootcamp"
STATELESS = frozenset(
    """abc array base64 binascii calendar cmath collections copy csv dataclasses datetime difflib
    enum fnmatch fractions functools hashlib hmac html inspect itertools json markupsafe math
    numbers pprint re secrets statistics string textwrap time typing unicodedata uuid zlib
    IPython.display""".split()
)
"""Calling these changes nothing that a later call could notice. The same holds of the kit."""
_CHANGE_THEIR_ARGUMENTS = frozenset({"bisect", "heapq", "operator"})
_READ_SHARED_STATE = frozenset({"numpy", "pandas", "scipy"})
_MAY_DRAW = frozenset({"statistics", "statistics.NormalDist"})
_CHANGE_SHARED_STATE = frozenset({"matplotlib", "random", "seaborn", "sklearn"})
_SEE_VARIABLES = frozenset(
    "__main__ builtins cProfile code doctest gc importlib pdb runpy unittest".split()
)
_MAKES_DATA = re.compile(r"<module (copy|json|math|statistics|string|textwrap)[.>]")
_MOST_STATEMENTS = 1500  # the work grows with the square of their number


@dataclass(frozen=True, slots=True)
class Reach:
    """The names that a statement may read and write, and the statements that it needs directly.

    One that only `looks` at values, as `print(x)` does, does not depend on changes inside them.
    """

    reads: set[str]
    writes: set[str]
    needs: set[int]
    looks: bool


class Dependencies:
    """`sure` is false if any statement may depend on any other, as after `exec` or `import *`."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        self.sure = len(statements) <= _MOST_STATEMENTS
        self._leads_to: defaultdict[str, set[str]] = defaultdict(set)
        self._leads_to |= {"open": {OUTSIDE, CHANGES}, "check": {CHECKS}}
        self._writers: defaultdict[str, list[int]] = defaultdict(list)
        self._loaders: defaultdict[str, list[int]] = defaultdict(list)
        self._binders: defaultdict[str, list[int]] = defaultdict(list)
        self._objects, self._data, self._rebound_by_calls = set[str](), set[str](), set[str]()
        self._imports: dict[str, str] = {}
        self._libraries_own: set[str] = set()
        self._new_levels: dict[str, int] = {}
        self._dotted = set[str]().union(*(s.effects.dotted for s in statements))
        self._values = set[str]().union(*(s.effects.values for s in statements))
        self.reaches = [self._add(statement) for statement in statements] if self.sure else []

    def needed_by(self, positions: Iterable[int]) -> set[int]:
        """These statements, and all that must run before them."""
        found = set(positions)
        if not self.reaches:
            return set(range(max(found, default=-1) + 1))
        waiting = list(found)
        while waiting:
            waiting += (new := self.reaches[waiting.pop()].needs - found)
            found |= new
        return found

    def writers_of(self, variable: str) -> set[int]:
        """The statements that may bind or change a variable, or anything that it leads to."""
        if not self.sure:
            return set(range(len(self.statements)))
        return {n for name in self._reached({variable}) for n in self._writers.get(name, ())}

    def changes_an_object(self, position: int) -> bool:
        """Whether a statement may change a value that was there before it."""
        return bool(self.reaches[position].writes - self.statements[position].effects.binds.keys())

    def _reached(self, names: set[str]) -> set[str]:
        found, new = set(names), names
        while new:
            new = set[str]().union(*[self._leads_to.get(name, ()) for name in new]) - found
            found |= new
        return found

    def _add(self, statement: Statement) -> Reach:
        effects = statement.effects
        if effects.surely_binds:
            for name in effects.binds.keys() & self._objects - self._rebound_by_calls:
                self._retire(name, f"{name} before {statement.position}")
        mentioned = effects.uses | self._later(statement)
        reads = self._reads(statement, mentioned)
        if UNSURE in reads or UNSURE in mentioned or self._patches_a_library(statement):
            self.sure = False
            reads.add(UNSURE)
        looks = effects.only_looks and CHANGES not in reads and not self._calls_our_own(statement)
        touched = set() if looks else self._touched(statement, reads)
        earlier, names = (self._binders, effects.uses) if looks else (self._writers, reads)
        needs = {found[-1] for name in names if (found := earlier.get(name))}
        needs.update(position for name in reads for position in self._loaders.get(name, ()))
        self._bind(statement, reads, mentioned)
        self._join(statement, touched)
        for name in (writes := touched | effects.binds.keys()):
            needs.update(self._writers[name][-1:])  # that one counts too, since this one may fail
            self._writers[name].append(statement.position)
        for name in effects.binds.keys() | (touched & self._rebound_by_calls):
            self._binders[name].append(statement.position)
        for package in _packages_above(effects.modules):
            self._loaders[package].append(statement.position)
        return Reach(reads, writes, needs | self._above(statement), looks)

    def _retire(self, name: str, alias: str) -> None:
        """Track a name's old value under `alias`, now that the name is bound to something new."""
        self._leads_to[alias], self._writers[alias] = (
            self._leads_to.pop(name, set()),
            self._writers.pop(name, []),
        )
        self._objects ^= {name, alias}
        for held in self._leads_to.values():
            if name in held:
                held.add(alias)

    def _later(self, statement: Statement) -> set[str]:
        """What the functions that a statement makes may use, and do, whenever they are called."""
        effects = statement.effects
        later = set(effects.later)
        if later or not effects.imports:
            later.update(*map(_traits, effects.modules), map("<module {}>".format, effects.modules))
        if not statement.own and CHANGES in later and ("", 0) in effects.changed:
            later.add(_LESSON_CHANGES)
        return later

    def _reads(self, statement: Statement, mentioned: set[str]) -> set[str]:
        effects = statement.effects
        reads = self._reached(effects.uses if effects.only_defines else mentioned)
        if effects.imports:
            reads.update(*map(_traits_of_importing, effects.modules))
        if SHARED_STATE in reads and (STIRS in reads or effects.patched):
            reads |= {STIRS, CHANGES}
        if self._changed_deeply(statement) and not effects.only_defines:
            reads.add(CHANGES)
        if self._changes_a_library(statement, reads):
            reads.add(OUTSIDE)
        return reads

    def _changed_deeply(self, statement: Statement) -> set[str]:
        """The names whose changes in this statement may reach values that other names share.

        Filling a container that was created under its own name does not count.
        """
        effects = statement.effects
        for name, levels in effects.new_levels.items():
            self._new_levels[name] = min(levels, self._new_levels.get(name, levels))
        for name in (effects.filled & self._new_levels.keys()) | effects.declared_global:
            self._new_levels[name] = min(self._new_levels.get(name, 0), name in effects.filled)
        return {name for name, depth in effects.changed if depth >= self._new_levels.get(name, 0)}

    def _touched(self, statement: Statement, reads: set[str]) -> set[str]:
        """The names whose values a statement may change."""
        named = {name for name, _ in statement.effects.changed}
        touched = (
            reads & self._objects | (reads if CHANGES in reads else named & reads) & self._data
        )
        return touched | (reads & {SHARED_STATE} if STIRS in reads else set())

    def _calls_our_own(self, statement: Statement) -> bool:
        called = statement.effects.uses - statement.effects.values
        return any(name in self._binders and name not in self._imports for name in called)

    def _above(self, statement: Statement) -> set[int]:
        """The nearest earlier statement in the same cell that is not an import.

        An error stops a cell, so a statement runs only if those above it do.
        """
        for position in range(statement.position - 1, -1, -1):
            earlier = self.statements[position]
            if earlier.cell is not statement.cell:
                break
            if not earlier.effects.imports:
                return {position}
        return set()

    def _bind(self, statement: Statement, reads: set[str], mentioned: set[str]) -> None:
        effects = statement.effects
        self._objects |= effects.declared_global
        self._rebound_by_calls |= effects.declared_global
        least = Kind.DATA if reads & self._data else Kind.CONSTANT
        least = Kind.OBJECT if reads & self._objects else least
        from_a_library = any(n.startswith("<module ") and not _MAKES_DATA.match(n) for n in reads)
        lent = not effects.only_defines and effects.values & self._libraries_own
        together = effects.binds.keys() - effects.imports.keys()  # as in `a = b = []`
        for name, kind in effects.kinds.items():
            if path := effects.imports.get(name):
                self._import(name, path)
            else:
                self._leads_to[name] |= mentioned | together
                if kind == Kind.COMPUTED:
                    lazy = YIELDS in reads or (LAZY in reads and not effects.new_levels[name])
                    kind = Kind.OBJECT if from_a_library or lazy or OUTSIDE in reads else Kind.DATA
                kind = max(kind, least)
                if effects.later and name in self._dotted:  # a function with attributes
                    kind = Kind.OBJECT
                if lent:
                    self._libraries_own.add(name)
            if kind:
                (self._objects if kind == Kind.OBJECT else self._data).add(name)

    def _import(self, name: str, path: str) -> None:
        self._imports[name] = path
        self._leads_to[name] |= _traits(path) | {f"<module {path}>"}
        self._libraries_own.add(name)
        if path.partition(".")[0] == KIT and name in self._values:
            self._data.add(name)

    def _join(self, statement: Statement, touched: set[str]) -> None:
        """Each value that a statement may change may now hold any other that it names."""
        effects = statement.effects
        called = {n for n in effects.uses - effects.values if n in self._imports or n == "open"}
        held = (effects.uses - called - {OUTSIDE, STIRS}) | effects.later | effects.binds.keys()
        for name in touched:
            self._leads_to[name] |= held

    def _changes_a_library(self, statement: Statement, reads: set[str]) -> bool:
        """Whether a statement changes a library's own data, as `TABLE["new"] = 1` may."""
        effects = statement.effects
        lent = self._changed_deeply(statement) & self._libraries_own
        named = any(SHARED_STATE not in self._leads_to.get(name, ()) for name in lent)
        if effects.only_defines:
            for name in effects.binds if named else ():
                self._leads_to[name].add(OUTSIDE)
            return False
        unnamed = _LESSON_CHANGES in reads or ("", 0) in effects.changed
        return named or (unnamed and bool(effects.values & self._libraries_own))

    def _patches_a_library(self, statement: Statement) -> bool:
        """After `module.function = mine`, any call into that library may run our code."""
        imports = self._imports | statement.effects.imports if statement.effects.patched else {}
        paths = [imports[name] for name in statement.effects.patched if name in imports]
        return any(SHARED_STATE not in _traits(path) for path in paths)


def by_name(statements: Sequence[Statement], names: Iterable[str]) -> set[int]:
    """The statements that plainly bind or change these names, or the names that those use.

    This is the least that an answer needs. Unlike `Dependencies`, it makes no allowance for what
    a call might do.
    """
    writers = defaultdict(list)
    for statement in statements:
        effects = statement.effects
        for name in {*effects.binds, *effects.declared_global, *(n for n, _ in effects.changed)}:
            writers[name].append(statement)
    found: set[int] = set()
    waiting = list(names)
    while waiting:
        for statement in writers.pop(waiting.pop(), ()):
            if statement.position not in found:
                found.add(statement.position)
                waiting += statement.effects.uses | statement.effects.later
    return found


def _traits(path: str) -> set[str]:
    """What using an imported name may do."""
    top = path.partition(".")[0]
    if path in ("graders", "graders.check"):
        return {CHECKS}
    if top == "graders":
        return set() if path.removeprefix("graders.") in graders.__all__ else {UNSURE}
    if path in _MAY_DRAW:
        return {SHARED_STATE}
    if top == KIT or top in STATELESS or ".".join(path.split(".")[:2]) in STATELESS:
        return set()
    if top in _CHANGE_THEIR_ARGUMENTS:
        return {CHANGES}
    if top in _READ_SHARED_STATE and not STIRRING.search(path):
        return {SHARED_STATE}
    if top in _READ_SHARED_STATE | _CHANGE_SHARED_STATE:
        return {SHARED_STATE, STIRS}
    return {UNSURE} if top in _SEE_VARIABLES else {OUTSIDE, CHANGES}


def _traits_of_importing(path: str) -> set[str]:
    """Loading one of Python's own modules changes nothing. Loading an unknown one might."""
    top = path.partition(".")[0]
    harmless = top in sys.stdlib_module_names and top != "__future__"
    return _traits(path) & ({UNSURE} if harmless else {UNSURE, OUTSIDE})


def _packages_above(paths: Iterable[str]) -> set[str]:
    """The parent packages of these modules. Importing `a.b.c` changes `a`, by adding `b` to it."""
    parts = [path.split(".") for path in paths]
    return {f"<module {'.'.join(each[:n])}>" for each in parts for n in range(1, len(each))}
