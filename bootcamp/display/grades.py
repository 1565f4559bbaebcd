"""Rubrics, verdicts, and the rounds of a feedback loop."""

from collections.abc import Mapping, Sequence
from typing import Any

from bootcamp.optimisers import ClaimedGrade, Round, Rubric, Verdict, audit_arithmetic
from bootcamp.optimisers.pictures import arithmetic_view
from bootcamp.views import style
from bootcamp.views.blocks import View, note, stacked, table
from bootcamp.views.charts import chart


def reweighed(claim: ClaimedGrade, rubric: Rubric, weights: Mapping[str, float]) -> View:
    """`audit_arithmetic` under other weights, or a note if every weight is 0."""
    if not any(weights.values()):
        return note("Give at least one criterion a weight.", style.GREY)
    return arithmetic_view(audit_arithmetic(claim, rubric.reweighted(**weights)))


def grades_chart(rounds: Sequence[Round]) -> View:
    """Each round's grade. A round that may not be deployed is hatched, and the key says why."""
    looks: dict[str, dict[str, str]] = {
        "accepted": {"color": style.BLUE},
        "failed a gate": {"color": style.RED, "hatch": "//"},
        "refused by the judge": {"color": style.ORANGE, "hatch": ".."},
    }

    def draw(ax: Any) -> None:
        for outcome, look in looks.items():
            if shown := [each for each in rounds if _outcome(each.verdict) == outcome]:
                numbers, grades = [r.number for r in shown], [r.verdict.grade for r in shown]
                ax.bar_label(ax.bar(numbers, grades, 0.6, label=outcome, **look), fmt="%.0f")
        ax.set(xlabel="round", xticks=[each.number for each in rounds], ylabel="grade")
        ax.set(ylim=(0, 110), yticks=range(0, 101, 25))
        if not all(each.verdict.deploy for each in rounds):
            ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(looks))

    grades = ", ".join(f"{r.verdict.grade:.0f} ({_outcome(r.verdict)})" for r in rounds)
    return chart(draw, f"Grades by round: {grades}", size=(7, 2.3))


def rounds_view(rounds: Sequence[Round], metrics: Sequence[str]) -> View:
    """The grades, then each round's candidate, some of its measurements and the judge's note.

    It also shows any gate that changed between rounds, and any sentence that a fake could not read.
    """
    moving = [[g for g in r.gates if any(g not in other.gates for other in rounds)] for r in rounds]
    rows = (
        {"round": each.number}
        | (each.candidate or {})
        | {name.replace("_", " "): each.verdict.measurements.get(name, "") for name in metrics}
        | ({"limit": "; ".join(map(str, gates))} if gates else {})
        | {"note for the next round": each.verdict.next_step}
        for each, gates in zip(rounds, moving, strict=True)
    )
    unread = dict.fromkeys(
        f"The fake {role} could not read this, so it did not follow it: {sentence}"
        for each in rounds
        for role, trace in (("agent", each.trace), ("judge", each.verdict.trace))
        for sentence in trace.meta.get("unread", ())
    )
    return stacked(
        *(note(text, style.ORANGE) for text in unread), grades_chart(rounds), table(rows)
    )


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


def _outcome(verdict: Verdict) -> str:
    if verdict.deploy:
        return "accepted"
    return "failed a gate" if verdict.failed_gates else "refused by the judge"
