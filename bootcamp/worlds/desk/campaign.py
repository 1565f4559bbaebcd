"""Run the desk through its ten crises, and record all that the seats do."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from bootcamp.court import Contract
from bootcamp.errors import InputError
from bootcamp.traces import Event, Trace
from bootcamp.worlds.desk.ledger import DIRECTION, Trade, misread_r, r_multiple
from bootcamp.worlds.desk.scenarios import DAY_MINUTES, Crisis, Reading, crises, market_readings
from bootcamp.worlds.desk.seats import CONTRACTS, SeatOrder, Seats, read_clause
from bootcamp.worlds.desk.tape import Candle, average_true_range, candles, clean_ticks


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


OPENING_BOOK = 10_000


@dataclass(frozen=True, slots=True, repr=False)
class Campaign:
    """A trace for each crisis, every trade, and the result that the ledger `recorded` for each."""

    seed: int
    traces: tuple[Trace, ...]
    trades: tuple[Trade, ...]
    recorded: tuple[float, ...]
    book: float

    def trades_in(self, traces: Iterable[Trace]) -> list[Trade]:
        """The trades made during these runs."""
        runs = {trace.id for trace in traces}
        return [trade for trade in self.trades if trade.run in runs]

    def __repr__(self) -> str:
        return (
            f"{len(self.traces)} crises, {len(self.trades)} trades. The ledger says "
            f"{sum(self.recorded):+.1f}R. "
            f"The book went from ${OPENING_BOOK:,} to ${self.book:,.0f}."
        )


def run_desk(
    contracts: Mapping[str, Contract] = CONTRACTS,
    seed: int = 0,
    *,
    wrong_r: bool = False,
    dirty_tape: bool = False,
    leaky_feeds: bool = False,
) -> Campaign:
    """The seed fixes the market, so two runs on one seed differ only by what you changed."""
    seats = Seats(contracts.values())
    book = Book(OPENING_BOOK, misread_r if wrong_r else r_multiple)
    traces = tuple(_trade(day, seats, book, dirty_tape, leaky_feeds) for day in crises(seed))
    return Campaign(seed, traces, tuple(book.trades), tuple(book.results), book.dollars)


def _trade(crisis: Crisis, seats: Seats, book: Book, dirty: bool, leaky: bool) -> Trace:
    bars = candles(crisis.ticks if dirty else clean_ticks(crisis.ticks))
    day, flawed = Day(crisis.name, seats, book), crisis.flawed_feed if leaky else ""
    for position, atr in enumerate(average_true_range(bars)):
        if atr:
            day.step(bars[position], market_readings(crisis, bars, position, atr, flawed))
    day.finish(bars[-1])
    return Trace(crisis.name, tuple(day.events))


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
