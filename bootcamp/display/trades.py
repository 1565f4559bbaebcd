"""Single trades, and ledgers of them."""

from collections.abc import Sequence
from itertools import accumulate
from numbers import Real
from typing import Any

from bootcamp.errors import InputError
from bootcamp.views import style
from bootcamp.views.blocks import View
from bootcamp.views.charts import INK, chart, panels
from bootcamp.worlds.desk import Campaign, Trade, by_cause, r_multiple


def trade_chart(*trades: Trade) -> View:
    """A sketch of each trade: its entry, its stops and its exit. Its first risk, 1R, is shaded."""

    def draw(axes: Any) -> None:
        for ax, trade in zip(panels(axes), trades, strict=True):
            _draw_trade(ax, trade)

    described = "; ".join(f"{t.side} from {t.entry:g} to {t.exit:g}" for t in trades)
    return chart(draw, f"Trades: {described}.", size=(7.5, 3), grid=(1, len(trades)))


def day_chart(campaign: Campaign, crisis: str, label: str = "") -> View:
    """One day's price, with a line for each trade. A `label`, such as "Before", leads the title."""
    traces = {trace.id: trace for trace in campaign.traces}
    if crisis not in traces:
        raise InputError(f"There is no crisis {crisis!r}. Choose from: {', '.join(traces)}.")

    title = f"{label}: {crisis}" if label else crisis

    def draw(ax: Any) -> None:
        reads, calls = (traces[crisis].of_kind(kind) for kind in ("retrieve", "tool_call"))
        ax.plot([e["at"] for e in reads], [e["price"] for e in reads], color=style.GREY, lw=1)
        for trade in campaign.trades_in([traces[crisis]]):
            opened, closed = (e["at"] for e in calls if e["trade"] == trade.id)
            colour = style.GREEN if trade.gain > 0 else style.RED
            key = f"{trade.id} {trade.side}, {r_multiple(trade):+.2f}R by {trade.cause}"
            ax.plot([opened, closed], [trade.entry, trade.exit], ".-", color=colour, label=key)
            ax.annotate(
                trade.id, (opened, trade.entry), (-3, 5), textcoords="offset points", ha="right"
            )
        ax.set(title=title, xlabel="minute", ylabel="price, $")
        ax.margins(y=0.12)
        if calls:
            ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    return chart(draw, f"{title}. The price and the trades.", size=(7.5, 2.8))


def ledger_chart(campaign: Campaign) -> View:
    """What each trade made, beside what the ledger recorded."""

    if not all(isinstance(result, Real) for result in campaign.recorded):
        raise InputError("Each of these trades has a result, so each needs a number.")

    def draw(ax: Any) -> None:
        numbers = range(1, len(campaign.trades) + 1)
        truth = [r_multiple(trade) for trade in campaign.trades]
        ax.bar(numbers, truth, color=style.BLUE, label="what it made")
        ax.scatter(numbers, campaign.recorded, marker="x", color=style.ORANGE, label="recorded")
        ax.axhline(0, color=INK, linewidth=0.5)
        ax.set(xlabel="trade", ylabel="result, R")
        ax.figure.legend(loc="outside upper center", ncols=2)

    return chart(draw, "Each trade's true result, and the one in the ledger.")


def cause_chart(trades: Sequence[Trade]) -> View:
    """The ledger's total, split by what ended each trade."""
    shares = by_cause(trades)

    def draw(ax: Any) -> None:
        names = [f"{share.cause} ({share.trades})" for share in shares]
        colours = [style.RED if share.total_r < 0 else style.GREEN for share in shares]
        bars = ax.barh(names, [share.total_r for share in shares], color=colours)
        ax.bar_label(bars, fmt="{:+.1f}R", padding=3)
        ax.axvline(0, color=INK, linewidth=0.5)
        ax.set(xlabel="total result, R", ylabel="cause (trades)")
        ax.margins(x=0.15)
        ax.invert_yaxis()

    described = ", ".join(f"{s.cause}: {s.trades} trades, {s.total_r:+.1f}R" for s in shares)
    return chart(draw, f"By cause of exit. {described}.", size=(7, 2.2))


def running_total_chart(campaigns: dict[str, Campaign]) -> View:
    """Each campaign's ledger, added up trade by trade."""

    def draw(ax: Any) -> None:
        for position, (name, campaign) in enumerate(campaigns.items()):
            totals = [0, *accumulate(campaign.recorded)]
            ax.plot(totals, "-" if position else "--", label=f"{name}: {totals[-1]:+.1f}R")
        ax.set(xlabel="trades", ylabel="the ledger's running total, R")
        ax.legend()

    return chart(draw, f"The ledger's running total for: {', '.join(campaigns)}.")


def _draw_trade(ax: Any, trade: Trade) -> None:
    ax.annotate(
        "", (1, trade.exit), (0, trade.entry), arrowprops={"arrowstyle": "->", "color": INK}
    )
    ax.scatter([0, 1], [trade.entry, trade.exit], color=style.BLUE, zorder=3)
    _label(ax, f"entry {trade.entry:g}", -0.04, trade.entry, "right")
    words = dict.fromkeys(trade.stops, "moved to") | {trade.stops[0]: "stop"}
    words[trade.exit] = "exit at stop" if trade.exit in words else "exit"
    for price, word in words.items():
        _label(ax, f"{word} {price:g}", 1.04, price, "left")
    for moves, stop in enumerate(trade.stops):
        ax.hlines(stop, moves / len(trade.stops), 1, color=style.RED, ls="-" if moves else "--")
    ax.axhspan(trade.entry, trade.stops[0], color=style.RED, alpha=0.12, linewidth=0)
    _label(ax, "1R", -0.04, (trade.entry + trade.stops[0]) / 2, "right")
    ax.set(title=f"{trade.side}: {r_multiple(trade):+.3g}R", xlim=(-0.55, 1.85), xticks=[])
    ax.set(xlabel="time", ylabel="price, $")
    ax.use_sticky_edges = False
    ax.margins(y=0.1)


def _label(ax: Any, text: str, x: float, y: float, side: str) -> None:
    ax.text(x, y, text, ha=side, va="center")
