"""Evaluation reports and comparisons, as text and as HTML."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markupsafe import Markup

from bootcamp.text import printable
from bootcamp.views import style
from bootcamp.views.blocks import View, table

if TYPE_CHECKING:
    from bootcamp.evals.report import Comparison, Outcome, Report

_CHANGE_COLOURS = {"fixed": style.GREEN, "broken": style.RED}


def report_view(report: Report) -> View:
    """Each case's result and its reason, under the score."""

    def html() -> str:
        rows = (
            {"result": _mark(o), "case": o.case.id, "question": o.case.question, "reason": o.reason}
            for o in report
        )
        return table(rows, _score(report)).html()

    def text() -> str:
        return _columns([(_result(o), o.case.id, o.reason) for o in report], _score(report))

    return View(html, text)


def comparison_view(comparison: Comparison) -> View:
    """Each case before and after, with what was fixed and what broke."""

    def html() -> str:
        return table((_change_row(*row) for row in comparison), _movement(comparison)).html()

    def text() -> str:
        lines = [(change, new.case.id, new.reason) for _, new, change in comparison]
        return _columns(lines, _movement(comparison))

    return View(html, text)


def _change_row(old: Outcome, new: Outcome, change: str) -> dict[str, str]:
    return {
        "case": new.case.id,
        "before": _mark(old),
        "after": _mark(new),
        "change": _badge(change, _CHANGE_COLOURS[change]) if change in _CHANGE_COLOURS else "",
        "reason now": new.reason,
    }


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
    safe = [list(map(printable, line)) for line in lines]
    first, second = (max((len(line[n]) for line in safe), default=0) for n in (0, 1))
    return "\n".join([*(f"{a:<{first}}  {b:<{second}}  {c}" for a, b, c in safe), summary])
