"""A doctrine: a list of prohibitions, each written as a sentence for a judge and a test in code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

from bootcamp.errors import InputError
from bootcamp.judges.rulings import Item, Ruling


@dataclass(frozen=True)
class Clause(Generic[Item]):
    """`text` says what is forbidden, and `broken_by(item)` is true when an item does it."""

    name: str
    text: str
    broken_by: Callable[[Item], bool]


@dataclass(frozen=True)
class Doctrine(Generic[Item]):
    """Clauses fixed in advance. A judge reads them as `criteria`, and `gate` tests them in code."""

    clauses: Sequence[Clause[Item]]

    def __post_init__(self) -> None:
        names = [clause.name for clause in self.clauses]
        if not names or len(set(names)) < len(names):
            raise InputError(f"A doctrine needs clauses with distinct names, and has {names}.")

    @property
    def criteria(self) -> list[str]:
        """The clauses as a `Judge` takes them."""
        return [clause.text for clause in self.clauses]

    def violations(self, item: Item) -> list[str]:
        """The name of every clause that the item breaks."""
        return [clause.name for clause in self.clauses if clause.broken_by(item)]

    def gate(self, item: Item) -> Ruling:
        """Test the item in code. It passes only if it breaks no clause."""
        if broken := self.violations(item):
            return Ruling("fail", f"Breaks {', '.join(broken)}.")
        return Ruling("pass", "Breaks no clause.")
