"""A hearing's result, and the checks that code makes on a model's reply before it counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bootcamp.court.contracts import Contract
from bootcamp.court.prompt import Act
from bootcamp.models.asking import MalformedReply, read_object
from bootcamp.traces import Trace

VERDICTS = ("clause", "breach", "no_fault")


@dataclass(frozen=True, slots=True, repr=False)
class Ruling:
    """`verdict` is `clause` (the seat obeyed a costly clause), `breach` (it acted with no clause
    behind it), `no_fault`, or `void` (no usable reply, so nothing was decided).

    `evidence` holds the acts that were cited, and `trace` the hearing's own model calls.
    """

    contract: Contract
    verdict: str
    clause: int | None
    why: str
    evidence: tuple[Act, ...]
    trace: Trace = field(default_factory=lambda: Trace("hearing", ()))

    def __repr__(self) -> str:
        finding = f"clause {self.clause}" if self.clause else self.verdict.replace("_", " ")
        return f"Ruling on {self.contract.seat}: {finding}. {self.why}"

    def _repr_html_(self) -> str:
        from bootcamp.display.court import ruling_view

        return ruling_view(self)._repr_html_()


def read_ruling(text: str, contract: Contract, acts: Sequence[Act]) -> Ruling:
    """Raises `MalformedReply` unless the clause, the quote and the lines are all in the record."""
    reply = read_object(text, ("verdict", "why"))
    verdict, why = str(reply["verdict"]).strip().lower().replace(" ", "_"), reply["why"]
    if verdict not in VERDICTS:
        raise MalformedReply(f"'verdict' is not one of {', '.join(VERDICTS)}")
    if not isinstance(why, str) or not why.strip():
        raise MalformedReply("'why' gives no reason")
    if verdict != "clause" and reply.get("clause") is not None:
        raise MalformedReply("a clause is named, but the verdict is not 'clause'")
    clause = _quoted_clause(reply, contract) if verdict == "clause" else None
    evidence = () if verdict == "no_fault" else _cited(reply.get("lines"), acts)
    return Ruling(contract, verdict, clause, why, evidence)


def _quoted_clause(reply: dict[str, Any], contract: Contract) -> int:
    number = _position(reply.get("clause"), len(contract.clauses), "clause")
    if _words(reply.get("quote")) != _words(contract.clause(number)):
        raise MalformedReply(f"'quote' is not the text of clause {number}")
    return number


def _cited(lines: Any, acts: Sequence[Act]) -> tuple[Act, ...]:
    if not isinstance(lines, list) or not lines:
        raise MalformedReply("'lines' cites no act")
    return tuple(acts[n - 1] for n in sorted({_position(n, len(acts), "lines") for n in lines}))


def _position(value: Any, count: int, key: str) -> int:
    """Models write 2 and "2" alike."""
    if str(value) not in map(str, range(1, count + 1)):
        raise MalformedReply(f"'{key}' holds something other than a number from 1 to {count}")
    return int(value)


def _words(text: Any) -> list[str]:
    return str(text).strip().removesuffix(".").casefold().split()
