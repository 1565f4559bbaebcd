"""A seat is one role in a team of agents. Its contract is what it was told to do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bootcamp.errors import InputError


@dataclass(frozen=True, slots=True)
class Contract:
    """`duty` says what the seat is for. `clauses` say how, and are numbered from 1."""

    seat: str
    duty: str
    clauses: Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.clauses, str) or not all(isinstance(c, str) for c in self.clauses):
            raise InputError(f"Give {self.seat}'s clauses as a list of sentences.")
        object.__setattr__(self, "clauses", tuple(self.clauses))

    def clause(self, number: int) -> str:
        """The text of a clause, by the number that it is printed with."""
        if type(number) is not int or not 1 <= number <= len(self.clauses):
            raise InputError(
                f"{self.seat}'s contract has clauses 1 to {len(self.clauses)}, not {number!r}."
            )
        return self.clauses[number - 1]

    def amend(self, number: int, text: str) -> Contract:
        """A copy in which one clause is reworded and nothing else has changed."""
        self.clause(number)
        return replace(self, clauses=[*self.clauses[: number - 1], text, *self.clauses[number:]])

    def __str__(self) -> str:
        numbered = (f"{number}. {text}" for number, text in enumerate(self.clauses, 1))
        return "\n".join([f"Seat: {self.seat}", f"Duty: {self.duty}", *numbered])

    def _repr_html_(self) -> str:
        from bootcamp.display.court import contract_view

        return contract_view(self)._repr_html_()
