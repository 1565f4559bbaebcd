"""Ticks, candles and the average true range."""

from collections.abc import Sequence
from typing import Any

from bootcamp.views import style
from bootcamp.views.blocks import View, note
from bootcamp.views.charts import INK, chart
from bootcamp.worlds.desk import Candle, Tick, average_true_range, candles, clean_ticks
from bootcamp.worlds.desk.tape import CANDLE_MINUTES


def ticks_chart(ticks: Sequence[Tick]) -> View:
    """Some ticks, beside the candles that sum them up."""

    def draw(axes: Any) -> None:
        left, right = axes
        left.plot([t.time for t in ticks], [t.price for t in ticks], ".", color=style.BLUE)
        left.set(title="ticks: one dot for each report", xlabel="minute", ylabel="price, $")
        _draw_candles(right, candles(ticks), width=9)
        right.set(title="candles: five minutes each", xlabel="minute")
        right.set(xlim=left.get_xlim(), ylim=left.get_ylim())

    return chart(draw, "Ticks, and the candles made from them.", size=(7.5, 2.6), grid=(1, 2))


def tape_chart(raw: Sequence[Tick], cleaned: Sequence[Tick] | None = None) -> View:
    """Candles above their average true range: as the ticks came, and once they are cleaned."""
    if cleaned is not None and not cleaned:
        return note("No tick is left after cleaning, so there is nothing to draw.", style.ORANGE)
    tapes = {"as it came": raw, "cleaned": clean_ticks(raw) if cleaned is None else cleaned}
    made = {f"{name}: {len(ticks)} ticks": candles(ticks) for name, ticks in tapes.items()}

    def draw(axes: Any) -> None:
        for (top, bottom), (title, bars) in zip(axes.T, made.items(), strict=True):
            _draw_candles(top, bars, width=2)
            top.set(title=title, ylabel="price, $")
            bottom.plot([bar.end for bar in bars], average_true_range(bars), color=style.PURPLE)
            bottom.set(
                xlabel="minute", ylabel="usual move (ATR), $", xlim=top.get_xlim(), ylim=(0, None)
            )

    description = "A day's candles and average true range, before and after cleaning."
    return chart(draw, description, size=(7.5, 3.8), grid=(2, 2))


def daily_chart(ticks: Sequence[Tick], title: str) -> View:
    """Prices read from dated rows, with the lowest one labelled."""

    def draw(ax: Any) -> None:
        import numpy as np

        days = np.array([round(tick.time) for tick in ticks], dtype="datetime64[m]")
        prices = [tick.price for tick in ticks]
        low = prices.index(min(prices))
        label = f"{prices[low]:.2f} on {days[low].astype('datetime64[D]')}"
        ax.plot(days, prices, linewidth=0.8)
        ax.axhline(0, color=INK, linewidth=0.5)
        ax.annotate(
            label, (days[low], prices[low]), (-6, 0), textcoords="offset points", ha="right"
        )
        ax.set(title=title, ylabel="price, $")

    return chart(draw, title)


def _draw_candles(ax: Any, bars: Sequence[Candle], width: float) -> None:
    ends, opens, highs, lows, closes = zip(*bars, strict=True)
    middles = [end - CANDLE_MINUTES / 2 for end in ends]
    colours = [style.GREEN if bar.close >= bar.open else style.RED for bar in bars]
    ax.vlines(middles, lows, highs, color=INK, linewidth=0.6)
    ax.vlines(middles, opens, closes, color=colours, linewidth=width)
