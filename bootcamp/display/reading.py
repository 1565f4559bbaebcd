"""Chapter 16's pictures: sampled runs, your labels beside AgentRx's, and what a check flags."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import comb
from typing import Any

from bootcamp import datasets
from bootcamp.display.estimates import interval_plot
from bootcamp.reviewer import Labels, agentrx, sample, steps_of
from bootcamp.reviewer.agentrx import AgentRx, Failure
from bootcamp.reviewer.pictures import bars, step_words
from bootcamp.reviewer.runs import Step
from bootcamp.stats import wilson
from bootcamp.text import counted
from bootcamp.traces import Trace
from bootcamp.traces.runs import passed
from bootcamp.views import style
from bootcamp.views.attempts import when_attempted
from bootcamp.views.blocks import View, note, stacked, table
from bootcamp.views.charts import chart

READ_BEFORE_THE_TOTALS = 5


def with_data(data: AgentRx, show: Callable[[], Any]) -> Any:
    """What `show` makes, or a note that says how to get the data."""
    if data:
        return show()
    advice = datasets.how_to_fetch(agentrx.NAME)
    again = "Then choose Run > Run All Cells."
    return note(f"This chapter needs real data, which is not here. {advice}\n{again}", style.ORANGE)


def overview(data: AgentRx) -> View:
    """The pass rate, and the credit for the data."""
    count = sum(bool(passed(run)) for run in data.runs)
    rates = {f"passed: {count}/{len(data.runs)}": wilson(count, len(data.runs))}
    return stacked(interval_plot(rates, "pass rate, with its 95% interval"), credit())


def credit() -> View:
    return note(datasets.dataset(agentrx.NAME).attribution, style.GREY)


def sample_map(listing: Sequence[Mapping[str, Any]], chosen: Iterable[str]) -> View:
    """Each failed run as a dot, by its kind and length. The chosen ones are filled."""
    ids, failed = set(chosen), [run for run in listing if not run["passed"]]
    kinds = sorted({run["kind"] for run in failed})
    taken = [run for run in listing if run["id"] in ids]
    said = f"{counted(len(taken), 'run')} chosen, with {sum(run['steps'] for run in taken)} steps"

    def draw(axes: Any) -> None:
        seen: Counter[tuple[str, int]] = Counter()
        for run in failed:
            below = 0.2 * seen[run["kind"], run["steps"]]
            seen[run["kind"], run["steps"]] += 1
            colour, fill = (style.BLUE, "full") if run["id"] in ids else (style.GREY, "none")
            row = kinds.index(run["kind"]) + below
            axes.plot(run["steps"], row, "o", color=colour, fillstyle=fill, markersize=7)
        axes.set_yticks(range(len(kinds)), kinds)
        title = f"The failed runs. Filled: {said}" if ids else "The failed runs"
        axes.set(xlabel="steps", ylim=(len(kinds) - 0.4, -0.6), title=title)

    return chart(draw, f"{len(failed)} failed runs of {len(kinds)} kinds. {said}.")


def reading_list(data: AgentRx, choose: Callable[[], Any]) -> list[Trace]:
    """The failed runs: those that `choose` names, if it works, and then the rest at random."""
    chosen: list[Any] = []
    when_attempted(lambda: chosen.extend(choose()))
    runs = sample(data.failed, len(data.failed) or 1)
    return sorted(runs, key=lambda run: run.id not in chosen)


def beside_the_authors(labels: Labels, data: AgentRx) -> View:
    """A student's labels beside those of AgentRx's authors, for the runs that both have marked."""
    if not (mine := _decided(labels, data)):
        return note("Mark a run in the reviewer first. Then run this cell again.", style.GREY)
    rows, gaps = [], []
    for run in mine:
        theirs = sorted(data.failures[run], key=lambda failure: failure.step)
        gaps.append(abs(step - theirs[0].step) if (step := labels[run].step) else None)
        rows.append(
            {
                "run": run,
                "your step": step_words(labels[run]),
                "your note": labels[run].note,
                "their first step": theirs[0].step,
                "their notes": " ".join(map(_described, theirs)),
            }
        )
    same, near = gaps.count(0), gaps.count(0) + gaps.count(1)
    caption = (
        f"The same first step in {same} of {len(rows)}: {wilson(same, len(rows)):.0%}. "
        f"At most one step apart in {near}."
    )
    return stacked(table(rows, caption), credit())


def authors_modes(labels: Labels, data: AgentRx) -> View:
    """The root causes that AgentRx's authors found, and how many of them a random sample shows.

    They are hidden until the student has marked `READ_BEFORE_THE_TOTALS` runs.
    """
    if (short := READ_BEFORE_THE_TOTALS - len(_decided(labels, data))) > 0:
        return note(f"Mark {counted(short, 'more run')} first, then run this again.", style.GREY)
    failures = [failure for found in data.failures.values() for failure in found]
    causes = Counter(failure.category for failure in failures if failure.is_root_cause)
    total = causes.total()
    caption = (
        f"The root causes of {total} failed runs, which have {len(failures)} labelled failures"
    )
    sizes = range(total + 1)
    found = [modes_expected(causes, size) for size in sizes]

    def draw(axes: Any) -> None:
        axes.plot(sizes, found, color=style.BLUE)
        axes.set(xlabel="failed runs read, in random order", ylabel="modes seen, on average")
        axes.set(xlim=(0, total), ylim=(0, len(causes) + 0.3))

    curve = chart(draw, f"Ten runs show {found[10]:.1f} of {len(causes)} modes.", size=(7, 2.4))
    return stacked(bars(dict(causes.most_common()), total, caption), curve, credit())


def modes_expected(counts: Mapping[str, int], size: int) -> float:
    """How many different modes a random sample of this size holds, on average."""
    total = sum(counts.values())
    return sum(1 - comb(total - count, size) / comb(total, size) for count in counts.values())


def alarms(check: Callable[[list[Step]], Any], runs: Sequence[Trace]) -> View:
    """How often a check objects to failed runs and to passed ones, and which runs those are."""
    rates, rows = {}, []
    for name, result in (("failed", False), ("passed", True)):
        if group := [run for run in runs if passed(run) is result]:
            flagged = [run.id for run in group if check(steps_of(run))]
            rates[f"{name} runs: {len(flagged)}/{len(group)}"] = wilson(len(flagged), len(group))
            rows.append({"flagged": f"{name} runs", "ids": ", ".join(flagged) or "none"})
    return stacked(interval_plot(rates, "share flagged, with its 95% interval"), table(rows))


def _decided(labels: Labels, data: AgentRx) -> list[str]:
    return [x.run for x in labels if x.passed is not None and x.run in data.failures]


def _described(failure: Failure) -> str:
    return f"[{failure.step}: {failure.category}] {failure.reason}"
