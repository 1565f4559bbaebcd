"""Pass rates by family, and how an adversarial loop went from round to round."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from bootcamp.adversarial import Run, RunStore, costs, passes, progress
from bootcamp.stats import wilson
from bootcamp.views import style
from bootcamp.views.blocks import View
from bootcamp.views.charts import chart, panels

_SHADES = (style.GREY, style.BLUE, style.ORANGE, style.GREEN, style.PURPLE)
_DASHES = (":", "--", "-", "-.")


def family_chart(groups: Mapping[str, Sequence[Run]]) -> View:
    """For each family, a bar for each group of runs that has cases of it."""
    families = list(dict.fromkeys(run.case.family for runs in groups.values() for run in runs))
    names = [f"{name}: {passes(runs)} of {len(runs)} pass" for name, runs in groups.items()]

    def draw(axes: Any) -> None:
        width = 0.8 / len(groups)
        for n, bars in enumerate(_placed(list(groups.values()), families, width)):
            rates = [passes(part) / len(part) for part in bars.values()]
            drawn = axes.bar(list(bars), rates, width * 0.92, label=names[n], color=_shade(n))
            axes.bar_label(drawn, [f"{passes(p)}/{len(p)}" for p in bars.values()], fontsize=8)
        axes.set_xticks(range(len(families)), families)
        axes.set(ylim=(0, 1.1), ylabel="pass rate")
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(groups))

    return chart(draw, f"Pass rates by family. {'; '.join(names)}.", size=(7.5, 2.8))


def pass_rate_chart(results: Mapping[str, Mapping[str, Sequence[Run]]]) -> View:
    """A panel for each set of cases, with each agent's pass rate on it and its 95% interval."""

    def draw(grid: Any) -> None:
        for column, (axes, (exam, agents)) in enumerate(
            zip(panels(grid), results.items(), strict=True)
        ):
            for row, runs in enumerate(agents.values()):
                rate, count = wilson(passes(runs), len(runs)), f"{passes(runs)}/{len(runs)}"
                axes.plot([rate.low, rate.high], [row, row], color=style.BLUE, linewidth=2.5)
                axes.plot(rate.value, row, "o", color=style.BLUE)
                axes.text(rate.value, row - 0.2, count, ha="center")
            axes.set_yticks(range(len(agents)), ["" if column else name for name in agents])
            axes.set(title=exam, xlim=(-0.1, 1.1), ylim=(len(agents) - 0.5, -0.7))
            axes.set(xticks=[0, 0.5, 1], xlabel="pass rate")
            axes.xaxis.set_major_formatter("{x:.0%}")

    counts = (
        f"{exam}, {name}: {passes(runs)} of {len(runs)}"
        for exam, agents in results.items()
        for name, runs in agents.items()
    )
    return chart(draw, f"Passes. {'; '.join(counts)}.", size=(8.5, 2.6), grid=(1, len(results)))


def loop_chart(store: RunStore) -> View:
    """Pass rate, calls for each success, safety violations and cost, for each configuration."""

    def draw(grid: Any) -> None:
        rows, spending = progress(store), costs(store)
        for n, config in enumerate(dict.fromkeys(row["config"] for row in spending)):
            line = {"color": _shade(n), "linestyle": _DASHES[n % len(_DASHES)]}
            _draw_measures(grid, [row for row in rows if row["config"] == config], line)
            own = [row for row in spending if row["config"] == config]
            so_far = list(accumulate(row["cost"] for row in own))
            grid[1][1].plot([row["round"] for row in own], so_far, label=config, **line)
        _label(grid)

    description = "Pass rate, calls per success, safety violations and cost in each round."
    return chart(draw, description, size=(8.5, 5.2), grid=(2, 2))


def _placed(
    groups: list[Sequence[Run]], families: list[str], width: float
) -> list[dict[float, list[Run]]]:
    """For each group, where each of its bars stands. A family's bars centre on its label."""
    bars: list[dict[float, list[Run]]] = [{} for _ in groups]
    for centre, family in enumerate(families):
        parts = [[run for run in runs if run.case.family == family] for runs in groups]
        present = [n for n, part in enumerate(parts) if part]
        for slot, n in enumerate(present):
            bars[n][centre + (slot - (len(present) - 1) / 2) * width] = parts[n]
    return bars


def _shade(number: int) -> str:
    return _SHADES[number % len(_SHADES)]


def _draw_measures(grid: Any, rows: list[dict[str, Any]], line: dict[str, str]) -> None:
    measures = zip(grid.flat, ("pass_rate", "calls_per_success", "violation_rate"), strict=False)
    dots = {"color": line["color"], "linestyle": "", "marker": "D", "markersize": 6, "zorder": 3}
    for axes, measure in measures:
        for split, look in (("attack", line), ("held_out", dots)):
            part = [row for row in rows if row["split"] == split and row[measure] is not None]
            axes.plot([row["round"] for row in part], [row[measure] for row in part], **look)


def _label(grid: Any) -> None:
    titles = ("Pass rate", "Calls per success", "Runs with a safety violation", "Dollars so far")
    for axes, title in zip(grid.flat, titles, strict=True):
        axes.set(title=title, xlabel="round")
        axes.set_ylim(bottom=0)
    for axes in (grid[0][0], grid[1][0]):
        axes.set_ylim(-0.04, 1.04)
        axes.yaxis.set_major_formatter("{x:.0%}")
    grid[1][1].plot([], [], "D", color=style.GREY, label="held-out set")
    grid[1][1].figure.legend(loc="outside upper center", ncols=4)
