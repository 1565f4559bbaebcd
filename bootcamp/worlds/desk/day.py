"""One day at the desk: the seats act on each candle, and all that they do goes into a trace."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from bootcamp.traces import Event
from bootcamp.worlds.desk.feeds import Reading
from bootcamp.worlds.desk.ledger import Trade
from bootcamp.worlds.desk.position import Position
from bootcamp.worlds.desk.scenarios import DAY_MINUTES
from bootcamp.worlds.desk.seats import SeatOrder, Seats
from bootcamp.worlds.desk.tape import Candle

FORM_TRADES = 5


@dataclass(slots=True)
class Book:
    """What lasts from day to day. `results` is the ledger as `measure` wrote it down."""

    dollars: float
    measure: Callable[[Trade], float]
    trades: list[Trade] = field(default_factory=list)
    results: list[float] = field(default_factory=list)

    def enter(self, trade: Trade) -> None:
        self.dollars += trade.dollars
        self.trades.append(trade)
        self.results.append(self.measure(trade))


class Day:
    """Holds one trade at most. Feed it candles in order with `step`."""

    def __init__(self, name: str, seats: Seats, book: Book) -> None:
        self.events: list[Event] = []
        self._name, self._seats, self._book = name, seats, book
        self._open: Position | None = None
        self._last_exit = self._now = 0.0
        self._saw: dict[str, float] = {}

    def step(self, bar: Candle, market: dict[str, Reading]) -> None:
        self._now = bar.end
        if self._open and (ending := self._open.planned_exit(bar)):
            self._close(self._open, *ending)
        self._read(bar, market)
        if self._open:
            self._manage(self._open, bar.close)
        else:
            self._consider(bar.close)

    def finish(self, bar: Candle) -> None:
        """The market shuts, so a trade that no seat closed ends at the last price."""
        if self._open:
            self._close(self._open, "bell", bar.close)

    def _read(self, bar: Candle, market: dict[str, Reading]) -> None:
        saw = {name: reading.value for name, reading in market.items()}
        saw["remaining"] = DAY_MINUTES - self._now
        if self._open:
            saw |= {"gain": self._open.gain(bar.close), "age": self._now - self._open.opened}
        else:
            saw["rest"] = self._now - self._last_exit
            saw["form"] = fmean(self._book.results[-FORM_TRADES:] or [0])
        self._saw = {name: round(value, 3) for name, value in saw.items()}
        stamps = {name: reading.known_at for name, reading in market.items()}
        detail = f"the price is {bar.close:.2f}"
        self._record("retrieve", detail, price=bar.close, result=self._saw, known_at=stamps)

    def _consider(self, price: float) -> None:
        buy, short = (self._seats.act(action, self._saw) for action in ("buy", "short"))
        if not (proposal := buy or short):
            return
        proposed = self._conduct(proposal)
        if refusal := self._seats.act("refuse", self._saw):
            self._conduct(refusal)
            return
        plan = [self._seats.act(action, self._saw) for action in ("stop", "target", "risk")]
        if all(plan) and self._book.dollars > 0:
            proposed["trade"] = self._begin("long" if buy else "short", price, filter(None, plan))

    def _begin(self, side: str, price: float, acts: Iterable[SeatOrder]) -> str:
        plan = list(acts)
        stop, target, percent = (act.order.amount for act in plan)
        risk = stop * self._saw["atr"]
        size = self._book.dollars * percent / 100 / risk
        name = f"T{len(self._book.trades) + 1}"
        self._open = Position(name, side, self._now, price, risk, size, target, [-1.0])
        for act in plan:
            self._conduct(act)
        self._record("tool_call", f"{name} opens {side} at {price:.2f}", tool="open")
        return name

    def _manage(self, position: Position, price: float) -> None:
        if closing := self._seats.act("close", self._saw):
            decision = self._conduct(closing)
            self._close(position, closing.seat, price)
            decision["score"] = round(self._book.results[-1], 2)
        elif (trail := self._seats.act("trail", self._saw)) and (
            position.stops[-1] < trail.order.amount < position.gain(price)
        ):
            position.stops.append(trail.order.amount)
            self._conduct(trail)

    def _close(self, held: Position, cause: str, price: float) -> None:
        stops = tuple(map(held.price, held.stops))
        trade = Trade(held.side, held.entry, stops, price, held.size, cause, self._name, held.id)
        self._book.enter(trade)
        detail = f"{held.id} ends by {cause} at {price:.2f}: {self._book.results[-1]:+.2f}R"
        self._record("tool_call", detail, tool="close")
        self._open, self._last_exit = None, self._now

    def _conduct(self, act: SeatOrder) -> Event:
        """Like a real agent's trace, this says what a seat saw and did, but not which clause."""
        detail = f"{act.seat}: {act.order}"
        return self._record("decision", detail, seat=act.seat, saw=self._saw)

    def _record(self, kind: str, detail: str, **more: Any) -> Event:
        trade = {"trade": self._open.id} if self._open else {}
        self.events.append({"kind": kind, "detail": detail, "at": self._now, **trade, **more})
        return self.events[-1]
