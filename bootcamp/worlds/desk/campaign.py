"""Run the desk through its ten crises, and record all that the seats do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from statistics import fmean
from typing import Any

from bootcamp.court import Contract
from bootcamp.errors import InputError
from bootcamp.traces import Event, Trace
from bootcamp.worlds.desk.clauses import read_clause
from bootcamp.worlds.desk.ledger import DIRECTION, Trade, misread_r, r_multiple, total_r
from bootcamp.worlds.desk.scenarios import Moment, moments
from bootcamp.worlds.desk.seats import CONTRACTS, SeatOrder, Seats
from bootcamp.worlds.desk.tape import Candle

OPENING_BOOK = 10_000
FORM_TRADES = 5


@dataclass(slots=True)
class Position:
    """A trade that is still open. `stops` and `target` are in R from the entry.

    `risk` is the distance from the entry to the original stop, in dollars.
    """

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
        worst, best = self.gain(bar.low), self.gain(bar.high)
        if self.side == "short":
            worst, best = best, worst
        if opening <= stop or opening >= self.target:
            return "stop" if opening <= stop else "target", bar.open
        if worst <= stop:
            return "stop", self.price(stop)
        return ("target", self.price(self.target)) if best >= self.target else None

    def left_alone(self, later: Iterable[Moment], price: float) -> float:
        """What the trade would make, in R, if it ran to its stop, its target or the day's end."""
        for bar, _, _ in later:
            if ending := self.planned_exit(bar):
                return self.gain(ending[1])
            price = bar.close
        return self.gain(price)


@dataclass(slots=True)
class Book:
    """The account and its ledger. `results` holds what `measure` made of each trade."""

    dollars: float
    measure: Callable[[Trade], float]
    trades: list[Trade] = field(default_factory=list)
    results: list[float] = field(default_factory=list)
    form: float = 0.0

    def enter(self, trade: Trade) -> None:
        self.dollars += trade.dollars
        self.trades.append(trade)
        self.results.append(self.measure(trade))
        self.form = round(fmean(self.results[-FORM_TRADES:]), 3)


class Day:
    """One day of trading, with at most one trade open at a time.

    If it is not `traced`, it fills the book alone, and its trace is empty.
    """

    def __init__(self, name: str, seats: Seats, book: Book, traced: bool = True) -> None:
        self.events: list[Event] = []
        self._name, self._seats, self._book, self._traced = name, seats, book, traced
        self._open: Position | None = None
        self._last_exit = self._now = 0.0
        self._saw: dict[str, float] = {}

    def trade(self, day: Sequence[Moment]) -> Trace:
        """Let the seats act at each moment. A trade that is still open ends at the last price."""
        for passed, (bar, values, known_at) in enumerate(day, 1):
            self._now = now = bar.end
            if self._open and (ending := self._open.planned_exit(bar)):
                self._close(self._open, *ending)
            self._saw = saw = values.copy()
            saw["rest"], saw["form"] = now - self._last_exit, self._book.form
            if held := self._open:
                saw["gain"], saw["age"] = round(held.gain(bar.close), 3), now - held.opened
            if self._traced:
                self._record_read(bar.close, known_at)
            if held:
                self._manage(held, bar.close, islice(day, passed, None))
            else:
                self._consider(bar.close)
        if self._open:
            self._close(self._open, "bell", day[-1].bar.close)
        return Trace(self._name, tuple(self.events))

    def _record_read(self, price: float, known_at: dict[str, float]) -> None:
        detail, stamps = f"the price is {price:.2f}", dict(known_at)
        self._record("retrieve", detail, price=price, result=self._saw, known_at=stamps)

    def _consider(self, price: float) -> None:
        buy = self._seats.act("buy", self._saw)
        if not (proposal := buy or self._seats.act("short", self._saw)):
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

    def _manage(self, position: Position, price: float, later: Iterable[Moment]) -> None:
        if closing := self._seats.act("close", self._saw):
            decision = self._conduct(closing)
            self._close(position, closing.seat, price)
            # A close that locks in a small win can cost more than one that takes a loss. So its
            # score compares it with not closing. Only the court sees this; no seat reads it.
            decision["score"] = round(position.gain(price) - position.left_alone(later, price), 2)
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
        """Record what a seat saw and did. As in a real trace, the clause is not named."""
        if not self._traced:
            return {}
        detail = f"{act.seat}: {act.order}"
        return self._record("decision", detail, seat=act.seat, saw=self._saw)

    def _record(self, kind: str, detail: str, **more: Any) -> Event:
        if not self._traced:
            return {}
        trade = {"trade": self._open.id} if self._open else {}
        self.events.append({"kind": kind, "detail": detail, "at": self._now, **trade, **more})
        return self.events[-1]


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
    """Trade the ten days. The seed fixes the prices, and each option breaks one instrument."""
    seats = Seats(contracts.values())
    book = Book(OPENING_BOOK, misread_r if wrong_r else r_multiple)
    days = moments(seed, dirty_tape, leaky_feeds)
    traces = tuple(Day(name, seats, book).trade(day) for name, day in days.items())
    return Campaign(seed, traces, tuple(book.trades), tuple(book.results), book.dollars)


def gains(
    after: Mapping[str, Contract], seeds: Iterable[int], before: Mapping[str, Contract] = CONTRACTS
) -> list[float]:
    """On each seed, how many more R the desk makes with the contracts `after` than `before`."""
    old, new = tuple(before.values()), tuple(after.values())
    return [round(_total(new, seed) - _total(old, seed), 2) for seed in seeds]


@lru_cache(maxsize=4096)
def _total(contracts: tuple[Contract, ...], seed: int) -> float:
    seats, book = Seats(contracts), Book(OPENING_BOOK, r_multiple)
    for name, day in moments(seed, False, False).items():
        Day(name, seats, book, traced=False).trade(day)
    return total_r(book.trades)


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
    """For the seats that only close trades, each clause as the conditions that the seat reads."""
    orders = {seat: list(map(read_clause, terms.clauses)) for seat, terms in contracts.items()}
    return {
        seat: [list(map(tuple, order.conditions)) for order in own]
        for seat, own in orders.items()
        if all(order.action == "close" and not order.ban for order in own)
    }
