"""Scorecards as HTML. Every value is escaped, and colour never carries meaning alone."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from markupsafe import Markup

from graders.scorecard import text
from graders.scorecard.records import Result, Scorecard, Verdict

Tone: TypeAlias = Literal["good", "neutral", "warning"]

_GREEN, _RED, _GREY, _AMBER = "#2e9e6b", "#d9534f", "#8a8f98", "#d9822b"
SIGNS = {
    "passed": ("✓", _GREEN),
    "held": ("✓", _GREEN),
    "failed": ("✗", _RED),
    "broken": ("✗", _RED),
    "not_attempted": ("○", _GREY),
    "skipped": ("○", _GREY),
    "grader_error": ("!", _AMBER),
    "in_doubt": ("?", _AMBER),
}
_TONES = {"good": _GREEN, "neutral": _GREY, "warning": _AMBER}
_CELL = "text-align:left;padding:3px 16px 3px 0"
_EVIDENCE = (
    "display:grid;grid-template-columns:auto minmax(0,1fr);gap:2px 12px;margin:4px 0;"
    "font-family:var(--jp-code-font-family,monospace);white-space:pre-wrap;overflow-wrap:break-word"
)


def result_html(result: Result) -> Markup:
    """One exercise: what broke, in full, and then the rules that did not."""
    heading = Markup("{} <b>{}</b>: {}").format(
        _sign(_look(result)), result.id, text.headline(result)
    )
    others = Markup(" &ensp;").join(
        Markup('<span title="{}">{} {}{}</span>').format(
            v.promise, _sign(v.status), v.rule, " (not tried yet)" * (v.status == "skipped")
        )
        for v in result.verdicts
        if v.status != "broken"
    )
    doubt = prose_html(text.doubt_words(result))
    return _box(SIGNS[_look(result)][1], [heading, doubt, *map(_broken, result.broken), others])


def scorecard_html(card: Scorecard) -> Markup:
    """A chapter: its total, a row for each exercise, then what went wrong."""
    heading = Markup("<b>{}: {}</b>").format(card.chapter, text.points(card.score, card.max_score))
    table = Markup('<table style="table-layout:auto;margin:0;font-size:inherit">{}</table>').format(
        Markup().join(map(_row, card.results))
    )
    summary = _box(_GREEN if card.passed else _GREY, [heading, table])
    problems = [_box(_AMBER, [prose_html(problem.message)]) for problem in card.problems]
    details = [result_html(result) for result in card.results if result.broken or result.doubt]
    return Markup().join([summary, *details, *problems])


def note_html(title: str, body: str, tone: Tone = "warning") -> Markup:
    """A hint, or another short message from the grader."""
    return _box(_TONES[tone], [Markup("<b>{}</b> {}").format(title, prose_html(body))])


def _look(result: Result) -> str:
    return "in_doubt" if result.doubt else result.status


def _row(result: Result) -> Markup:
    worth = text.points(result.score, result.max_score) if result.required else "homework"
    status = Markup("{} {}").format(_sign(_look(result)), text.status_words(result))
    cell = Markup('<td style="{}">{}</td>')
    cells = (cell.format(_CELL, value) for value in (result.id, result.title, status, worth))
    return Markup('<tr style="background:none">{}</tr>').format(Markup().join(cells))


def _broken(verdict: Verdict) -> Markup:
    line = Markup('<span style="opacity:.7">{}</span><span>{}</span>')
    return Markup(
        '{} <b>{}</b>: {}<div style="margin-left:1.2em"><div style="{}">{}</div>{}{}</div>'
    ).format(
        _sign(verdict.status),
        verdict.rule,
        prose_html(verdict.promise),
        _EVIDENCE,
        Markup().join(line.format(label, shown) for label, shown in verdict.evidence),
        prose_html(verdict.why),
        Markup("<br><i>Hint:</i> {}").format(prose_html(verdict.hint)) if verdict.hint else "",
    )


def prose_html(sentence: str) -> Markup:
    """Text in which backticks mark code."""
    parts = sentence.split("`") if sentence.count("`") % 2 == 0 else [sentence]
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if n % 2 else part for n, part in enumerate(parts))


def _sign(status: str) -> Markup:
    sign, colour = SIGNS[status]
    return Markup('<b style="color:{}">{}</b>').format(colour, sign)


def _box(colour: str, parts: Iterable[str]) -> Markup:
    rows = (Markup('<div style="margin:4px 0">{}</div>').format(part) for part in parts if part)
    # The two classes stop MathJax from reading a pair of dollar signs as a formula.
    return Markup(
        '<div class="verdict tex2jax_ignore mathjax_ignore" '
        'style="border-left:4px solid {0};background:{0}18;padding:4px 12px;margin:4px 0">{1}</div>'
    ).format(colour, Markup().join(rows))
