"""How an exam's controls and a study's finding are drawn."""

from collections.abc import Mapping
from typing import Any

from bootcamp.exams.controls import Controls
from bootcamp.exams.studies import Finding
from bootcamp.views import style
from bootcamp.views.blocks import View, note
from bootcamp.views.charts import chart

_FINDINGS = {"supported": style.GREEN, "not supported": style.ORANGE, "refused": style.RED}


def control_bars(controls: Controls, agents: Mapping[str, float] | None = None) -> View:
    """Every constant policy's score, under those of any real agents."""
    real = dict(agents or {})
    scores = real | {f"always {name}": score for name, score in controls.scores.items()}
    shares = all(0 <= score <= 1 for score in scores.values())
    labels = [f"{score:.0%}" if shares else f"{score:.3g}" for score in scores.values()]

    def draw(axes: Any) -> None:
        colours = [style.BLUE if name in real else style.GREY for name in scores]
        bars = axes.barh(list(scores), list(scores.values()), color=colours)
        axes.bar_label(bars, labels, padding=3)
        axes.set(xlim=(0, 1.08) if shares else None, xticks=[], xlabel="score")
        axes.invert_yaxis()

    summary = "; ".join(f"{name}: {label}" for name, label in zip(scores, labels, strict=True))
    return chart(draw, summary, size=(6, 0.5 + 0.32 * len(scores)))


def finding_note(finding: Finding) -> View:
    """A finding's status and reason."""
    return note(repr(finding), _FINDINGS[finding.status])
