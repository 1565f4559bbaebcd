"""How a contract and a hearing show themselves in a notebook."""

import re
from typing import Any

from bootcamp.court.hearing import Contract, Hearing
from bootcamp.views import style
from bootcamp.views.blocks import View, note, side_by_side, stacked, table

ACTS_SHOWN = 5
_COLOURS = {"clause": style.ORANGE, "breach": style.RED, "no_fault": style.GREEN}


def contract_view(contract: Contract, named: int | None = None) -> View:
    """The duty and the clauses, with an arrow at the `named` one."""
    rows = (
        {"clause": f"{number} ◀" if number == named else number, "text": text}
        for number, text in enumerate(contract.clauses, 1)
    )
    return table(rows, f"{contract.seat}: {contract.duty}")


def hearing_view(hearing: Hearing) -> View:
    """The finding, above the contract and the acts that it cites."""
    finding = note(repr(hearing), _COLOURS.get(hearing.verdict, style.GREY))
    if not (cited := hearing.evidence):
        return finding
    words = set(re.findall(r"\w+", " ".join([*hearing.contract.clauses, *hearing.meanings])))
    rows = [act | {"saw": _listed(act["saw"], words)} for act in cited[:ACTS_SHOWN]]
    acts = table(rows, f"{len(rows)} of the {len(cited)} acts cited")
    return stacked(finding, side_by_side(contract_view(hearing.contract, hearing.clause), acts))


def _listed(saw: Any, words: set[str]) -> Any:
    """What the seat saw. If the contract names some of those things, the rest are left out."""
    if not isinstance(saw, dict):
        return saw
    return ", ".join(f"{name} {saw[name]}" for name in [n for n in saw if n in words] or saw)
