"""A trading desk on simulated prices. It is a teaching example, and says nothing about markets."""

from bootcamp.worlds.desk.campaign import Campaign, closing_clauses, exits, gains, run_desk, story
from bootcamp.worlds.desk.clauses import ORDERS, READINGS, VAGUE
from bootcamp.worlds.desk.examiner import FakeExaminer
from bootcamp.worlds.desk.ledger import (
    Share,
    Trade,
    by_cause,
    misread_r,
    r_multiple,
    read_ledger,
    total_r,
)
from bootcamp.worlds.desk.scenarios import Crisis, crises
from bootcamp.worlds.desk.seats import CONTRACTS, amended
from bootcamp.worlds.desk.tape import (
    Candle,
    Tick,
    average_true_range,
    candles,
    clean_ticks,
    is_bad,
    read_ticks,
)

__all__ = [
    "CONTRACTS",
    "ORDERS",
    "READINGS",
    "VAGUE",
    "Campaign",
    "Candle",
    "Crisis",
    "FakeExaminer",
    "Share",
    "Tick",
    "Trade",
    "amended",
    "average_true_range",
    "by_cause",
    "candles",
    "clean_ticks",
    "closing_clauses",
    "crises",
    "exits",
    "gains",
    "is_bad",
    "misread_r",
    "r_multiple",
    "read_ledger",
    "read_ticks",
    "run_desk",
    "story",
    "total_r",
]
