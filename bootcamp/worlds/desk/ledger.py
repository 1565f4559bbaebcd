"""The ledger: finished trades, each measured in R, the risk that it was opened with."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from bootcamp.tables import Columns, read_rows

DIRECTION = {"long": 1, "short": -1}


@dataclass(frozen=True, slots=True)
class Trade:
    """One bet. `stops` lists each place that its stop has been, the original first.

    `cause` is what ended it: `stop`, `target`, or the seat that chose to close it.
    """

    side: str
    entry: float
    stops: Sequence[float]
    exit: float
    size: float = 1
    cause: str = "unknown"
    run: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        if self.side not in DIRECTION:
            raise InputError(f"A trade's side is 'long' or 'short', not {self.side!r}.")
        if not all(map(math.isfinite, (self.entry, self.exit, self.size, *self.stops))):
            raise InputError("A trade's prices and size must be finite numbers.")
        if self.size <= 0:
            raise InputError("A trade's size must be above 0: its side gives the direction.")
        if not self.stops or DIRECTION[self.side] * (self.entry - self.stops[0]) <= 0:
            where = "below" if self.side == "long" else "above"
            raise InputError(
                f"A {self.side} trade needs an original stop {where} its entry, or it has no R. "
                "Was the stop overwritten when it moved?"
            )

    @property
    def gain(self) -> float:
        """How far the price moved in the trade's favour."""
        return DIRECTION[self.side] * (self.exit - self.entry)

    @property
    def dollars(self) -> float:
        return self.gain * self.size


@dataclass(frozen=True, slots=True)
class Share:
    """How many trades one cause ended, and their total result."""

    cause: str
    trades: int
    total_r: float


def r_multiple(trade: Trade) -> float:
    """The gain, divided by the distance from the entry to the original stop."""
    return trade.gain / abs(trade.entry - trade.stops[0])


def misread_r(trade: Trade) -> float:
    """A wrong R, for chapter 14. It measures risk from the last stop, and gives 0 for no risk."""
    risk = abs(trade.entry - trade.stops[-1])
    return trade.gain / risk if risk else 0.0


def total_r(trades: Iterable[Trade]) -> float:
    """The sum of the trades' results, in R."""
    return math.fsum(map(r_multiple, trades))


def by_cause(trades: Iterable[Trade]) -> list[Share]:
    """The ledger split by cause of exit, with the costliest first."""
    groups: dict[str, list[Trade]] = {}
    for trade in trades:
        groups.setdefault(trade.cause, []).append(trade)
    shares = (Share(cause, len(group), total_r(group)) for cause, group in groups.items())
    return sorted(shares, key=lambda share: (share.total_r, share.cause))


def read_ledger(path: str | Path) -> list[Trade]:
    """Trades from a CSV file with `side`, `entry`, `original_stop` and `exit`.

    `final_stop`, `size`, `cause`, `run` and `id` are read where they are filled in.
    """
    optional = ("final_stop", "size", "cause", "run", "id")
    return read_rows(path, Columns(("side", "entry", "original_stop", "exit"), optional), _trade)


def _trade(row: dict[str, str]) -> Trade:
    stops = [row["original_stop"], *filter(None, [row.get("final_stop", "")])]
    labels: dict[str, Any] = {k: row[k] for k in ("cause", "run", "id") if row.get(k)}
    return Trade(
        side=row["side"].lower(),
        entry=float(row["entry"]),
        stops=tuple(map(float, stops)),
        exit=float(row["exit"]),
        size=float(row.get("size", "") or 1),
        **labels,
    )
