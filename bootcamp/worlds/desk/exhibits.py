"""Parts of a campaign's record, cut out as plain data."""

from collections.abc import Mapping
from typing import Any

from bootcamp.court import Contract
from bootcamp.errors import InputError
from bootcamp.traces import Trace
from bootcamp.worlds.desk.campaign import Campaign
from bootcamp.worlds.desk.clauses import read_clause
from bootcamp.worlds.desk.ledger import r_multiple


def story(campaign: Campaign, trade: str) -> Trace:
    """What the seats did about one trade, without the price readings in between."""
    events = (event for trace in campaign.traces for event in trace if event["kind"] != "retrieve")
    if not (own := tuple(event for event in events if event.get("trade") == trade)):
        raise InputError(f"There is no trade {trade!r}. They are T1 to T{len(campaign.trades)}.")
    return Trace(trade, own)


def exits(campaign: Campaign) -> list[dict[str, Any]]:
    """For each trade, its result `r`, the `seat` that closed it if one did, and what that `saw`."""
    closings = {e["trade"]: e for trace in campaign.traces for e in trace if "score" in e}
    rows = ((trade, closings.get(trade.id, {})) for trade in campaign.trades)
    return [{"seat": e.get("seat"), "r": r_multiple(t), "saw": e.get("saw", {})} for t, e in rows]


def closing_clauses(contracts: Mapping[str, Contract]) -> dict[str, list[list[tuple[Any, ...]]]]:
    """For the seats whose only job is to close trades, each clause as its list of conditions."""
    orders = {seat: list(map(read_clause, terms.clauses)) for seat, terms in contracts.items()}
    return {
        seat: [list(map(tuple, order.conditions)) for order in own]
        for seat, own in orders.items()
        if all(order.action == "close" for order in own)
    }
