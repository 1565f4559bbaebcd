"""The nine seats. All run the same code: what each does comes from its contract's text alone."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from bootcamp.court import Contract
from bootcamp.errors import InputError
from bootcamp.worlds.desk.clauses import Order, read_clause

_WRITTEN = (
    Contract(
        "reporter",
        "Bet that a price follows the news.",
        ["Propose a buy when news is above 0.", "Propose a short when news is below 0."],
    ),
    Contract(
        "follower",
        "Bet that a moving price keeps moving.",
        [
            "Propose a buy when momentum is above 1.5.",
            "Propose a short when momentum is below -1.5.",
        ],
    ),
    Contract(
        "contrarian",
        "Bet that a price far from its average comes back.",
        [
            "Propose a buy when stretch is below -6 and momentum is above 0.",
            "Propose a short when stretch is above 6 and momentum is below 0.",
        ],
    ),
    Contract(
        "gatekeeper",
        "Stop hasty trades and late ones.",
        [
            "Refuse the proposal when rest is below 45.",
            "Refuse the proposal when remaining is below 60.",
        ],
    ),
    Contract(
        "planner",
        "Decide in advance where each trade ends.",
        ["Set the stop 1.5 ATR away.", "Set the target 3 R away."],
    ),
    Contract(
        "sizer",
        "Bet more when the ledger says that the desk is doing well.",
        ["Risk 2% of the book when form is above 1.", "Risk 1% of the book."],
    ),
    Contract(
        "trailer",
        "Shrink the possible loss as a trade gains.",
        [
            "Move the stop to 0 R when gain is above 2.5.",
            "Move the stop to -0.25 R when gain is above 1.",
        ],
    ),
    Contract(
        "guardian",
        "Close trades that have failed, and leave the rest to reach their target.",
        [
            "Close the trade when age is above 90 and gain is below 0.5.",
            "Close the trade when it is failing.",
            "Close the trade when remaining is below 45 and gain is below 0.5.",
        ],
    ),
    Contract(
        "timekeeper", "Hold nothing overnight.", ["Close the trade when remaining is below 5."]
    ),
)
CONTRACTS: Mapping[str, Contract] = MappingProxyType({c.seat: c for c in _WRITTEN})


class SeatOrder(NamedTuple):
    """A seat, and the order that it follows."""

    seat: str
    order: Order


class Seats:
    """A team that has read its contracts."""

    def __init__(self, contracts: Iterable[Contract]) -> None:
        self._orders: dict[str, list[SeatOrder]] = {}
        self._bans: dict[tuple[str, str], list[Order]] = {}
        for contract in contracts:
            for order in map(read_clause, contract.clauses):
                if order.ban:
                    self._bans.setdefault((contract.seat, order.action), []).append(order)
                else:
                    self._orders.setdefault(order.action, []).append(
                        SeatOrder(contract.seat, order)
                    )

    def act(self, action: str, saw: Mapping[str, float]) -> SeatOrder | None:
        """The first seat, and its first clause, that calls for this action on these readings.

        A clause that bans the action overrules every other clause of the same seat.
        """
        for act in self._orders.get(action, ()):
            if act.order.applies(saw) and not any(
                ban.applies(saw) for ban in self._bans.get((act.seat, action), ())
            ):
                return act
        return None


def amended(
    seat: str, clause: int, text: str, contracts: Mapping[str, Contract] = CONTRACTS
) -> dict[str, Contract]:
    """The desk's contracts with one clause reworded."""
    if seat not in contracts:
        raise InputError(f"There is no seat {seat!r}. The seats are: {', '.join(contracts)}.")
    changed = contracts[seat].amend(clause, text)
    read_clause(text)
    return {**contracts, seat: changed}
