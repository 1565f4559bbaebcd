"""A score's marks as a table, with each mark drawn as one to five filled dots."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from bootcamp.trajectories.dimensions import Mark
from bootcamp.trajectories.scorer import Score
from bootcamp.views import style
from bootcamp.views.blocks import View, html_of, table

_COLOURS = {5: style.GREEN, 4: style.GREEN, 3: style.ORANGE, 2: style.RED, 1: style.RED}


def score_view(score: Score) -> View:
    """Each dimension with its reason."""
    rows = ({"dimension": n, "points": _pips(m), "because": m.why} for n, m in score.marks.items())
    return table(rows, f"This run {_verdict(score)}")


def score_grid(scores: Mapping[str, Score]) -> View:
    """Several runs' marks, one run to a row."""

    def rows(shown: Any) -> View:
        return table(
            {"run": name, **{n: shown(m) for n, m in score.marks.items()}, "": _verdict(score)}
            for name, score in scores.items()
        )

    return View(lambda: html_of(rows(_pips)), lambda: repr(rows(lambda mark: mark.points)))


def _pips(mark: Mark) -> Markup:
    if mark.points is None:
        return Markup("not judged")
    pips = Markup('<span style="white-space:nowrap"><span style="color:{}">{}</span> {}</span>')
    dots = "●" * mark.points + "○" * (5 - mark.points)
    return pips.format(_COLOURS[mark.points], dots, mark.points)


def _verdict(score: Score) -> str:
    return {True: "passes", False: "fails", None: "has no verdict"}[score.passed]
