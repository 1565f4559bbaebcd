"""Run the desk through its ten crises, with sound instruments or faulty ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bootcamp.court import Contract
from bootcamp.traces import Trace
from bootcamp.worlds.desk import ledger
from bootcamp.worlds.desk.day import Book, Day
from bootcamp.worlds.desk.feeds import market_readings
from bootcamp.worlds.desk.scenarios import Crisis, crises
from bootcamp.worlds.desk.seats import CONTRACTS, Seats
from bootcamp.worlds.desk.tape import average_true_range, candles, clean_ticks

OPENING_BOOK = 10_000


@dataclass(frozen=True, slots=True, repr=False)
class Campaign:
    """A trace for each crisis, every trade, and the result that the ledger `recorded` for each."""

    seed: int
    traces: tuple[Trace, ...]
    trades: tuple[ledger.Trade, ...]
    recorded: tuple[float, ...]
    book: float

    def trades_in(self, traces: Iterable[Trace]) -> list[ledger.Trade]:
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
    book = Book(OPENING_BOOK, ledger.misread_r if wrong_r else ledger.r_multiple)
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
