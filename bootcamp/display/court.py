"""Chapter 14's pictures: a team's roles, runs that read the future, and an amendment's gain."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bootcamp.court import Contract, find_leaks, quarantine
from bootcamp.stats import paired_t
from bootcamp.traces import Trace
from bootcamp.views import style
from bootcamp.views.blocks import View, note, table
from bootcamp.views.charts import INK, chart, panels


def roster(contracts: Iterable[Contract]) -> View:
    """A row for each seat."""
    return table({"seat": c.seat, "duty": c.duty, "first clause": c.clause(1)} for c in contracts)


def leak_table(traces: Iterable[Trace]) -> View:
    """Whether each run is clean, and if not, what it read too early."""
    runs = list(traces)
    unstamped = {trace.id for trace in quarantine(runs).unstamped}
    return table(_standing(trace, trace.id in unstamped) for trace in runs)


def clocks_chart(traces: Sequence[Trace]) -> View:
    """For each run with a leak, when it read each thing against when that could first be known."""
    touched = quarantine(traces).touched
    if not touched:
        return note("No run read anything before it could be known.", style.GREEN)

    def draw(axes: Any) -> None:
        for ax, trace in zip(panels(axes), touched, strict=True):
            _draw_leaks(ax, trace)

    description = "Minutes by which each quarantined run read its sources too early."
    return chart(draw, description, size=(7.5, 2.4), grid=(1, len(touched)))


def rerun_chart(seeds: Sequence[int], **measures: tuple[Sequence[float], Sequence[float]]) -> View:
    """For each measure, given as `(before, after)`, a pair of marks for each seed."""

    def draw(axes: Any) -> None:
        for ax, (name, (before, after)) in zip(panels(axes), measures.items(), strict=True):
            places = [str(seed) for seed in seeds]
            ax.vlines(places, before, after, color=style.GREY)
            ax.scatter(places, before, facecolors="none", edgecolors=INK, label="before")
            ax.scatter(places, after, color=style.BLUE, marker="D", label="after", zorder=3)
            ax.axhline(0, color=INK, linewidth=0.5)
            ax.set(title=name.replace("_", " "), xlabel="seed")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    description = f"Before and after the amendment, on each seed: {', '.join(measures)}."
    return chart(draw, description, size=(7.5, 2.8), grid=(1, len(measures)))


def gains_chart(gains: Mapping[str, Sequence[float]]) -> View:
    """For each change, a dot for its gain on each seed, above their mean and its 95% interval."""
    means = {name: paired_t([0] * len(each), each).gain for name, each in gains.items()}
    texts = {name: f"{mean:+z.1f}" if any(gains[name]) else "0" for name, mean in means.items()}

    def draw(ax: Any) -> None:
        for row, (name, mean) in enumerate(means.items()):
            ax.plot(gains[name], [row - 0.18] * len(gains[name]), ".", color=style.GREY)
            ax.hlines(row + 0.1, *((mean.low, mean.high) if any(gains[name]) else (0, 0)), lw=2.5)
            ax.plot(mean.value, row + 0.1, "o", color=style.BLUE)
        ax.axvline(0, color=INK, linewidth=0.5)
        ax.set_yticks(range(len(means)), [f"{name}\n{text}" for name, text in texts.items()])
        ax.set(ylim=(len(means) - 0.5, -0.5), xlabel="gain, R (grey: one seed; blue: the mean)")

    description = "Mean gain in R. " + "; ".join(f"{name}: {text}" for name, text in texts.items())
    return chart(draw, description, size=(7, 0.8 + 0.55 * len(means)))


def _draw_leaks(ax: Any, trace: Trace) -> None:
    leaks = find_leaks(trace)
    times, early = [leak.at for leak in leaks], [leak.early for leak in leaks]
    ax.vlines(times, 0, early, color=style.RED, linewidth=0.8)
    ax.scatter(times, early, color=style.RED, s=8)
    sources = ", ".join(dict.fromkeys(leak.source for leak in leaks))
    ax.set(title=f"{trace.id}: {sources}", xlabel="read at minute", ylabel="minutes too early")
    ax.set_ylim(0, max(early) * 1.15)


def _standing(trace: Trace, unstamped: bool) -> dict[str, Any]:
    if not (leaks := find_leaks(trace)):
        return {"run": trace.id, "standing": "no stamps to check" if unstamped else "clean"}
    sources = ", ".join(dict.fromkeys(leak.source for leak in leaks))
    return {"run": trace.id, "standing": "QUARANTINED", "read early": sources, "reads": len(leaks)}
