"""ch14-e5, homework: the average true range."""

import math
from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import Any

from bootcamp.worlds.desk import tape
from graders.rules import Answer, Contract, Draw, Exercise, close

_PRICES = (
    (0, 1, 3, 8),
    (-7, -2, 0, 5),
    (-40, -37.5, -31, -9),
    (8, 9, 10, 12, 100),
    (0, 0.125, 0.375, 0.75),
    (61.04, 61.13, 61.49, 62.27),
    (0, 60, 61, 9000),
    (-0.5, 1, 2, 2.75),
    (9.25, 10, 11, 12.5),
    (7,),
    (-3, -1, -0.5, 0),
    (1.0051, 1.0149, 1.02501, 1.104999),
    (1_000_000.03, 1_000_000.1, 1_000_000.47),
)
# Rounding these prices, and not the result, loses the whole range.
_FINE = {"high": 1.0149, "low": 1.0051, "close": 1.01}
_OTHER_KEYS: tuple[list[str], ...] = ([], [], [], ["open"], ["volume"])


class Candles(Draw):
    def case(self, gaps: Sequence[int], period: int, start: int = 300) -> tuple[Any, float | None]:
        """A candle for each gap, which is how far it lies wholly above or below the last close."""
        bars, spans, last = [], [], start
        for gap, height in zip(gaps, self.sample(range(5, 100, 4), len(gaps)), strict=True):
            low = last + gap if gap > 0 else last + gap - height if gap else last - height // 2
            last = low + height // 4
            bars.append({"high": low + height, "low": low, "close": last})
            spans.append(height + abs(gap))
        return (bars, period), sum(spans[-period:]) / period if len(bars) >= period else None

    def any_candles(self, size: int) -> tuple[list[dict[str, Any]], int]:
        """Candles on a few prices, so that many are flat, equal, or closed at an end or at 0."""
        prices, bars = self.choice(_PRICES), list[dict[str, Any]]()
        keys = self.shuffled(["high", "low", "close", *self.choice(_OTHER_KEYS)])
        # Closes may be whole numbers where the highs and lows are not.
        closes = prices if self.chance(0.6) else prices[1:3] or prices
        whole = self.choice([(), (), (), ("high",), ("low",), ("high", "low")])
        size = self.randint(15, 25) if size == 12 else size
        for _ in range(size):
            last = self.choice(closes)
            low, first, high = sorted([last, *self.choices(prices, k=2)])
            high = math.ceil(high) if "high" in whole else high
            low = math.floor(low) if "low" in whole else low
            bar = {"open": first, "high": high, "low": low, "close": last, "volume": None}
            bars.append(
                self.choice(bars) if bars and self.chance(0.1) else {k: bar[k] for k in keys}
            )
        periods = [1, 2, size - 2, size - 1, size, size + 1]
        if size > tape.ATR_CANDLES:
            periods = [3, tape.ATR_CANDLES, size - 2, size - 1, size, self.randint(15, size)]
        return bars, max(1, self.choice(periods))


def _latest_atr(bars: list[dict[str, float]], period: int) -> float | None:
    made = [tape.candle_of(0, [bar["high"], bar["low"], bar["close"]]) for bar in bars]
    return tape.average_true_range(made, period)[-1] if made else None


def _through(closes: Sequence[float], period: int) -> tuple[Any, float]:
    """Candles of no height, so that each true range is the step from one close to the next."""
    steps = [0, *(abs(after - before) for before, after in pairwise(closes))]
    bars = [{"high": price, "low": price, "close": price} for price in closes]
    return (bars, period), sum(steps[-period:]) / period


ranges = Exercise(
    id="ch14-e5",
    title="Compute the average true range",
    variable="latest_atr",
    parameters=["bars", "period"],
    required=False,
    draw=Candles,
    forbids=[tape],
    hints=[
        "Make a list of every candle's true range first. Then average the end of that list.",
        "The top of a true range is the greater of the high and the previous close. The bottom?",
    ],
)


@ranges.rule()
def heights(latest_atr: Answer, draw: Candles) -> None:
    """With no gaps, it is the mean of high minus low."""
    latest_atr.expect(
        [draw.case([0] * count, count, start) for count in (1, 2, 3, 5) for start in (300, -50)]
        + [_through([price], 1) for price in (0, 7)]
        + [(([_FINE], 1), _FINE["high"] - _FINE["low"])],
        why="The planner sets each stop from this number.",
        hint="Exactly `period` candles are enough, and the first has no close before it.",
        equal=close,
    )


@ranges.rule(needs=heights)
def window(latest_atr: Answer, draw: Candles) -> None:
    """Only the last `period` candles are averaged."""
    latest_atr.expect(
        (draw.case([0] * count, period) for count, period in ((2, 1), (4, 2), (9, 3), (18, 14))),
        why="A bad tick must leave the average once it is `period` candles old.",
        hint="Which end of the list is the latest?",
        equal=close,
    )


@ranges.rule(needs=heights)
def gaps(latest_atr: Answer, draw: Candles) -> None:
    """A true range reaches back to the previous close, even one from outside the window."""
    jump = draw.randint(5, 40)
    cases = [draw.case([0, gap], period) for gap in (jump, -jump) for period in (2, 1)]
    cases += [draw.case([0, jump, -1, 2, -jump], period, start=0) for period in (2, 3, 5)]
    paths = ([0, 3], [0, -3], [5, 0, 2.5], [2, 2, 5, 9, 9], [1, 4, 1, 4, 1], [-4, -1, -7, 0.5])
    cases += [_through(path, period) for path in paths for period in (2, len(path))]
    cases += [_through([900, *[0] * (period - 2), 50], period) for period in (17, 257)]
    # Whole highs and lows, and a close that is not whole, before a gap each way.
    for first, second in permutations([(2, 1, 1.5), (5, 4, 4.5)]):
        bars = [dict(zip(("high", "low", "close"), bar, strict=True)) for bar in (first, second)]
        cases.append(((bars, 1), 3.5))
    latest_atr.expect(
        cases,
        why="A jump between two candles is movement too, though neither candle shows it.",
        hint="Work out the true ranges before you cut the list down to the window.",
        equal=close,
    )


@ranges.rule(needs=heights)
def too_few(latest_atr: Answer, draw: Candles) -> None:
    """With fewer than `period` candles, the result is None."""
    latest_atr.expect(
        (
            draw.case([0] * count, period)
            for count, period in ((0, 1), (0, 3), (1, 2), (3, 4), (3, 5), (3, 300))
        ),
        why="An average of three candles would pass for an average of fourteen.",
        hint="Count the candles first.",
    )


ranges.set_contract(Contract(Candles.any_candles, reference=_latest_atr, equal=close, count=100))
