"""What an exam rewards, and how its scores move from seed to seed."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from bootcamp.exams.balance import Group
from bootcamp.exams.pictures import control_bars
from bootcamp.stats import Difference
from bootcamp.views import style
from bootcamp.views.blocks import View
from bootcamp.views.charts import INK, chart, split_bars

__all__ = ["census_bars", "control_bars", "p_value_strip", "seed_gains", "trial_grid"]


def census_bars(counts: Mapping[Group, int]) -> View:
    """One bar for each trait, split by the answer that its cases expect."""
    traits = list(dict.fromkeys(trait for trait, _ in counts))
    answers = sorted({answer for _, answer in counts}, key=str)

    def draw(axes: Any) -> None:
        parts = {str(answer): [counts[trait, answer] for trait in traits] for answer in answers}
        split_bars(axes, list(map(str, traits)), parts, lambda count: str(count or ""))
        axes.set(xticks=[], xlabel="scenarios, by the answer expected")

    return chart(draw, "Each trait's cases, by expected answer", size=(6, 0.8 + 0.3 * len(traits)))


def seed_gains(gains: Mapping[int, float]) -> View:
    """The candidate's score minus the baseline's, seed by seed, in percentage points."""
    points = [100 * gain for gain in gains.values()]
    won, lost = sum(point > 0 for point in points), sum(point < 0 for point in points)
    summary = f"The candidate wins on {won} of {len(points)} seeds and loses on {lost}"

    def draw(axes: Any) -> None:
        colours = [style.BLUE if point > 0 else style.ORANGE for point in points]
        axes.bar(list(map(str, gains)), points, color=colours, width=0.6)
        axes.axhline(0, color=INK, linewidth=0.8)
        mean = fmean(points)
        axes.axhline(mean, color=INK, linestyle="--", linewidth=1, label=f"mean {mean:+.1f}")
        axes.set(xlabel="seed", ylabel="gain, in points", title=summary)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return chart(draw, summary, size=(7, 2.5))


def trial_grid(trials: Mapping[Any, Sequence[bool]]) -> View:
    """One column for each task, hardest first, and one row for each trial."""
    rows = max(map(len, trials.values()))

    def draw(axes: Any) -> None:
        columns = enumerate(sorted(trials.values(), key=fmean))
        marks = [(x, y, bool(passed)) for x, task in columns for y, passed in enumerate(task, 1)]
        looks = {"right": (True, "s", style.BLUE), "wrong": (False, "x", style.ORANGE)}
        for label, (outcome, marker, colour) in looks.items():
            xs, ys = ([mark[n] for mark in marks if mark[2] == outcome] for n in (0, 1))
            axes.scatter(xs, ys, marker=marker, color=colour, s=30, label=label)
        axes.set(xticks=[], xlabel="tasks, hardest first", ylabel="trial", ylim=(0.3, rows + 0.7))
        axes.locator_params(axis="y", integer=True)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return chart(draw, "Which trials of each task passed", size=(7, 0.8 + 0.13 * rows))


def p_value_strip(results: Sequence[Difference]) -> View:
    """One mark for each comparison: its gain, and its p-value against the usual line at 0.05."""
    lucky = sum(result.p_value < 0.05 for result in results)
    summary = f"{lucky} of {len(results)} comparisons fall below p = 0.05"

    def draw(axes: Any) -> None:
        for below, marker, colour in [(False, "o", style.BLUE), (True, "D", style.ORANGE)]:
            shown = [result for result in results if (result.p_value < 0.05) == below]
            xs, ys = [100 * r.gain.value for r in shown], [r.p_value for r in shown]
            axes.scatter(xs, ys, marker=marker, color=colour, s=24, clip_on=False)
        axes.axhline(0.05, color=INK, linestyle="--", linewidth=1, label="p = 0.05")
        axes.set(xlabel="gain, in points", ylabel="p-value", ylim=(0, 1.03), title=summary)
        axes.legend(loc="upper right")

    return chart(draw, summary, size=(7, 2.8))
