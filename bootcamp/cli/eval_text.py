"""An evaluation's summary for a terminal. An agent's words are never obeyed as escape codes."""

from collections.abc import Iterator
from typing import Any

from bootcamp.text import printable

_FAILURES_SHOWN, _NAMES_SHOWN, _WIDTH = 20, 8, 160
_SIGNIFICANT = 0.05


def summary_text(summary: dict[str, Any]) -> str:
    """The failures first, so that the figures are what stays on the screen."""
    lines = map(printable, [*_failures(summary), *_figures(summary), *_comparison(summary)])
    short = (line if len(line) <= _WIDTH else line[: _WIDTH - 3] + "..." for line in lines)
    return "\n".join([*short, printable(f"Saved      {summary['saved']}")])


def _failures(summary: dict[str, Any]) -> Iterator[str]:
    failing = [case for case in summary["cases"] if case["pass_rate"] < 1]
    width = min(30, max((len(case["case"]) for case in failing[:_FAILURES_SHOWN]), default=0))
    for case in failing[:_FAILURES_SHOWN]:
        lost = [result for result in case["results"] if not result["passed"]]
        count = f" {len(lost)} of {summary['trials']}" if summary["trials"] > 1 else ""
        yield f"FAIL{count}  {case['case']:<{width}}  {lost[0]['bucket']}: {lost[0]['reason']}"
    if len(failing) > _FAILURES_SHOWN:
        yield f"and {len(failing) - _FAILURES_SHOWN:,} more, which --json lists"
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
    if control := summary["control"]:
        yield f"Control    {control['pass_rate']:.1%} for the policy: always {control['best']}"
        yield f"           The agent is {_difference(control)}"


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
    doubt = "" if change["p_value"] < _SIGNIFICANT else ", which could be chance"
    side = "ahead" if gain > 0 else "behind"
    p = "< 0.001" if change["p_value"] < 0.001 else f"= {change['p_value']:.2g}"
    return f"{abs(gain) * 100:.1f} points {side} (p {p}){doubt}."
