"""Prices, backtests, and what a loop's strategies do on years that it never saw."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bootcamp.optimisers import Inspection, Measurements, Round
from bootcamp.views import style
from bootcamp.views.blocks import View, note, stacked, table
from bootcamp.views.charts import INK, chart
from bootcamp.worlds.market import ACCOUNT, Backtest, Prices, Strategy, backtest

# A log scale has no zero, so a ruined account is drawn along this floor.
FLOOR = 10


def price_chart(prices: Prices, title: str = "") -> View:
    """The price, with the bear years shaded and named."""

    def draw(ax: Any) -> None:
        first = prices.spans[prices.years[0]].start
        ax.plot(prices.dates[first:], prices.closes[first:], linewidth=1)
        for year, span in prices.spans.items():
            begins, ends = prices.dates[span.start], prices.dates[span.stop]
            if prices.regime(year) == "bear":
                ax.axvspan(begins, ends, color=style.RED, alpha=0.12, linewidth=0)
            middle, place = begins + (ends - begins) / 2, ax.get_xaxis_transform()
            ax.text(middle, 1.02, prices.regime(year), transform=place, ha="center")
        ax.set(ylabel=f"{title} price, $".strip())

    return chart(draw, repr(prices))


def results_table(results: Mapping[str, Measurements], caption: str = "") -> View:
    """Backtests' measurements, with their units."""
    rows = (
        {
            "": name,
            "average return": f"{measured['average_return']:,.0f}%",
            "drawdown": f"{measured['drawdown']:.1f}%",
            "final balance": f"${measured['final_balance']:,.0f}",
        }
        for name, measured in results.items()
    )
    return table(rows, caption)


def balance_chart(results: Mapping[str, Backtest]) -> View:
    """Each strategy's account from day to day, above a table of its measurements."""

    def draw(ax: Any) -> None:
        for name, result in results.items():
            ax.plot(result.dates, result.balances.clip(FLOOR), linewidth=1.2, label=name)
        ax.axhline(next(iter(results.values())).balances[0], color=INK, lw=0.6, linestyle=":")
        _dollars(ax)
        ax.figure.legend(loc="outside upper center", ncols=min(3, len(results)))

    picture = chart(draw, "The account's balance under: " + "; ".join(results))
    return stacked(picture, results_table({n: r.measurements() for n, r in results.items()}))


def compare_strategies(strategies: Mapping[str, Mapping[str, Any]], prices: Prices) -> View:
    """Named settings, each backtested on the same years."""
    results = {name: backtest(Strategy.of(each), prices) for name, each in strategies.items()}
    return balance_chart(results)


def reserved_chart(loops: Mapping[str, Sequence[Round]], reserved: Prices) -> View:
    """For each round, the average return that the loop sought, and the balance on unseen years."""

    def draw(axes: Any) -> None:
        for (name, rounds), marker in zip(loops.items(), "os^D" * len(loops), strict=False):
            kept = [(each, Strategy.of(each.candidate)) for each in rounds if each.candidate]
            numbers = [each.number for each, _ in kept]
            averages = [each.verdict.measurements["average_return"] for each, _ in kept]
            balances = [max(FLOOR, backtest(rule, reserved).balances[-1]) for _, rule in kept]
            for ax, values in zip(axes, (averages, balances), strict=True):
                ax.plot(numbers, values, marker=marker, label=name, fillstyle="none")
                ax.set(xlabel="round", xticks=numbers)
        axes[0].set(title="Development years: average return", ylabel="%", ylim=(0, None))
        axes[0].legend()
        axes[1].set(title=f"Reserved years: what ${ACCOUNT:,} becomes")
        axes[1].axhline(ACCOUNT, color=INK, linewidth=0.6, linestyle=":")
        _dollars(axes[1])

    description = "By round: average return on development years, and balance on reserved years."
    return chart(draw, description, size=(7.5, 3), grid=(1, 2))


def monitoring_chart(
    settings: Mapping[str, Any], prices: Prices, inspections: Sequence[Inspection]
) -> View:
    """An account that stops at the first alarm, beside one that nobody watches."""
    result, last = backtest(Strategy.of(settings), prices), inspections[-1]
    stops = np.searchsorted(
        result.dates.astype("datetime64[M]"), np.datetime64(last.period), "right"
    )
    watched = np.where(
        np.arange(len(result.dates)) < stops, result.balances, result.balances[stops - 1]
    )
    ends = f"monitored: ${watched[-1]:,.0f}", f"not monitored: ${result.balances[-1]:,.0f}"

    def draw(ax: Any) -> None:
        ax.plot(result.dates, result.balances, color=style.GREY, linewidth=1, label=ends[1])
        ax.plot(result.dates, watched, color=style.BLUE, linewidth=1.2, label=ends[0])
        if last.failed_gates:
            ax.axvline(result.dates[stops - 1], color=style.RED, linestyle="--", label="alarm")
        ax.set(ylabel="balance", ylim=(0, None))
        ax.yaxis.set_major_formatter(lambda y, _: f"${y:,.0f}")
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)

    picture = chart(draw, f"The final balance. {'; '.join(ends)}.")
    if not last.failed_gates:
        return stacked(picture, note(f"No alarm in {len(inspections)} months.", style.GREEN))
    return stacked(
        picture, note(f"Alarm in {last.period}: {'; '.join(last.failed_gates)}.", style.RED)
    )


def _dollars(ax: Any) -> None:
    from matplotlib.ticker import LogLocator

    ax.set(yscale="log", ylabel="balance (log scale)")
    low, high = ax.get_ylim()
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    ax.yaxis.set_major_formatter(lambda y, _: f"${y:,.0f}" + " or less" * int(y == FLOOR))
    ax.minorticks_off()
