"""Pictures of answers beside their evidence, and of pass conditions at work."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from bootcamp.evals import Case, cites_or_refuses
from bootcamp.evals.grounding import Claim, Documents, Grounded, answer_from, claims
from bootcamp.evals.words import terms
from bootcamp.views import style
from bootcamp.views.blocks import View, highlight, lazy_table, note, stacked, table
from bootcamp.views.charts import chart, panels

if TYPE_CHECKING:
    from bootcamp.evals import Answer, Condition, Report
    from bootcamp.worlds.research.probes import Probe

_RIGHT, _MISTAKE = highlight("✓ right", style.GREEN), highlight("✗ a mistake", style.RED)


def evidence(answers: Iterable[Answer], documents: Documents) -> View:
    """Each sentence of each answer beside the nearest sentence that it cites."""
    shown = [answer for answer in answers if not answer.refused]

    def rows() -> Iterable[dict[str, Any]]:
        for answer in shown:
            for claim in claims(answer.text, answer.citations, documents):
                yield {
                    "the answer says": _underlined(claim),
                    "it cites": ", ".join(answer.citations),
                    "the nearest cited sentence": claim.evidence or "(none shares a word)",
                    "support": f"{claim.support:.0%}",
                }

    return lazy_table(rows)


def tried(plain: Any, sources: Documents) -> View:
    """An answer given as a dict, beside its sources, with the weak and the stricter verdict."""
    if not (answer := answer_from(plain)):
        return note(f"{plain!r} is not a dict of text, citations and refused.", style.ORANGE)
    case = Case("tried", "", tuple(sources))
    conditions: dict[str, Condition] = {"weak": cites_or_refuses, "stricter": Grounded(sources)}
    verdicts = [
        note(f"The {name} condition {'passes' if passed else 'fails'} it: {reason}.", style.GREY)
        for name, condition in conditions.items()
        for passed, reason in [condition(case, answer)]
    ]
    return stacked(evidence([answer], sources), *verdicts)


def pass_counts(reports: Mapping[str, Mapping[str, Report]]) -> View:
    """Cases passed, with a panel for each pass condition and a bar for each agent."""

    def draw(row: Any) -> None:
        for axes, (title, by_agent) in zip(panels(row), reports.items(), strict=True):
            passed = [report.passed for report in by_agent.values()]
            bars = axes.barh(list(by_agent), passed, height=0.6, color=style.PALETTE)
            axes.bar_label(bars, [f"{r.passed}/{len(r)}" for r in by_agent.values()], padding=4)
            axes.set(title=title, xlabel="cases passed")
            axes.set_xlim(0, 1.15 * max(map(len, by_agent.values())))
            axes.invert_yaxis()

    said = (
        f"{title}: " + ", ".join(f"{agent} {r.passed}/{len(r)}" for agent, r in by_agent.items())
        for title, by_agent in reports.items()
    )
    return chart(draw, ". ".join(said), size=(7, 1.9), grid=(1, len(reports)))


def probe_table(probes: Sequence[Probe], condition: Condition) -> View:
    """A pass condition's verdicts on answers whose truth is known, and its two sorts of mistake."""
    verdicts = [(probe, probe.passes(condition)) for probe in probes]
    false_passes = sum(passed and not probe.true for probe, passed in verdicts)
    true_fails = sum(probe.true and not passed for probe, passed in verdicts)
    rows = [
        {
            "answer": probe.text,
            "is": "true" if probe.true else "false",
            "the condition": "passes it" if passed else "fails it",
            "which is": _RIGHT if passed == probe.true else _MISTAKE,
        }
        for probe, passed in verdicts
    ]
    caption = f"False answers passed: {false_passes}. True answers failed: {true_fails}."
    return table(rows, caption)


def _underlined(claim: Claim) -> Markup:
    words = re.split(r"(\w+)", claim.text)
    underline = "text-decoration:underline"
    return Markup().join(
        highlight(word, style.RED, underline) if terms(word) & claim.unsupported_terms else word
        for word in words
    )
