"""The pictures of the lesson on judges: scores, rankings and rulings."""

from collections.abc import Mapping
from typing import Any

from bootcamp.judges.pictures import salt_grid, verdict_wall
from bootcamp.judges.ranking import RankingReport
from bootcamp.judges.salt import SaltReport
from bootcamp.views import style
from bootcamp.views.blocks import View
from bootcamp.views.charts import INK, chart, split_bars

__all__ = ["ranking_bars", "salt_grid", "score_strips", "verdict_wall"]


def score_strips(report: SaltReport, pass_mark: float) -> View:
    """The score behind each ruling, for violations and for controls, against the pass mark."""

    def draw(axes: Any) -> None:
        groups = [(report.violations, "x", style.ORANGE), (report.controls, "o", style.BLUE)]
        for row, (rulings, marker, colour) in enumerate(groups):
            scores = [ruling.score for ruling in rulings if ruling.score is not None]
            heights = [row + (n % 5 - 2) * 0.1 for n in range(len(scores))]
            axes.scatter(scores, heights, marker=marker, color=colour, s=22)
        axes.axvline(pass_mark, color=INK, linestyle="--", linewidth=1, label="pass mark")
        axes.set_yticks([0, 1], ["violations", "clean"])
        axes.set(xlim=(1, 10.2), ylim=(-0.5, 1.5), xlabel="the judge's score")
        axes.legend(loc="upper left")

    return chart(draw, "The judge's scores for violations and for clean items", size=(7, 2))


def ranking_bars(reports: Mapping[str, RankingReport]) -> View:
    """For each judge, the pairs that it got right in both orders, in one, and in neither."""
    parts = {
        "right both ways": [report.right_both_ways for report in reports.values()],
        "undecided": [report.undecided for report in reports.values()],
        "wrong both ways": [report.wrong_both_ways for report in reports.values()],
    }

    def draw(axes: Any) -> None:
        names = [f"{name}\naccuracy {report.accuracy:.1%}" for name, report in reports.items()]
        colours = (style.BLUE, style.GREY, style.ORANGE)
        split_bars(axes, names, parts, lambda s: f"{s:.0%}" if s > 0.04 else "", colours)
        axes.set(xlim=(0, 1), xticks=[], xlabel="share of pairs")

    summary = " ".join(f"{name}: {report}" for name, report in reports.items())
    return chart(draw, summary, size=(7, 0.8 + 0.45 * len(reports)))
