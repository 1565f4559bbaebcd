"""A trade that is still open."""

from dataclasses import dataclass

from bootcamp.worlds.desk.ledger import DIRECTION
from bootcamp.worlds.desk.tape import Candle


@dataclass(slots=True)
class Position:
    """`risk` is the distance to the original stop. `stops` and `target` are in R from the entry."""

    id: str
    side: str
    opened: float
    entry: float
    risk: float
    size: float
    target: float
    stops: list[float]

    def price(self, r: float) -> float:
        """The price at which the trade has made `r`."""
        return self.entry + DIRECTION[self.side] * r * self.risk

    def gain(self, price: float) -> float:
        """What the trade has made at `price`, in R."""
        return DIRECTION[self.side] * (price - self.entry) / self.risk

    def planned_exit(self, bar: Candle) -> tuple[str, float] | None:
        """The cause and price, if this candle reaches the stop or the target.

        A candle that opens beyond a level ends the trade at its open. One that reaches both levels
        hides which came first, so it counts as the stop.
        """
        stop, opening = self.stops[-1], self.gain(bar.open)
        worst, best = sorted((self.gain(bar.low), self.gain(bar.high)))
        if opening <= stop or opening >= self.target:
            return "stop" if opening <= stop else "target", bar.open
        if worst <= stop:
            return "stop", self.price(stop)
        return ("target", self.price(self.target)) if best >= self.target else None
