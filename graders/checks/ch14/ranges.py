"""ch14-e5, homework: the average true range."""

from collections.abc import Sequence
from typing import Any

from bootcamp.worlds.desk import tape
from graders.rules import Answer, Draw, Exercise, close


class Candles(Draw):
    def case(self, gaps: Sequence[int], period: int) -> tuple[Any, float | None]:
        """A candle for each gap, which is how far it lies wholly above or below the last close."""
        bars, spans, last = [], [], self.randint(200, 400)
        for gap, height in zip(gaps, self.sample(range(4, 80, 4), len(gaps)), strict=True):
            low = last + gap if gap > 0 else last + gap - height if gap else last - height // 2
            last = low + height // 4
            bars.append({"high": low + height, "low": low, "close": last})
            spans.append(height + abs(gap))
        return (bars, period), sum(spans[-period:]) / period if len(bars) >= period else None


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
        (draw.case([0] * count, count) for count in (1, 2, 3, 5)),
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
    latest_atr.expect(
        (draw.case([0, gap], period) for gap in (jump, -jump) for period in (2, 1)),
        why="A jump between two candles is movement too, though neither candle shows it.",
        hint="Work out the true ranges before you cut the list down to the window.",
        equal=close,
    )


@ranges.rule(needs=heights)
def too_few(latest_atr: Answer, draw: Candles) -> None:
    """With fewer than `period` candles, the result is None."""
    latest_atr.expect(
        (draw.case([0] * count, period) for count, period in ((0, 1), (1, 2), (3, 14))),
        why="An average of three candles would pass for an average of fourteen.",
        hint="Count the candles first.",
    )
