"""How a contract and a ruling show themselves in a notebook."""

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


def hearing_view(ruling: Hearing) -> View:
    """The finding, above the contract and the conduct that it cites."""
    finding = note(repr(ruling), _COLOURS.get(ruling.verdict, style.GREY))
    if not (cited := ruling.evidence):
        return finding
    rows = [act | {"saw": _listed(act["saw"])} for act in cited[:ACTS_SHOWN]]
    acts = table(rows, f"Conduct: {len(rows)} of the {len(cited)} acts cited")
    return stacked(finding, side_by_side(contract_view(ruling.contract, ruling.clause), acts))


def _listed(saw: Any) -> Any:
    return ", ".join(f"{k} {value}" for k, value in saw.items()) if isinstance(saw, dict) else saw
