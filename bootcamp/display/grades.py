"""Rubrics, verdicts, and the rounds of a feedback loop."""

from collections.abc import Mapping, Sequence
from typing import Any

from bootcamp.optimisers import ClaimedGrade, Round, Rubric, audit_arithmetic
from bootcamp.optimisers.pictures import arithmetic_view
from bootcamp.views import style
from bootcamp.views.blocks import View, note, stacked, table
from bootcamp.views.charts import chart


def reweighed(claim: ClaimedGrade, rubric: Rubric, weights: Mapping[str, float]) -> View:
    """The audit of a claim under other weights. Sliders can all reach 0, which is no rubric."""
    if not any(weights.values()):
        return note("Give at least one criterion a weight.", style.GREY)
    return arithmetic_view(audit_arithmetic(claim, rubric.reweighted(**weights)))


def grades_chart(rounds: Sequence[Round]) -> View:
    """Each round's grade. A round that may not be deployed is hatched, and says so."""

    def draw(ax: Any) -> None:
        for each in rounds:
            verdict = each.verdict
            look = {"color": style.BLUE} if verdict.deploy else {"color": style.RED, "hatch": "//"}
            refusal = "\nfailed a gate" if verdict.failed_gates else "\nrefused"
            label = f"{verdict.grade:.0f}" + ("" if verdict.deploy else refusal)
            ax.bar_label(ax.bar(each.number, verdict.grade, width=0.6, **look), [label], padding=2)
        ax.set(xlabel="round", xticks=[each.number for each in rounds], ylabel="grade")
        ax.set(ylim=(0, 118), yticks=range(0, 101, 25))

    grades = ", ".join(f"{each.verdict.grade:.0f}" for each in rounds)
    return chart(draw, f"Grades by round: {grades}", size=(7, 2.3))


def rounds_view(rounds: Sequence[Round], metrics: Sequence[str]) -> View:
    """The grades, then each round's candidate, some of its measurements and the judge's note."""
    rows = (
        {"round": each.number}
        | (each.candidate or {})
        | {name.replace("_", " "): each.verdict.measurements.get(name, "") for name in metrics}
        | {"note for the next round": each.verdict.next_step}
        for each in rounds
    )
    return stacked(grades_chart(rounds), table(rows))


def memory_view(entries: Sequence[Mapping[str, Any]], caption: str = "") -> View:
    """One line for each entry of a memory."""
    if not entries:
        return note(f"{caption}: nothing." if caption else "Nothing is remembered.", style.GREY)
    return table(map(_memory_row, entries), caption)


def _memory_row(entry: Mapping[str, Any]) -> dict[str, str]:
    if entry["kind"] == "consumed":
        return {"entry": f"{entry['period']} period", "says": "consumed"}
    outcome = "fit to deploy" if entry["deploy"] else "refused"
    failed = "; ".join(f"failed a gate: {gate}" for gate in entry["failed_gates"])
    says = f"grade {entry['grade']:.0f}, {failed or outcome}"
    return {"entry": f"round {entry.get('round', '')}", "says": says}
