"""Reports and comparisons as HTML and as text, and the summary that the command prints."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from bootcamp.evals.outcome import Outcome, figures
from bootcamp.evals.report import Comparison, Report
from bootcamp.evals.summary import SIGNIFICANT
from bootcamp.text import counted, printable
from bootcamp.views import style
from bootcamp.views.blocks import View, stacked, table

_CHANGE_COLOURS = {"fixed": style.GREEN, "broken": style.RED}
_FAILURES_SHOWN, _NAMES_SHOWN, _WIDTH = 20, 8, 160


def report_view(report: Report) -> View:
    """Each case's result and its reason, under the score."""

    def html() -> str:
        rows = (
            {"result": _mark(o), "case": o.case.id, "question": o.case.question, "reason": o.reason}
            for o in report
        )
        return stacked(table(rows, _score(report)), *_notes(report)).html()

    def text() -> str:
        lines = [(_result(o), o.case.id, o.reason) for o in report]
        return _columns(lines, "\n".join([*_notes(report), _score(report)]))

    return View(html, text)


def comparison_view(comparison: Comparison) -> View:
    """Each case before and after, with what was fixed and what broke."""

    def html() -> str:
        return table((_change_row(*row) for row in comparison), _movement(comparison)).html()

    def text() -> str:
        lines = [(change, new.case.id, new.reason) for _, new, change in comparison]
        return _columns(lines, _movement(comparison))

    return View(html, text)


def _notes(report: Report) -> Iterator[str]:
    if used := _used(figures(report.usage)):
        yield f"Used {used}"
    if report.controls and report.outcomes:
        yield "Control " + printable(". ".join(_control(report.summary(redact=False)["control"])))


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


def summary_text(summary: dict[str, Any]) -> str:
    """A summary for a terminal. The failures come first, so that the figures stay on screen."""
    lines = map(printable, [*_failures(summary), *_figures(summary), *_comparison(summary)])
    short = (line if len(line) <= _WIDTH else line[: _WIDTH - 3] + "..." for line in lines)
    saved = [printable(f"Saved      {summary['saved']}")] if summary["saved"] else []
    return "\n".join([*short, *saved])


def _failures(summary: dict[str, Any]) -> Iterator[str]:
    failing = [case for case in summary["cases"] if case["pass_rate"] < 1]
    width = min(30, max((len(case["case"]) for case in failing[:_FAILURES_SHOWN]), default=0))
    for case in failing[:_FAILURES_SHOWN]:
        lost = [result for result in case["results"] if not result["passed"]]
        count = f" {len(lost)} of {summary['trials']}" if summary["trials"] > 1 else ""
        yield f"FAIL{count}  {case['case']:<{width}}  {lost[0]['bucket']}: {lost[0]['reason']}"
    if len(failing) > _FAILURES_SHOWN:
        yield f"and {len(failing) - _FAILURES_SHOWN:,} more"
    if failing:
        yield ""


def _figures(summary: dict[str, Any]) -> Iterator[str]:
    (low, high), cases = summary["interval"], len(summary["cases"])
    yield (
        f"Passed     {summary['passed']:,} of {summary['total']:,}: {summary['pass_rate']:.1%} "
        f"(95% interval {low:.1%} to {high:.1%})"
    )
    if summary["trials"] > 1:
        always = summary["always_passed"]
        yield f"Reliable   {always:,} of {cases:,} cases passed all {summary['trials']} trials"
    if summary["buckets"]:
        yield "Failures   " + ", ".join(f"{name} {n:,}" for name, n in summary["buckets"].items())
    for label in ("checks", "splits"):
        if len(counts := summary[label]) > 1:
            rates = (f"{name} {n['passed']:,}/{n['total']:,}" for name, n in counts.items())
            yield f"{label.title():<11}{', '.join(rates)}"
    if used := _used(summary["usage"]):
        yield f"Used       {used}"
    if summary["control"]:
        floor, lead = _control(summary["control"])
        yield from (f"Control    {floor}", f"           {lead}")


def _used(usage: dict[str, Any]) -> str:
    if not any(usage.values()):
        return ""
    calls = [counted(usage["llm_calls"], "model call"), counted(usage["tool_calls"], "tool call")]
    tokens = f"{usage['input_tokens']:,} tokens in and {usage['output_tokens']:,} out"
    cost = f"${usage['cost']:,.4f}" if usage["cost"] >= 0.00005 else "under $0.0001"
    return ", ".join([*calls, tokens, cost if usage["cost"] else "no cost recorded"])


def _control(control: dict[str, Any]) -> tuple[str, str]:
    floor = f"{control['pass_rate']:.1%} for the policy: always {control['best']}"
    return floor, f"The agent is {_difference(control)}"


def _comparison(summary: dict[str, Any]) -> Iterator[str]:
    if not (change := summary["comparison"]):
        return
    shared = f"{change['pairs']:,} of these {len(summary['cases']):,} cases"
    yield f"Earlier    {change['before']:.1%} then and {change['after']:.1%} now, on {shared}"
    yield f"           This run is {_difference(change)}"
    for word in ("worse", "better"):
        if names := change[word]:
            more = ", ..." if len(names) > _NAMES_SHOWN else ""
            yield f"           {len(names):,} {word}: {', '.join(names[:_NAMES_SHOWN])}{more}"


def _difference(change: dict[str, Any]) -> str:
    if not (gain := change["gain"]):
        return "level with it."
    doubt = "" if change["p_value"] < SIGNIFICANT else ", which could be chance"
    side = "ahead" if gain > 0 else "behind"
    p = "< 0.001" if change["p_value"] < 0.001 else f"= {change['p_value']:.2g}"
    return f"{abs(gain) * 100:.1f} points {side} (p {p}){doubt}."
