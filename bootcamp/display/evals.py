"""Evaluation reports and comparisons, as text and as HTML."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markupsafe import Markup

from bootcamp.display import style
from bootcamp.display.views import html_of, table

if TYPE_CHECKING:
    from bootcamp.evals.report import Comparison, Outcome, Report

_CHANGE_COLOURS = {"fixed": style.GREEN, "broken": style.RED}


def report_text(report: Report) -> str:
    lines = [(_result(outcome), outcome.case.id, outcome.reason) for outcome in report]
    return _columns(lines, _score(report))


def report_html(report: Report) -> Markup:
    rows = (
        {"result": _mark(o), "case": o.case.id, "question": o.case.question, "reason": o.reason}
        for o in report
    )
    return html_of(table(rows, _score(report)))


def comparison_text(comparison: Comparison) -> str:
    lines = [(change, new.case.id, new.reason) for _, new, change in comparison]
    return _columns(lines, _movement(comparison))


def comparison_html(comparison: Comparison) -> Markup:
    rows = (
        {
            "case": new.case.id,
            "before": _mark(old),
            "after": _mark(new),
            "change": _badge(change, _CHANGE_COLOURS[change]) if change in _CHANGE_COLOURS else "",
            "reason now": new.reason,
        }
        for old, new, change in comparison
    )
    return html_of(table(rows, _movement(comparison)))


def _score(report: Report) -> str:
    return f"{report.passed}/{len(report)} passed"


def _movement(comparison: Comparison) -> str:
    before, after = comparison.before, comparison.after
    moved = f"{len(comparison.fixed)} fixed, {len(comparison.broken)} broken"
    return f"From {before.passed}/{len(before)} to {after.passed}/{len(after)}: {moved}"


def _result(outcome: Outcome) -> str:
    return "pass" if outcome.passed else "FAIL"


def _mark(outcome: Outcome) -> Markup:
    return _badge(_result(outcome), style.GREEN if outcome.passed else style.RED)


def _badge(word: str, colour: str) -> Markup:
    badge = Markup(
        '<b style="padding:1px 8px;border-radius:9px;border:1px solid {};background:{}">'
    )
    return badge.format(colour, style.tint(colour)) + word + Markup("</b>")


def _columns(lines: list[tuple[str, str, str]], summary: str) -> str:
    # An agent chooses what it cites, so a reason may hold a terminal's escape codes.
    safe = [[cell if cell.isprintable() else repr(cell)[1:-1] for cell in line] for line in lines]
    first, second = (max((len(line[n]) for line in safe), default=0) for n in (0, 1))
    return "\n".join([*(f"{a:<{first}}  {b:<{second}}  {c}" for a, b, c in safe), summary])
