"""Estimates as dots with their intervals."""

from collections.abc import Mapping
from typing import Any

from bootcamp.evals import Report
from bootcamp.stats import Estimate, wilson
from bootcamp.views import style
from bootcamp.views.blocks import View
from bootcamp.views.charts import INK, chart


def interval_plot(
    estimates: Mapping[str, Estimate],
    axis: str,
    *,
    mark: tuple[str, float] | None = None,
    span: tuple[float, float] | None = (0, 1),
) -> View:
    """Shares, one to a row. `mark` is a named value to compare with; `span=None` fits the data."""

    def draw(axes: Any) -> None:
        for row, estimate in enumerate(estimates.values()):
            axes.plot([estimate.low, estimate.high], [row, row], color=style.BLUE, linewidth=2.5)
            axes.plot(estimate.value, row, "o", color=style.BLUE, clip_on=False)
        if mark:
            label = f"{mark[0]}: {mark[1]:.0%}"
            axes.axvline(mark[1], color=INK, linestyle="--", linewidth=1, label=label)
            axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
        axes.set_yticks(range(len(estimates)), [f"{n}\n{e:.0%}" for n, e in estimates.items()])
        axes.set(xlim=span, ylim=(len(estimates) - 0.5, -0.5), xlabel=axis)
        axes.xaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 1):zg}%")

    summary = "; ".join(f"{name}: {estimate:.0%}" for name, estimate in estimates.items())
    return chart(draw, f"{axis}. {summary}", size=(7, 0.8 + 0.5 * len(estimates)))


def score_intervals(reports: Mapping[str, Report]) -> View:
    """Each run's pass rate with its 95% interval, one to a row."""
    rates = {
        f"{name}: {r.passed}/{len(r)}": wilson(r.passed, len(r)) for name, r in reports.items()
    }
    return interval_plot(rates, "pass rate, with its 95% interval")
