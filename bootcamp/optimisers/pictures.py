"""How a verdict and an audit of a grade show themselves in a notebook."""

from collections.abc import Mapping
from typing import Any

from bootcamp.optimisers.rubric import Arithmetic
from bootcamp.optimisers.verdicts import Verdict
from bootcamp.views import style
from bootcamp.views.blocks import View, note, stacked, table
from bootcamp.views.charts import chart


def verdict_view(verdict: Verdict) -> View:
    """Every field of a verdict, under its outcome."""
    fields = {
        "summary": verdict.summary,
        "scores": _listed(verdict.scores),
        "measured by code": _listed(verdict.measurements),
        "failures": "; ".join([*verdict.failed_gates, *verdict.failures]) or "none",
        "next step": verdict.next_step,
    }
    words, colour = ("Deploy", style.GREEN) if verdict.deploy else ("Do not deploy", style.RED)
    rows = ({"field": name, "value": value} for name, value in fields.items())
    unread = [f"The judge could not read: {text}" for text in verdict.trace.meta.get("unread", ())]
    outcome = note(f"{words}. Grade {verdict.grade:.0f} of 100.", colour)
    return stacked(outcome, table(rows), *(note(text, style.ORANGE) for text in unread))


def arithmetic_view(sums: Arithmetic) -> View:
    """The claimed grade beside the recomputed ones, then the caps and gates that applied."""
    grades = {"the judge wrote": sums.claimed, "the weights give": sums.weighted}
    grades["with the caps first"] = sums.capped

    def draw(ax: Any) -> None:
        bars = ax.barh(list(grades), grades.values(), color=[style.GREY, style.BLUE, style.BLUE])
        ax.bar_label(bars, [f"{round(grade, 1):g}" for grade in grades.values()], padding=3)
        ax.set(xlim=(0, 100), xlabel="grade")
        ax.invert_yaxis()

    caps = [f"Cap: {name} falls from {a:g} to {b:g}." for name, (a, b) in sums.lowered.items()]
    return stacked(
        chart(draw, _listed(grades), size=(6, 1.7)),
        *(note(text, style.ORANGE) for text in caps),
        *(note(f"Failed gate: {text}.", style.RED) for text in sums.failed_gates),
    )


def _listed(numbers: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {value}" for name, value in numbers.items())
